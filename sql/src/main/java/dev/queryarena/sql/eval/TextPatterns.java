package dev.queryarena.sql.eval;

import com.google.common.base.Ascii;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.value.CannotTell;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** LIKE, SIMILAR TO, and the functions of regular expressions. */
final class TextPatterns {
  private TextPatterns() {}

  static @Nullable Implementation of(Routine routine) {
    String name = routine.name();
    List<Type> types = routine.parameters();
    boolean negated = name.startsWith("!");
    boolean caseless = name.endsWith("*") || types.get(0).equals(Type.CITEXT);
    return switch (name) {
      case "~~", "~~*", "!~~", "!~~*" -> a -> like(a.text(0), a.text(1), caseless) != negated;
      case "~", "~*", "!~", "!~*" ->
          a -> Regex.of(a.text(1), caseless).occursIn(a.text(0)) != negated;
      default -> caseless ? null : function(name, types);
    };
  }

  /** The planner compiles a constant regular expression, and may fail on it before any row. */
  static void requireReadable(Routine routine, @Nullable Object pattern) {
    if (pattern instanceof String text
        && List.of("~", "~*", "!~", "!~*").contains(routine.name())) {
      Regex.of(text, false);
    }
  }

  private static @Nullable Implementation function(String name, List<Type> types) {
    if (!types.stream().allMatch(Type.TEXT::equals)) {
      return null;
    }
    return switch (name) {
      case "like_escape" -> a -> withBackslashes(a.text(0), a.text(1));
      case "similar_to_escape" -> types.size() > 1 ? null : a -> similar(a.text(0));
      case "regexp_like" -> a -> regex(a, 2, "i").occursIn(a.text(0));
      case "regexp_replace" -> TextPatterns::replace;
      case "regexp_match" ->
          a -> regex(a, 2, "i").matches(a.text(0)).findFirst().map(Regex::groups).orElse(null);
      case "regexp_matches" ->
          a -> regex(a, 2, "gi").matches(a.text(0)).limit(count(a, 2)).map(Regex::groups).toList();
      case "regexp_split_to_array", "regexp_split_to_table" -> TextPatterns::split;
      case "substring" -> types.size() > 2 ? null : TextPatterns::substring;
      default -> null;
    };
  }

  private static boolean like(String text, String pattern, boolean caseless) {
    return caseless
        ? like(Ascii.toLowerCase(text), Ascii.toLowerCase(pattern))
        : like(text, pattern);
  }

  private static boolean like(String text, String pattern) {
    CannotTell.unless(!pattern.endsWith("\\"), "a pattern that ends in its escape character");
    int at = 0;
    int next = 0;
    int afterWildcard = -1;
    int wildcardEnd = 0;
    while (at < text.length()) {
      char wanted = next < pattern.length() ? pattern.charAt(next) : 0;
      int escape = wanted == '\\' ? 1 : 0;
      if (wanted == '%') {
        afterWildcard = ++next;
        wildcardEnd = at;
      } else if (wanted == '_') {
        next++;
        at = text.offsetByCodePoints(at, 1);
      } else if (wanted != 0 && pattern.charAt(next + escape) == text.charAt(at)) {
        next += 1 + escape;
        at++;
      } else if (afterWildcard >= 0) {
        next = afterWildcard;
        wildcardEnd = text.offsetByCodePoints(wildcardEnd, 1);
        at = wildcardEnd;
      } else {
        return false;
      }
    }
    while (next < pattern.length() && pattern.charAt(next) == '%') {
      next++;
    }
    return next == pattern.length();
  }

  private static String withBackslashes(String pattern, String escape) {
    CannotTell.unless(escape.length() <= 1, "a long escape string");
    StringBuilder out = new StringBuilder();
    boolean escaped = false;
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      boolean escapes = !escaped && escape.indexOf(c) == 0;
      out.append(escapes ? "\\" : c == '\\' && !escaped ? "\\\\" : String.valueOf(c));
      escaped = escapes;
    }
    return out.toString();
  }

  private static String similar(String pattern) {
    CannotTell.unless(
        pattern.matches("(?:[^\\\\\\[^$]|\\[\\^?[a-zA-Z0-9 -]++])*+"), "a rare SIMILAR TO");
    return "^(?:"
        + pattern.replace(".", "\\.").replace("%", ".*").replace('_', '.').replace("(", "(?:")
        + ")$";
  }

  private static Regex regex(Arguments a, int flagsAt, String allowed) {
    String flags = a.count() > flagsAt ? a.text(flagsAt) : "";
    CannotTell.unless(flags.chars().allMatch(flag -> allowed.indexOf(flag) >= 0), "a rare flag");
    return Regex.of(a.text(1), flags.contains("i"));
  }

  private static long count(Arguments a, int flagsAt) {
    return a.count() > flagsAt && a.text(flagsAt).contains("g") ? Long.MAX_VALUE : 1;
  }

  private static @Nullable String substring(Arguments a) {
    return regex(a, 2, "")
        .matches(a.text(0))
        .findFirst()
        .map(match -> Regex.groups(match).get(0))
        .orElse(null);
  }

  private static String replace(Arguments a) {
    String text = a.text(0);
    StringBuilder out = new StringBuilder();
    int done = 0;
    for (var match : regex(a, 3, "gi").matches(text).limit(count(a, 3)).toList()) {
      out.append(text, done, match.start());
      out.append(
          Regex.REFERENCE
              .matcher(a.text(2))
              .replaceAll(
                  reference -> {
                    int group = "&123456789".indexOf(reference.group(1));
                    return Matcher.quoteReplacement(
                        group < 0 ? "\\" : group > match.groupCount() ? "" : match.group(group));
                  }));
      Routines.requireSmall(out.length());
      done = match.end();
    }
    return out.append(text, done, text.length()).toString();
  }

  /** A match of no characters counts only between two characters that no match borders. */
  private static List<String> split(Arguments a) {
    String text = a.text(0);
    List<String> parts = new ArrayList<>();
    int done = 0;
    for (var match : regex(a, 2, "i").matches(text).toList()) {
      if (match.start() < text.length() && match.end() > done) {
        parts.add(text.substring(done, match.start()));
        done = match.end();
      }
    }
    parts.add(text.substring(done));
    return parts;
  }
}
