package dev.queryarena.graders.search.generate;

import com.google.common.base.CharMatcher;
import dev.queryarena.graders.search.model.Times;
import dev.queryarena.graders.search.model.Values;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.sql.syntax.SqlText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The values that a column can hold. Numbers and times lie on an axis, from {@code min} to {@code
 * max} in multiples of {@code step}; times are counted in seconds.
 *
 * @param length a string's greatest length
 * @param members the only strings that a CHECK allows; empty if none lists any
 */
record Domain(
    ColumnType type,
    Family family,
    BigDecimal min,
    BigDecimal max,
    BigDecimal step,
    int length,
    List<String> members) {

  /** Values of one family can stand in for one another. */
  enum Family {
    WHOLE,
    FRACTIONAL,
    TRUTH,
    DATE,
    TIMESTAMP,
    TIME,
    INTERVAL,
    TEXT,
    /** Enums, UUIDs and whatever else accepts only certain strings. */
    CODED
  }

  private static final int MAX_LENGTH = 5_000;
  private static final BigDecimal DAY = BigDecimal.valueOf(Times.DAY_SECONDS);
  private static final BigDecimal HOUR = BigDecimal.valueOf(3600);
  private static final BigDecimal MILLIONTH = new BigDecimal("0.000001");
  private static final BigDecimal YEAR_1600 = BigDecimal.valueOf(-11_676_096_000L);
  private static final BigDecimal YEAR_10000 = BigDecimal.valueOf(253_402_300_800L);
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}");

  static Domain of(ColumnType type) {
    BigDecimal tick = BigDecimal.ONE.movePointLeft(Math.min(type.precision(), 6));
    return switch (type.kind()) {
      case SMALLINT -> whole(type, Short.MAX_VALUE);
      case INTEGER -> whole(type, Integer.MAX_VALUE);
      case BIGINT -> whole(type, Long.MAX_VALUE);
      case DECIMAL ->
          type.precision() == 0
              ? fractional(type, 24, MILLIONTH)
              : fractional(
                  type,
                  type.precision() - type.scale(),
                  BigDecimal.ONE.scaleByPowerOfTen(-type.scale()));
      case REAL -> fractional(type, 9, new BigDecimal("0.001"));
      case DOUBLE -> fractional(type, 15, MILLIONTH);
      case BOOLEAN ->
          axis(type, Family.TRUTH, BigDecimal.ZERO, BigDecimal.valueOf(2), BigDecimal.ONE);
      case DATE -> axis(type, Family.DATE, YEAR_1600, YEAR_10000, DAY);
      case TIMESTAMP, TIMESTAMPTZ -> axis(type, Family.TIMESTAMP, YEAR_1600, YEAR_10000, tick);
      case TIME -> axis(type, Family.TIME, BigDecimal.ZERO, DAY, tick);
      case CHAR, TEXT -> unordered(type, Family.TEXT);
      case ENUM, UUID, OTHER ->
          type.sql().equals("interval")
              ? axis(type, Family.INTERVAL, YEAR_1600, YEAR_1600.negate(), BigDecimal.ONE)
              : unordered(type, Family.CODED);
    };
  }

  private static Domain whole(ColumnType type, long max) {
    BigDecimal min = BigDecimal.valueOf(-max - 1);
    return new Domain(
        type, Family.WHOLE, min, BigDecimal.valueOf(max), BigDecimal.ONE, 0, List.of());
  }

  private static Domain fractional(ColumnType type, int wholeDigits, BigDecimal step) {
    BigDecimal end = BigDecimal.ONE.scaleByPowerOfTen(Math.min(wholeDigits, 30));
    return axis(type, Family.FRACTIONAL, step.subtract(end), end, step);
  }

  private static Domain axis(
      ColumnType type, Family family, BigDecimal min, BigDecimal end, BigDecimal step) {
    return new Domain(type, family, min, end.subtract(step), step, 0, List.of());
  }

  private static Domain unordered(ColumnType type, Family family) {
    int length = type.precision() == 0 ? MAX_LENGTH : Math.min(type.precision(), MAX_LENGTH);
    return new Domain(
        type, family, BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ONE, length, List.of());
  }

  boolean isOrdered() {
    return family != Family.TEXT && family != Family.CODED;
  }

  /** The distance between everyday values. */
  BigDecimal unit() {
    return family == Family.TIMESTAMP || family == Family.TIME || family == Family.INTERVAL
        ? HOUR
        : step.max(BigDecimal.ONE);
  }

  /** Distances that lead to another value, day, month or year. */
  List<BigDecimal> strides() {
    List<BigDecimal> calendar =
        List.of(DAY, DAY.multiply(BigDecimal.valueOf(31)), DAY.multiply(BigDecimal.valueOf(366)));
    return switch (family) {
      case DATE -> calendar;
      case TIMESTAMP -> List.of(DAY, HOUR, calendar.get(1), calendar.get(2), BigDecimal.ONE, step);
      default -> List.of(unit(), step, unit().scaleByPowerOfTen(2));
    };
  }

  Domain within(BigDecimal least, BigDecimal most) {
    return new Domain(
        type, family, /* min= */ min.max(least), /* max= */ max.min(most), step, length, members);
  }

  Domain among(List<String> listed) {
    return new Domain(type, family, min, max, step, length, listed);
  }

  /** The values that this and another domain of its family share. */
  Domain and(Domain other) {
    return new Domain(
        other.type.kind() == Kind.CHAR ? other.type : type,
        family,
        /* min= */ min.max(other.min),
        /* max= */ max.min(other.max),
        step.max(other.step),
        Math.min(length, other.length),
        members.isEmpty() ? other.members : members);
  }

  /** Where a value, or a string that spells one, lies on the axis. */
  @Nullable BigDecimal position(@Nullable Object value) {
    return Values.position(value instanceof String text ? Values.parseLike(model(), text) : value);
  }

  BigDecimal floor(BigDecimal position) {
    return position.divide(step, 0, RoundingMode.FLOOR).multiply(step);
  }

  /** The value at or just below the position; null if that is off the axis. */
  @Nullable Object at(BigDecimal position) {
    BigDecimal on = floor(position);
    if (on.compareTo(min) < 0 || on.compareTo(max) > 0) {
      return null;
    }
    return switch (family) {
      case WHOLE -> on.longValue();
      case TRUTH -> on.signum() > 0;
      case DATE -> Times.at(on).toLocalDate();
      case TIMESTAMP -> Times.at(on);
      case TIME -> Times.at(on).toLocalTime();
      case INTERVAL -> new Times.Interval(0, on);
      default -> on;
    };
  }

  /** The value as one of this domain, rounded down; null if there is none such. */
  @Nullable Object fit(@Nullable Object value) {
    if (value == null || value == Values.UNKNOWN) {
      return null;
    }
    if (value instanceof Composites.Literal) {
      return value;
    }
    if (isOrdered()) {
      BigDecimal position = position(value);
      return position == null ? null : at(position);
    }
    String text = SqlText.display(value);
    return switch (type.kind()) {
      case ENUM -> type.labels().contains(text) ? text : null;
      case UUID -> UUID.matcher(text).matches() ? text.toLowerCase(Locale.ROOT) : null;
      case OTHER -> Samples.ordinary(this).contains(text) ? text : null;
      default -> {
        String kept = type.kind() == Kind.CHAR ? CharMatcher.is(' ').trimTrailingFrom(text) : text;
        boolean isAllowed = members.isEmpty() || members.contains(kept);
        yield isAllowed && kept.length() <= length && isStorable(kept) ? kept : null;
      }
    };
  }

  /** The value in the class that a snapshot holds for this type. */
  @Nullable Object store(@Nullable Object value) {
    if (value instanceof Times.Interval interval) {
      return interval.seconds().toPlainString() + " seconds";
    }
    if (value instanceof Composites.Literal literal) {
      return literal.text();
    }
    if (!(value instanceof Number number)) {
      return value;
    }
    BigDecimal decimal = new BigDecimal(number.toString());
    return switch (type.kind()) {
      case REAL -> Double.valueOf(Float.toString(number.floatValue()));
      case DOUBLE -> number.doubleValue();
      case DECIMAL ->
          decimal.setScale(
              Math.max(
                  0, type.precision() > 0 ? type.scale() : decimal.stripTrailingZeros().scale()),
              RoundingMode.FLOOR);
      default -> number.longValue();
    };
  }

  // An edit may cut a surrogate pair in two.
  private static boolean isStorable(String text) {
    return text.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE);
  }

  private Object model() {
    return switch (family) {
      case TRUTH -> true;
      case DATE, TIMESTAMP -> LocalDate.EPOCH;
      case TIME -> LocalTime.NOON;
      case INTERVAL -> new Times.Interval(0, BigDecimal.ZERO);
      default -> 0L;
    };
  }
}
