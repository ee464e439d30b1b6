package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.ZERO;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How SQL's types map to the prover's values. Numbers are themselves, dates and timestamps are
 * microseconds, and an enum's labels are their places.
 */
final class Encoding {
  static final int MOST_DIGITS = 1_000;
  static final BigDecimal DAY = BigDecimal.valueOf(86_400_000_000L);

  /** {@code extract(year FROM ...)}. */
  static final Symbol YEAR = new Symbol("year", true, true, Type.INTEGER, Encoding::startOfYear);

  /** {@code extract(month FROM ...)}, which is NULL for the infinities. */
  static final Symbol MONTH = new Symbol("month", true, false, Type.INTEGER, null);

  static final ColumnType UNKNOWN = ColumnType.of(Type.UNKNOWN);

  private static final BigDecimal MOST_DAYS = BigDecimal.valueOf(500_000);
  private static final int LAST_YEAR = 9_999;

  private Encoding() {}

  static boolean isExactNumber(Type type) {
    return type.isInteger() || type.equals(Type.NUMERIC);
  }

  static boolean isText(Type type) {
    return type.equals(Type.TEXT) || type.equals(Type.VARCHAR);
  }

  static boolean isLocalMoment(Type type) {
    return type.equals(Type.DATE) || type.equals(Type.TIMESTAMP);
  }

  /** Whether SQL compares values of the two types in one total order, and without loss. */
  static boolean comparable(Type one, Type other) {
    return (isExactNumber(one) && isExactNumber(other))
        || (one.isFloat() && other.isFloat())
        || (isText(one) && isText(other))
        || (isLocalMoment(one) && isLocalMoment(other))
        || (one.equals(other) && one.isOrdered() && !one.isOpaque());
  }

  /** The {@link Meaning#form} that every value of the type has; null if they may differ. */
  static @Nullable Expr fixedForm(ColumnType type) {
    return switch (type.kind()) {
      case DECIMAL -> type.isSized() ? Expr.of(Math.max(0, type.scale())) : null;
      case CHAR -> type.isSized() ? Expr.of(type.precision()) : null;
      case REAL, DOUBLE, OTHER -> null;
      default -> type.type().equals(Type.CITEXT) ? null : ZERO;
    };
  }

  /** The type of a column or of a function's result; unknown for any other term. */
  static ColumnType declaredType(Expr term) {
    if (term.head instanceof Expr.Slot slot) {
      return slot.row().table().type(slot.column());
    }
    return term.head instanceof Symbol symbol && symbol.type() != null
        ? ColumnType.of(symbol.type())
        : UNKNOWN;
  }

  /** Whether it is certainly TRUE, FALSE or NULL. Folds of any two types may be compared. */
  static boolean isBoolean(Expr term) {
    return switch (term.kind) {
      case CONSTANT -> term.head instanceof Boolean || term.equals(Expr.NULL);
      case IF -> isBoolean(term.part(1)) && isBoolean(term.part(2));
      case MIN, MAX -> term.parts.stream().allMatch(branch -> isBoolean(Folds.value(branch)));
      default -> declaredType(term).type().equals(Type.BOOLEAN);
    };
  }

  static BigDecimal micros(LocalDateTime moment) {
    return BigDecimal.valueOf(moment.toEpochSecond(ZoneOffset.UTC))
        .movePointRight(6)
        .add(BigDecimal.valueOf(moment.get(ChronoField.MICRO_OF_SECOND)));
  }

  /** A timestamp cut down to the start of its day, month or year; null for another unit. */
  static @Nullable Symbol truncation(String unit) {
    UnaryOperator<LocalDate> up =
        switch (unit) {
          case "day" -> day -> day;
          case "month" -> day -> day.minusDays(1).withDayOfMonth(1).plusMonths(1);
          case "year" -> day -> day.minusDays(1).withDayOfYear(1).plusYears(1);
          default -> null;
        };
    return up == null
        ? null
        : new Symbol("start of " + unit, true, true, Type.DATE, moment -> roundedUp(moment, up));
  }

  /** What {@link #MONTH} comes to from one moment up to another; null if they span two years. */
  static @Nullable Symbol monthBetween(BigDecimal from, BigDecimal until) {
    BigDecimal days = from.divide(DAY, 0, RoundingMode.FLOOR);
    if (days.abs().compareTo(MOST_DAYS) > 0) {
      return null;
    }
    LocalDateTime start = LocalDate.ofEpochDay(days.longValue()).withDayOfYear(1).atStartOfDay();
    return until.compareTo(micros(start.plusYears(1))) > 0
        ? null
        : new Symbol(
            "months since " + start,
            true,
            true,
            Type.INTEGER,
            month ->
                month.abs().compareTo(BigDecimal.valueOf(100)) > 0
                    ? null
                    : micros(start.plusMonths(month.longValue() - 1)));
  }

  /** Division of integers by a positive one, which rounds toward 0. */
  static Symbol quotient(BigDecimal divisor) {
    return new Symbol(
        "/ " + divisor.toPlainString(),
        true,
        true,
        Type.BIGINT,
        result ->
            result.signum() > 0
                ? result.multiply(divisor)
                : result.subtract(BigDecimal.ONE).multiply(divisor).add(BigDecimal.ONE));
  }

  private static @Nullable BigDecimal roundedUp(BigDecimal moment, UnaryOperator<LocalDate> up) {
    BigDecimal days = moment.divide(DAY, 0, RoundingMode.CEILING);
    return days.abs().compareTo(MOST_DAYS) > 0
        ? null
        : micros(up.apply(LocalDate.ofEpochDay(days.longValue())).atStartOfDay());
  }

  /** There is no year 0, so early years are left alone. */
  private static @Nullable BigDecimal startOfYear(BigDecimal year) {
    return year.signum() <= 0 || year.compareTo(BigDecimal.valueOf(LAST_YEAR)) > 0
        ? null
        : micros(LocalDate.of(year.intValue(), 1, 1).atStartOfDay());
  }
}
