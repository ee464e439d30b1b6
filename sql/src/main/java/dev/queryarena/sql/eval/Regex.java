package dev.queryarena.sql.eval;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.queryarena.sql.value.CannotTell;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One of PostgreSQL's regular expressions, in the part of their syntax that Java's can match.
 *
 * @param greedy it has no alternative, lazy quantifier or repeated group. Only then is Java's first
 *     match the longest, which PostgreSQL takes.
 */
record Regex(Pattern pattern, boolean greedy) {
  /** In a replacement. */
  static final Pattern REFERENCE = Pattern.compile("\\\\([&1-9\\\\])");

  /** Java matches by recursion and backtracking. */
  private static final int MAX_LENGTH = 300;

  private static final String ESCAPE = "\\\\[dswtnr\\p{Punct} ]";
  private static final String MEMBER =
      "\\[:(?:alpha|digit|alnum|upper|lower|space|punct|xdigit):]|"
          + ESCAPE
          + "|[a-z]-[a-z]|[A-Z]-[A-Z]|\\d-\\d|[^-\\[\\]\\\\&]";
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<anchor>[|^$]|\\((?:\\?:)?|\\\\[ymM])"
              + ("|(?<atom>\\[\\^?+-?(?:" + MEMBER + ")++-?]|" + ESCAPE + "|\\\\[DSW]")
              + "|[^\\[\\\\*+?{])"
              + "(?<quantifier>(?:[*+?]|\\{[1-9]\\d?(?:,\\d{0,2})?}|\\{0,[1-9]\\d?})\\??)?");
  private static final Pattern CLASS = Pattern.compile("\\[:(\\w+):]");
  private static final Cache<List<Object>, Regex> COMPILED =
      CacheBuilder.newBuilder().maximumSize(1000).build();

  static Regex of(String source, boolean caseless) {
    return COMPILED
        .asMap()
        .computeIfAbsent(List.of(source, caseless), key -> translate(source, caseless));
  }

  /** The captures, or the whole match if there are none. */
  static List<String> groups(MatchResult match) {
    return IntStream.rangeClosed(Math.min(1, match.groupCount()), match.groupCount())
        .mapToObj(match::group)
        .toList();
  }

  boolean occursIn(String text) {
    return matcher(text).find();
  }

  Stream<MatchResult> matches(String text) {
    CannotTell.unless(
        greedy && text.codePoints().allMatch(Character::isBmpCodePoint),
        "which match a regular expression prefers");
    return matcher(text).results();
  }

  private Matcher matcher(String text) {
    CannotTell.unless(text.length() <= MAX_LENGTH, "a regular expression on a long text");
    // Each test of a boundary then reads the text, so that empty loops are counted too.
    return pattern
        .matcher(new Metered(text, 2000 + 8 * text.length() * pattern.pattern().length()))
        .useTransparentBounds(true);
  }

  private static Regex translate(String source, boolean caseless) {
    CannotTell.unless(source.length() <= MAX_LENGTH, "a long regular expression");
    StringBuilder java = new StringBuilder();
    boolean greedy = true;
    Matcher token = TOKEN.matcher(source);
    for (int at = 0; at < source.length(); at = token.end()) {
      CannotTell.unless(token.region(at, source.length()).lookingAt(), "a rare regular expression");
      String atom = token.group("atom") != null ? token.group("atom") : token.group("anchor");
      String quantifier = token.group().substring(atom.length());
      greedy &= !atom.equals("|") && !quantifier.matches(atom.equals(")") ? ".+" : ".+\\?");
      // Counts inside counts multiply, until PostgreSQL finds the expression too complex.
      CannotTell.unless(!atom.equals(")") || !quantifier.matches("\\{.*\\d\\d.*"), "a large count");
      java.append(spelled(atom)).append(quantifier);
    }
    try {
      int flags = Pattern.DOTALL | (caseless ? Pattern.CASE_INSENSITIVE : 0);
      return new Regex(Pattern.compile(java.toString(), flags), greedy);
    } catch (PatternSyntaxException e) {
      throw new CannotTell("a rare regular expression");
    }
  }

  private static String spelled(String atom) {
    return switch (atom) {
      case "$" -> "\\z";
      case "\\m" -> "(?<!\\w)(?=\\w)";
      case "\\M" -> "(?<=\\w)(?!\\w)";
      case "\\y" -> "(?:(?<!\\w)(?=\\w)|(?<=\\w)(?!\\w))";
      // The test reads the text, so that the meter also sees choices between empty branches.
      case ")" -> "(?!\\x00))";
      default -> {
        CannotTell.unless(!atom.matches("\\[[:.=].*|.*[^\\[]-[^\\]]-[^\\]].*"), "a rare bracket");
        yield CLASS
            .matcher(atom)
            .replaceAll(
                name -> "\\\\p{" + TextFunctions.capital(name.group(1)).replace("Xd", "XD") + "}");
      }
    };
  }

  /** Text that may be read only so often. */
  private static final class Metered implements CharSequence {
    private final String text;
    private int reads;

    Metered(String text, int reads) {
      this.reads = reads;
      this.text = text;
    }

    @Override
    public int length() {
      CannotTell.unless(--reads >= 0, "a regular expression that backtracks");
      return text.length();
    }

    @Override
    public char charAt(int index) {
      length();
      return text.charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
