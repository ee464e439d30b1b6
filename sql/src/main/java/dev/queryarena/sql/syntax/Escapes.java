package dev.queryarena.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The escapes inside {@code E'...'} and {@code U&'...'}. */
final class Escapes {
  private static final Pattern BYTE = Pattern.compile("\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2}))");
  private static final Pattern BACKSLASH =
      Pattern.compile("(?s)(?:" + BYTE + ")++|\\\\(?:u(\\p{XDigit}{4})|U(\\p{XDigit}{8})|(.))");

  private Escapes() {}

  static String backslashes(String content) {
    return checked(
        BACKSLASH.matcher(content).replaceAll(m -> Matcher.quoteReplacement(backslash(m))));
  }

  static String unicode(String content, char escape) {
    String sign = Pattern.quote(String.valueOf(escape));
    Pattern pattern =
        Pattern.compile(sign + "(?:(" + sign + ")|(\\+\\p{XDigit}{6}|\\p{XDigit}{4}))?");
    return checked(
        pattern
            .matcher(content)
            .replaceAll(
                m ->
                    Matcher.quoteReplacement(
                        m.group(1) != null
                            ? m.group(1)
                            : codePoint(m.group(2) == null ? "0" : m.group(2)))));
  }

  private static String backslash(MatchResult escape) {
    if (escape.group(3) != null || escape.group(4) != null) {
      return codePoint(escape.group().substring(2));
    } else if (escape.group(5) == null) {
      // A run of bytes may spell one character.
      return URLDecoder.decode(
          BYTE.matcher(escape.group()).replaceAll(Escapes::percentEncoded), UTF_8);
    }
    return switch (escape.group(5)) {
      case "b" -> "\b";
      case "f" -> "\f";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "v" -> "\13";
      case "u", "U" -> codePoint("0");
      default -> escape.group(5);
    };
  }

  private static String percentEncoded(MatchResult escape) {
    int value =
        escape.group(1) != null
            ? Integer.parseInt(escape.group(1), 8)
            : Integer.parseInt(escape.group(2), 16);
    return "%%%02x".formatted(value & 0xff);
  }

  private static String codePoint(String hex) {
    long value = Long.parseLong(hex, 16);
    return Character.toString(value <= Character.MAX_CODE_POINT ? (int) value : 0);
  }

  private static String checked(String value) {
    if (value.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw SqlError.invalid("an escape in this string stands for no character");
    }
    return value;
  }
}
