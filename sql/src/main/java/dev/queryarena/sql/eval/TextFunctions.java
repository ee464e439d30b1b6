package dev.queryarena.sql.eval;

import static dev.queryarena.sql.value.SqlFailure.State.INVALID_PARAMETER_VALUE;
import static dev.queryarena.sql.value.SqlFailure.State.SUBSTRING_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.value.CannotTell;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions of strings. As in the C locale, only ASCII has case. Positions count code points. */
final class TextFunctions {
  private static final Pattern WORD = Pattern.compile("[a-zA-Z0-9]+");

  private TextFunctions() {}

  static @Nullable Implementation of(Routine routine) {
    List<Type> types = routine.parameters();
    if (types.contains(Type.CITEXT) && !routine.extension().isEmpty()) {
      return TextPatterns.of(routine);
    }
    return switch (routine.name()) {
      case "||" -> a -> asText(a.get(0), types.get(0)) + asText(a.get(1), types.get(1));
      case "lower" -> a -> Ascii.toLowerCase(a.text(0));
      case "upper" -> a -> Ascii.toUpperCase(a.text(0));
      case "initcap" -> a -> WORD.matcher(a.text(0)).replaceAll(word -> capital(word.group()));
      case "length", "char_length", "character_length" ->
          a -> length(asText(a.get(0), types.get(0)));
      case "octet_length" -> a -> (long) a.text(0).getBytes(UTF_8).length;
      case "ascii" -> a -> a.text(0).isEmpty() ? 0L : (long) a.text(0).codePointAt(0);
      case "chr" -> a -> character(a.whole(0));
      case "md5" -> a -> md5(a.text(0));
      case "reverse" -> a -> new StringBuilder(a.text(0)).reverse().toString();
      case "starts_with", "^@" -> a -> a.text(0).startsWith(a.text(1));
      case "strpos", "position" -> a -> position(a.text(0), a.text(1));
      case "btrim" -> a -> trimmed(a, true, true);
      case "ltrim" -> a -> trimmed(a, true, false);
      case "rtrim" -> a -> trimmed(a, false, true);
      case "left" ->
          a -> slice(a.text(0), 0, a.whole(1) + (a.whole(1) < 0 ? length(a.text(0)) : 0));
      case "right" -> a -> right(a.text(0), a.whole(1));
      case "substr", "substring" ->
          types.get(1).isInteger() ? TextFunctions::substring : TextPatterns.of(routine);
      case "lpad", "rpad" ->
          a -> padded(a.text(0), a.whole(1), a.count() > 2 ? a.text(2) : " ", routine.is("lpad"));
      case "repeat" -> a -> repeated(a.text(0), a.whole(1));
      case "replace" -> a -> replaced(a.text(0), a.text(1), a.text(2));
      case "translate" -> a -> translated(a.text(0), a.text(1), a.text(2));
      case "split_part" -> a -> part(split(a.text(0), a.text(1)), a.whole(2));
      case "string_to_array", "string_to_table" -> types.size() > 2 ? null : TextFunctions::toArray;
      default -> TextPatterns.of(routine);
    };
  }

  /** The characters from one offset up to another, as far as there are any. */
  static String slice(String text, long start, long end) {
    long length = length(text);
    int from = text.offsetByCodePoints(0, (int) Math.max(0, Math.min(start, length)));
    int to = text.offsetByCodePoints(0, (int) Math.max(0, Math.min(end, length)));
    return text.substring(from, Math.max(from, to));
  }

  static String padded(String text, long length, String filler, boolean left) {
    long missing = length - length(text);
    if (missing <= 0) {
      return slice(text, 0, length);
    }
    String padding = slice(repeated(filler, missing), 0, missing);
    return left ? padding + text : text + padding;
  }

  /** The texts of the values that are not NULL, from some argument on. */
  static String joined(String separator, Arguments a, List<Type> types, int first) {
    List<String> texts = new ArrayList<>();
    for (int i = first; i < a.count(); i++) {
      if (a.orNull(i) != null) {
        texts.add(ValueCasts.text(a.get(i), types.get(i)));
      }
    }
    return String.join(separator, texts);
  }

  static String capital(String word) {
    return Ascii.toUpperCase(word.substring(0, 1)) + Ascii.toLowerCase(word.substring(1));
  }

  private static String asText(Object value, Type type) {
    return String.valueOf(ValueCasts.cast(value, type, ColumnType.of(Type.TEXT)));
  }

  private static long length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static String character(long code) {
    CannotTell.unless(code > 0 && code < Character.MIN_SURROGATE, "a rare character");
    return Character.toString((int) code);
  }

  @SuppressWarnings("deprecation") // It is what the query asks for.
  private static String md5(String text) {
    return Hashing.md5().hashString(text, UTF_8).toString();
  }

  private static long position(String text, String part) {
    int at = text.indexOf(part);
    return at < 0 ? 0 : text.codePointCount(0, at) + 1;
  }

  private static String trimmed(Arguments a, boolean leading, boolean trailing) {
    String text = a.text(0);
    String unwanted = a.count() > 1 ? a.text(1) : " ";
    int from = 0;
    int to = text.length();
    while (leading && from < to && unwanted.indexOf(text.codePointAt(from)) >= 0) {
      from = text.offsetByCodePoints(from, 1);
    }
    while (trailing && from < to && unwanted.indexOf(text.codePointBefore(to)) >= 0) {
      to = text.offsetByCodePoints(to, -1);
    }
    return text.substring(from, to);
  }

  private static String right(String text, long count) {
    CannotTell.unless(count != Integer.MIN_VALUE, "a count that cannot be negated");
    return slice(text, count < 0 ? -count : length(text) - count, Long.MAX_VALUE);
  }

  private static String substring(Arguments a) {
    SUBSTRING_ERROR.raiseIf(a.count() > 2 && a.whole(2) < 0);
    long start = a.whole(1) - 1;
    return slice(a.text(0), start, a.count() > 2 ? start + a.whole(2) : Long.MAX_VALUE);
  }

  private static String repeated(String text, long times) {
    Routines.requireSmall(Math.max(text.length(), 1) * times);
    return text.repeat((int) Math.max(times, 0));
  }

  private static String replaced(String text, String old, String replacement) {
    return String.join(replacement, split(text, old));
  }

  private static String translated(String text, String from, String to) {
    StringBuilder out = new StringBuilder();
    for (int c : text.codePoints().toArray()) {
      long at = position(from, Character.toString(c));
      out.append(at == 0 ? Character.toString(c) : slice(to, at - 1, at));
    }
    return out.toString();
  }

  private static List<String> split(String text, String separator) {
    return separator.isEmpty() ? List.of(text) : Splitter.on(separator).splitToList(text);
  }

  private static String part(List<String> parts, long number) {
    INVALID_PARAMETER_VALUE.raiseIf(number == 0);
    long index = number < 0 ? parts.size() + number : number - 1;
    return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
  }

  private static @Nullable List<String> toArray(Arguments a) {
    if (!(a.orNull(0) instanceof String text)) {
      return null;
    }
    return text.isEmpty() || a.orNull(1) == null
        ? text.codePoints().mapToObj(Character::toString).toList()
        : split(text, a.text(1));
  }
}
