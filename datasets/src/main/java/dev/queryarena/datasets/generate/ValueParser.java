package dev.queryarena.datasets.generate;

import com.google.common.base.CharMatcher;
import dev.queryarena.InputException;
import dev.queryarena.schema.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a value as the Java object that a column of its type holds. */
final class ValueParser {
  private static final String CLOCK = "[h:mm[:ss] a][H:mm[:ss[.SSSSSSSSS]]][ ][XXX][X]";
  private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})([/-])(\\d{1,2})\\2(\\d{4})");

  /** Built on first use, since most runs read only ISO dates. */
  private static final class Formats {
    static final DateTimeFormatter TIME = format(CLOCK);
    static final DateTimeFormatter MOMENT =
        format(
            "[uuuu-M-d][uuuu/M/d][d.M.uuuu][d MMMM uuuu][d MMM uuuu][d-MMM-uuuu][MMMM d, uuuu]"
                + "[MMM d, uuuu]['T'][ ]"
                + CLOCK);
  }

  private ValueParser() {}

  /**
   * Reads one value.
   *
   * @throws InputException that gives the cause, but not the place
   */
  static Object parse(ColumnType type, String text) {
    String trimmed = text.strip();
    try {
      return switch (type.kind()) {
        case SMALLINT -> (Object) (long) new BigDecimal(trimmed).shortValueExact();
        case INTEGER -> (Object) (long) new BigDecimal(trimmed).intValueExact();
        case BIGINT -> (Object) new BigDecimal(trimmed).longValueExact();
        case DECIMAL -> decimal(type, new BigDecimal(trimmed));
        case REAL, DOUBLE -> Double.valueOf(trimmed);
        case CHAR -> limited(type, CharMatcher.is(' ').trimTrailingFrom(text));
        case TEXT -> limited(type, text);
        case ENUM -> label(type, trimmed);
        case BOOLEAN -> truth(trimmed);
        case DATE -> LocalDate.from(moment(trimmed));
        case TIME -> LocalTime.from(Formats.TIME.parse(trimmed));
        case TIMESTAMP, TIMESTAMPTZ -> timestamp(type, moment(trimmed));
        case UUID -> UUID.fromString(trimmed).toString();
        case OTHER -> text;
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new InputException(
          "'" + text + "' is not a value of the type " + type.sql() + usualForm(type), e);
    }
  }

  private static String usualForm(ColumnType type) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT -> "; write a whole number in its range, such as -1234";
      case DECIMAL, REAL, DOUBLE -> "; write a number in its range, such as -1234.5";
      case DATE -> "; write dates as YYYY-MM-DD";
      case TIME -> "; write times as HH:MM:SS";
      case TIMESTAMP, TIMESTAMPTZ -> "; write timestamps as YYYY-MM-DD HH:MM:SS";
      case BOOLEAN -> "; write true or false";
      default -> "";
    };
  }

  private static BigDecimal decimal(ColumnType type, BigDecimal number) {
    int digits = type.precision() == 0 ? 1000 : type.precision() - type.scale();
    if (Math.abs((long) number.scale()) > 1000
        || (number.signum() != 0 && number.precision() - number.scale() > digits)) {
      throw new ArithmeticException("too many digits");
    }
    return type.precision() == 0 ? number : number.setScale(type.scale(), RoundingMode.HALF_UP);
  }

  private static String limited(ColumnType type, String text) {
    if (type.precision() > 0 && text.codePointCount(0, text.length()) > type.precision()) {
      throw new InputException("'" + text + "' is too long for " + type.sql());
    }
    return text;
  }

  private static String label(ColumnType type, String text) {
    if (!type.labels().contains(text)) {
      throw new InputException("'" + text + "' is none of " + String.join(", ", type.labels()));
    }
    return text;
  }

  private static boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "t", "true", "y", "yes", "on", "1" -> true;
      case "f", "false", "n", "no", "off", "0" -> false;
      default -> throw new IllegalArgumentException(text);
    };
  }

  private static TemporalAccessor moment(String text) {
    Matcher yearLast = YEAR_LAST.matcher(text);
    if (yearLast.lookingAt()) {
      throw new InputException(
          "'" + text + "' may have the day or the month first; write dates as YYYY-MM-DD");
    }
    return Formats.MOMENT.parse(text);
  }

  private static LocalDateTime timestamp(ColumnType type, TemporalAccessor parsed) {
    LocalTime time = parsed.query(TemporalQueries.localTime());
    LocalDateTime local = LocalDate.from(parsed).atTime(time == null ? LocalTime.MIDNIGHT : time);
    ZoneOffset offset = parsed.query(TemporalQueries.offset());
    // As in PostgreSQL, a timestamp without a time zone ignores one.
    return offset == null || type.kind() == ColumnType.Kind.TIMESTAMP
        ? local
        : local.minusSeconds(offset.getTotalSeconds());
  }

  private static DateTimeFormatter format(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .parseLenient()
        .appendPattern(pattern)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}
