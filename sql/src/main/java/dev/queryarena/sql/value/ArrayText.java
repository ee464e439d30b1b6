package dev.queryarena.sql.value;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.queryarena.sql.value.SqlFailure.State;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text of an array of one dimension, such as {@code {1,NULL,"a b"}}. */
public final class ArrayText {
  /** What PostgreSQL skips around a value. */
  public static final CharMatcher BLANKS = CharMatcher.anyOf(" \t\n\r\f\13");

  private static final CharMatcher SPECIAL = BLANKS.or(CharMatcher.anyOf("{},\"\\"));
  private static final Pattern ELEMENT =
      Pattern.compile("\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"\\s*+|([^{},\"\\\\]++))[,}]");

  private ArrayText() {}

  /** The texts of its elements. */
  public static List<@Nullable String> parse(String text) {
    String plain = BLANKS.trimFrom(text);
    State.INVALID_TEXT_REPRESENTATION.raiseIf(
        !plain.endsWith("}") || !(plain.startsWith("{") || plain.startsWith("[")));
    CannotTell.unless(plain.startsWith("{"), "an array with bounds");
    List<@Nullable String> elements = new ArrayList<>();
    if (BLANKS.matchesAllOf(plain.substring(1, plain.length() - 1))) {
      return elements;
    }
    Matcher element = ELEMENT.matcher(plain);
    for (int at = 1; at < plain.length(); at = element.end()) {
      CannotTell.unless(
          plain.charAt(at - 1) != '}' && element.region(at, plain.length()).lookingAt(),
          "a rare form of array");
      if (element.group(1) != null) {
        elements.add(element.group(1).replaceAll("\\\\(.)", "$1"));
      } else {
        String bare = BLANKS.trimFrom(element.group(2));
        elements.add(Ascii.equalsIgnoreCase(bare, "null") ? null : bare);
      }
    }
    return elements;
  }

  public static String print(List<@Nullable String> elements) {
    return elements.stream().map(ArrayText::quoted).collect(joining(",", "{", "}"));
  }

  private static String quoted(@Nullable String element) {
    if (element == null) {
      return "NULL";
    }
    return element.isEmpty()
            || Ascii.equalsIgnoreCase(element, "null")
            || SPECIAL.matchesAnyOf(element)
        ? '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : element;
  }
}
