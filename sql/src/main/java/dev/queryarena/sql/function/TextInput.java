package dev.queryarena.sql.function;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.syntax.SqlError;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a value as PostgreSQL does, as far as that is certain. */
public final class TextInput {
  private static final CharMatcher BLANKS = CharMatcher.anyOf(" \t\n\r\f\13");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d{1,3})?");
  private static final Pattern RARE_NUMBER =
      Pattern.compile("[-+]?(0[xob].+|[\\d.].*_.+|[\\d.]+e[-+]?\\d+|inf|infinity|nan)");
  private static final String CLOCK =
      "(?<time>[01]?\\d|2[0-3]):(?<minute>[0-5]\\d)(?::(?<second>[0-5]\\d(?:\\.\\d{1,6})?))?";
  private static final Pattern TIME = Pattern.compile(CLOCK);
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ t]"
              + CLOCK
              + " ?(?<zone>z|utc|[-+](?:0\\d|1[0-5])(?::?[0-5]\\d)?)?)?");
  private static final Pattern ANY_MOMENT =
      Pattern.compile("\\d|now|today|tomorrow|yesterday|epoch|infinity|allballs");
  private static final Pattern UUID = Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");

  private TextInput() {}

  /**
   * The value, in the class that the type's {@link dev.queryarena.schema.ColumnType.Kind} names.
   *
   * @return empty if the spelling is a rare one, or its value depends on a setting or has no such
   *     class, as a date of 'infinity' has not
   * @throws SqlError if PostgreSQL rejects the text
   */
  public static Optional<Object> read(Type type, String text) {
    String plain = Ascii.toLowerCase(BLANKS.trimFrom(text));
    try {
      return switch (type.kind()) {
        case CHAR, TEXT -> Optional.of(text);
        case ENUM -> Optional.of(require(type.labels().contains(text), text));
        case BOOLEAN -> Optional.of(truth(plain));
        case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> number(type, plain);
        case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> moment(type, plain);
        case UUID -> Optional.of(uuid(Ascii.toLowerCase(text)));
        case OTHER -> Optional.of(require(isPlausible(type, plain), text));
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      throw SqlError.invalid("invalid input syntax for type " + type + ": \"" + text + '"');
    }
  }

  /** Whether an integer type has room for the value. */
  public static boolean fits(Type type, BigInteger value) {
    return value.bitLength()
        < (type.equals(Type.SMALLINT) ? 16 : type.equals(Type.INTEGER) ? 32 : 64);
  }

  private static boolean truth(String plain) {
    if (plain.equals("1")
        || plain.equals("on")
        || (!plain.isEmpty() && ("true".startsWith(plain) || "yes".startsWith(plain)))) {
      return true;
    }
    return require(
        plain.equals("0")
            || plain.equals("of")
            || plain.equals("off")
            || (!plain.isEmpty() && ("false".startsWith(plain) || "no".startsWith(plain))),
        false);
  }

  private static Optional<Object> number(Type type, String plain) {
    if (!DECIMAL.matcher(plain).matches()) {
      return require(
          RARE_NUMBER.matcher(plain).matches() && !(type.isInteger() && plain.contains("n")),
          Optional.empty());
    } else if (type.isInteger()) {
      BigInteger whole = new BigInteger(plain);
      return Optional.of(require(fits(type, whole), whole.longValue()));
    }
    BigDecimal exact = new BigDecimal(plain);
    if (!type.isFloat()) {
      return Optional.of(exact.setScale(Math.max(exact.scale(), 0)));
    }
    double rounded = type.equals(Type.REAL) ? Float.parseFloat(plain) : Double.parseDouble(plain);
    return Optional.of(
        require(Double.isFinite(rounded) && (rounded != 0 || exact.signum() == 0), rounded));
  }

  private static Optional<Object> moment(Type type, String plain) {
    Matcher parts = (type.equals(Type.TIME) ? TIME : TIMESTAMP).matcher(plain);
    if (!parts.matches()) {
      return require(ANY_MOMENT.matcher(plain).find(), Optional.empty());
    }
    LocalTime time = LocalTime.MIDNIGHT;
    if (parts.group("time") != null) {
      BigDecimal seconds =
          new BigDecimal(parts.group("second") == null ? "0" : parts.group("second"));
      time =
          LocalTime.of(
                  Integer.parseInt(parts.group("time")), Integer.parseInt(parts.group("minute")))
              .plusNanos(seconds.movePointRight(9).longValue());
    }
    if (type.equals(Type.TIME)) {
      return Optional.of(time);
    }
    LocalDate date =
        LocalDate.of(
            Integer.parseInt(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)));
    LocalDateTime local = require(date.getYear() > 0, date.atTime(time));
    if (!type.equals(Type.TIMESTAMPTZ)) {
      return Optional.of(type.equals(Type.DATE) ? date : local);
    }
    return Optional.ofNullable(parts.group("zone"))
        .map(
            zone ->
                Character.isLetter(zone.charAt(0))
                    ? local
                    : local.minusSeconds(ZoneOffset.of(zone).getTotalSeconds()));
  }

  private static String uuid(String text) {
    String inner =
        text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
    return require(
        UUID.matcher(inner).matches(),
        inner.replace("-", "").replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-"));
  }

  /** The engine judges the rest. */
  private static boolean isPlausible(Type type, String plain) {
    return switch (type.category()) {
      case ARRAY -> plain.endsWith("}");
      case INTERVAL, DATETIME -> ANY_MOMENT.matcher(plain).find();
      default -> true;
    };
  }

  private static <T> T require(boolean valid, T value) {
    if (!valid) {
      throw new IllegalArgumentException();
    }
    return value;
  }
}
