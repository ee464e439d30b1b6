package dev.queryarena.graders.search.generate;

import com.google.common.base.CharMatcher;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.eval.ValueCasts;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import dev.queryarena.sql.value.SqlFailure;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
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
  private static final CharMatcher PLAIN = CharMatcher.inRange(' ', '~');
  private static final BigDecimal DAY = BigDecimal.valueOf(86_400);
  private static final BigDecimal HOUR = BigDecimal.valueOf(3600);
  private static final BigDecimal MILLIONTH = new BigDecimal("0.000001");
  private static final BigDecimal YEAR_1600 = BigDecimal.valueOf(-11_676_096_000L);
  private static final BigDecimal YEAR_10000 = BigDecimal.valueOf(253_402_300_800L);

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
          type.type().equals(Type.INTERVAL)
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

  /** Where a value of any ordered type lies on its axis; null for others. */
  static @Nullable BigDecimal positionOf(@Nullable Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    } else if (value instanceof Double floating) {
      return Double.isFinite(floating) ? BigDecimal.valueOf(floating) : null;
    } else if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    } else if (value instanceof LocalDate date) {
      return BigDecimal.valueOf(date.toEpochDay()).multiply(DAY);
    } else if (value instanceof LocalDateTime moment) {
      return BigDecimal.valueOf(moment.toEpochSecond(ZoneOffset.UTC))
          .add(BigDecimal.valueOf(moment.getLong(ChronoField.MICRO_OF_SECOND), 6));
    } else if (value instanceof LocalTime time) {
      return BigDecimal.valueOf(time.toNanoOfDay() / 1000, 6);
    }
    return value instanceof Interval interval ? BigDecimal.valueOf(interval.span(), 6) : null;
  }

  /** A real lies at its shortest digits, and not at those of the double that holds it. */
  @Nullable BigDecimal position(@Nullable Object value) {
    return type.kind() == Kind.REAL
            && value instanceof Double real
            && Float.isFinite(real.floatValue())
        ? new BigDecimal(Float.toString(real.floatValue()))
        : positionOf(value);
  }

  /** Whether the evaluator holds the values of both in one way. */
  boolean hasClassOf(Domain other) {
    return family == other.family
        && ((family != Family.FRACTIONAL && family != Family.CODED)
            || type.type().equals(other.type.type()));
  }

  /** One of an endless series of strings, which may not fit. */
  String numbered(int number) {
    return type.kind() == Kind.UUID
        ? new UUID(0, number).toString()
        : Integer.toString(number, Character.MAX_RADIX);
  }

  BigDecimal floor(BigDecimal position) {
    return step.precision() == 1
        ? position.setScale(step.scale(), RoundingMode.FLOOR)
        : position.divide(step, 0, RoundingMode.FLOOR).multiply(step);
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
      case DATE -> moment(on).toLocalDate();
      case TIMESTAMP -> moment(on);
      case TIME -> moment(on).toLocalTime();
      case INTERVAL -> new Interval(0, 0, on.movePointRight(6).longValue());
      default -> fraction(on);
    };
  }

  /** The value as one of this domain, rounded down; null if there is none such. */
  @Nullable Object fit(@Nullable Object value) {
    if (value == null || value == Quantity.UNKNOWN) {
      return null;
    } else if (value instanceof Quantity.Verbatim verbatim) {
      return verbatim.type().equals(type.type()) ? value : null;
    } else if (value instanceof Double real && !Double.isFinite(real)) {
      return type.type().isFloat() ? value : null;
    } else if (value instanceof Long whole && family == Family.WHOLE) {
      return whole >= min.longValue() && whole <= max.longValue() ? value : null;
    } else if (isOrdered()) {
      BigDecimal position = position(value instanceof String ? parsed(value) : value);
      return position == null ? null : at(position);
    } else if (family == Family.CODED) {
      return coded(value);
    }
    String text = SqlText.display(value);
    String kept = type.kind() == Kind.CHAR ? CharMatcher.is(' ').trimTrailingFrom(text) : text;
    boolean isAllowed = members.isEmpty() || members.contains(kept);
    return isAllowed && kept.length() <= length && isStorable(kept) ? kept : null;
  }

  private @Nullable Object coded(Object value) {
    if (value instanceof List<?> all && type.type().isArray()) {
      Domain element = of(new ColumnType(type.type().element(), type.modifiers(), ""));
      List<@Nullable Object> fitted = new ArrayList<>();
      for (Object member : all) {
        Object kept = element.fit(member);
        if (member == null || (kept != null && !(kept instanceof Quantity.Verbatim))) {
          fitted.add(kept);
        }
      }
      return fitted;
    }
    return parsed(value);
  }

  private @Nullable Object parsed(Object value) {
    try {
      return ValueCasts.fromRow(SqlText.display(value), type);
    } catch (SqlFailure | CannotTell unreadable) {
      return null;
    }
  }

  private Object fraction(BigDecimal position) {
    return switch (type.kind()) {
      case REAL -> (double) position.floatValue();
      case DOUBLE -> position.doubleValue();
      default ->
          position.setScale(
              Math.max(0, type.isSized() ? type.scale() : position.stripTrailingZeros().scale()),
              RoundingMode.FLOOR);
    };
  }

  private static LocalDateTime moment(BigDecimal seconds) {
    long micros = seconds.movePointRight(6).longValue();
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(micros, 1_000_000), 1000 * Math.floorMod(micros, 1_000_000), ZoneOffset.UTC);
  }

  /** The value in the class that a snapshot holds for this type. */
  @Nullable Object store(@Nullable Object value) {
    if (value instanceof Quantity.Verbatim verbatim) {
      return verbatim.text();
    } else if (value instanceof Double real && type.kind() == Kind.REAL) {
      return Double.valueOf(Float.toString(real.floatValue()));
    }
    try {
      return ValueCasts.toRow(value, type.type());
    } catch (CannotTell arrayOfRareNumbers) {
      return null;
    }
  }

  // An edit may cut a surrogate pair in two.
  private static boolean isStorable(String text) {
    return PLAIN.matchesAllOf(text)
        || text.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE);
  }
}
