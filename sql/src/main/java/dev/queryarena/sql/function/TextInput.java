package dev.queryarena.sql.function;

import com.google.common.base.Ascii;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.value.ArrayText;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import dev.queryarena.sql.value.Jsonb;
import dev.queryarena.sql.value.SqlFailure;
import dev.queryarena.sql.value.SqlFailure.State;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the text of a value as PostgreSQL does, as far as that is certain. */
public final class TextInput {
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d{1,3})?");
  private static final Pattern RARE_NUMBER =
      Pattern.compile("[-+]?(0[xob].+|[\\d.].*_.+|[\\d.]+e[-+]?\\d+|inf|infinity|nan)");
  private static final String CLOCK =
      "(?<time>[01]?\\d|2[0-3]):(?<minute>[0-5]\\d)(?::(?<second>[0-5]\\d(?:\\.\\d{1,6})?))?";
  private static final Pattern TIME = Pattern.compile(CLOCK);
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:(?:[ t]"
              + CLOCK
              + " ?| )(?<zone>z|utc|[-+](?:0\\d|1[0-5])(?::?[0-5]\\d)?)?)?");
  private static final Pattern ANY_MOMENT =
      Pattern.compile("\\d|now|today|tomorrow|yesterday|epoch|infinity|allballs");
  private static final Pattern UUID = Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");

  private TextInput() {}

  /**
   * The value of a constant, in the class that the type's {@link Kind} names.
   *
   * @return empty if the spelling is a rare one, or its value depends on a setting or has no such
   *     class, as a date of 'infinity' has not
   * @throws SqlError if PostgreSQL rejects the text
   */
  public static Optional<Object> read(Type type, String text) {
    Optional<Object> value;
    try {
      value = Optional.of(value(type, text));
    } catch (CannotTell rare) {
      value = Optional.empty();
    } catch (SqlFailure rejected) {
      throw SqlError.invalid("invalid input syntax for type " + type + ": \"" + text + '"');
    }
    return type.kind() == Kind.OTHER ? Optional.of(text) : value;
  }

  /**
   * The value to compute with: as {@link #read} gives it, or an {@link Interval}, a {@link Jsonb}
   * or an array's {@link List}.
   *
   * @throws SqlFailure if PostgreSQL rejects the text
   * @throws CannotTell for a rare type or spelling
   */
  public static Object value(Type type, String text) {
    return switch (type.kind()) {
      case CHAR, TEXT -> text;
      case ENUM -> valid(type.labels().contains(text), text);
      case BOOLEAN -> truth(plain(text));
      case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> number(type, plain(text));
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> moment(type, plain(text));
      case UUID -> uuid(Ascii.toLowerCase(text));
      case OTHER -> structure(type, text);
    };
  }

  /** Whether an integer type has room for the value. */
  public static boolean fits(Type type, BigInteger value) {
    return value.bitLength()
        < (type.equals(Type.SMALLINT) ? 16 : type.equals(Type.INTEGER) ? 32 : 64);
  }

  private static String plain(String text) {
    return Ascii.toLowerCase(ArrayText.BLANKS.trimFrom(text));
  }

  private static boolean truth(String plain) {
    if (plain.equals("1")
        || plain.equals("on")
        || (!plain.isEmpty() && ("true".startsWith(plain) || "yes".startsWith(plain)))) {
      return true;
    }
    return valid(
        plain.equals("0")
            || plain.equals("of")
            || plain.equals("off")
            || (!plain.isEmpty() && ("false".startsWith(plain) || "no".startsWith(plain))),
        false);
  }

  private static Object number(Type type, String plain) {
    if (type.isFloat() && plain.matches("nan|[-+]?inf(inity)?")) {
      return plain.equals("nan") ? Double.NaN : (plain.startsWith("-") ? -1 : 1) / 0.0;
    } else if (!DECIMAL.matcher(plain).matches()) {
      throw valid(
          RARE_NUMBER.matcher(plain).matches() && !(type.isInteger() && plain.contains("n")),
          new CannotTell("a rare form of number"));
    } else if (type.isInteger()) {
      BigInteger whole = new BigInteger(valid(plain.matches("[-+]?\\d+"), plain));
      State.NUMERIC_VALUE_OUT_OF_RANGE.raiseIf(!fits(type, whole));
      return whole.longValue();
    }
    BigDecimal exact = new BigDecimal(plain);
    if (!type.isFloat()) {
      return exact.setScale(Math.max(exact.scale(), 0));
    }
    double rounded = type.equals(Type.REAL) ? Float.parseFloat(plain) : Double.parseDouble(plain);
    State.NUMERIC_VALUE_OUT_OF_RANGE.raiseIf(
        !Double.isFinite(rounded) || (rounded == 0 && exact.signum() != 0));
    return rounded;
  }

  private static Object moment(Type type, String plain) {
    Matcher parts = (type.equals(Type.TIME) ? TIME : TIMESTAMP).matcher(plain);
    if (!parts.matches()) {
      // Without separators, a time has at least four digits and a date five.
      State.INVALID_DATETIME_FORMAT.raiseIf(
          !ANY_MOMENT.matcher(plain).find()
              || plain.matches(type.equals(Type.TIME) ? "\\d{1,3}|\\d{4}-\\d+-\\d+" : "\\d{1,4}"));
      throw new CannotTell("a rare form of " + type);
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
      return time;
    }
    int year = Integer.parseInt(parts.group(1));
    int month = Integer.parseInt(parts.group(2));
    int day = Integer.parseInt(parts.group(3));
    State.DATETIME_FIELD_OVERFLOW.raiseIf(
        year == 0 || month < 1 || month > 12 || !YearMonth.of(year, month).isValidDay(day));
    LocalDateTime local = LocalDate.of(year, month, day).atTime(time);
    if (!type.equals(Type.TIMESTAMPTZ)) {
      return type.equals(Type.DATE) ? local.toLocalDate() : local;
    }
    String zone = parts.group("zone");
    if (zone == null) {
      throw new CannotTell("the session's time zone");
    }
    return Character.isLetter(zone.charAt(0))
        ? local
        : local.minusSeconds(ZoneOffset.of(zone).getTotalSeconds());
  }

  private static String uuid(String text) {
    String inner =
        text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
    return valid(
        UUID.matcher(inner).matches(),
        inner.replace("-", "").replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-"));
  }

  private static Object structure(Type type, String text) {
    // An array of boxes has semicolons between its elements.
    if (type.isArray() && type.element().category() != Type.Category.GEOMETRY) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (String element : ArrayText.parse(text)) {
        elements.add(element == null ? null : value(type.element(), element));
      }
      return elements;
    } else if (type.equals(Type.INTERVAL)) {
      return Interval.parse(text);
    } else if (type.equals(Type.JSON) || type.equals(Type.JSONB)) {
      Jsonb parsed = Jsonb.parse(text);
      return type.equals(Type.JSON) ? text : parsed;
    }
    State.INVALID_TEXT_REPRESENTATION.raiseIf(
        type.equals(Type.RECORD)
            || (type.category() == Type.Category.BITS
                && !text.matches("[bB]?[01]*|[xX]\\p{XDigit}*")));
    State.INVALID_DATETIME_FORMAT.raiseIf(
        type.equals(Type.TIMETZ) && !ANY_MOMENT.matcher(plain(text)).find());
    throw new CannotTell("the type " + type);
  }

  private static <T> T valid(boolean valid, T value) {
    State.INVALID_TEXT_REPRESENTATION.raiseIf(!valid);
    return value;
  }
}
