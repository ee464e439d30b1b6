package dev.queryarena.graders.search.model;

import dev.queryarena.sql.syntax.SqlText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * SQL's comparisons and conversions of values. An integer is a Long, and any other a BigDecimal.
 */
public final class Values {
  /** The result of what the evaluator does not know, or of an error. */
  public static final Object UNKNOWN = Unknown.VALUE;

  /** Arithmetic on numbers such as {@code 1e999999} would never end. */
  private static final int MAX_DIGITS = 60;

  private enum Unknown {
    VALUE
  }

  private Values() {}

  /**
   * Orders two values, reading a string as the other's type.
   *
   * @return null if they cannot be compared
   */
  public static @Nullable Integer compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return null;
    }
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    }
    if (left instanceof String a && right instanceof String b) {
      return Integer.signum(a.compareTo(b));
    }
    BigDecimal a = position(left instanceof String text ? parseLike(right, text) : left);
    BigDecimal b = position(right instanceof String text ? parseLike(left, text) : right);
    return a == null || b == null ? null : a.compareTo(b);
  }

  /** Where an ordered value lies on its axis, which for times is in seconds; null for others. */
  public static @Nullable BigDecimal position(@Nullable Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    if (value instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    }
    if (value instanceof Double floating) {
      return Double.isFinite(floating) ? BigDecimal.valueOf(floating) : null;
    }
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return Times.seconds(value);
  }

  /** Reads the text as a value of the model's type. */
  public static Object parseLike(Object model, String text) {
    if (model instanceof Number) {
      return toNumber(text);
    }
    if (model instanceof Boolean) {
      return text.toLowerCase(Locale.ROOT).matches("t|true|y|yes|on|1");
    }
    if (model instanceof LocalDate || model instanceof LocalDateTime) {
      return Times.parseTimestamp(text);
    }
    if (model instanceof LocalTime) {
      return Times.parseTime(text);
    }
    return model instanceof Times.Interval ? Times.parseInterval(text) : text;
  }

  /** A Long, a BigDecimal or {@link #UNKNOWN}. */
  public static Object toNumber(@Nullable Object value) {
    if (value instanceof String text && text.length() <= MAX_DIGITS) {
      try {
        BigDecimal number = new BigDecimal(text.strip());
        return number.scale() == 0 && number.precision() < 19
            ? (Object) number.longValue()
            : bounded(number);
      } catch (NumberFormatException notANumber) {
        return UNKNOWN;
      }
    }
    return value instanceof Number ? value : UNKNOWN;
  }

  static Object bounded(BigDecimal number) {
    return Math.abs(number.scale()) > MAX_DIGITS || number.precision() > 2 * MAX_DIGITS
        ? UNKNOWN
        : number;
  }

  static String text(Object value) {
    return SqlText.display(value);
  }
}
