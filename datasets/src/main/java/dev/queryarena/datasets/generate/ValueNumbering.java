package dev.queryarena.datasets.generate;

import dev.queryarena.schema.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Numbers the values of an ordered type, so that one piece of code can draw from any range. */
record ValueNumbering(ColumnType type) {
  private static final LocalDate FIRST_DAY = LocalDate.of(2022, 1, 1);
  private static final LocalDate LAST_DAY = LocalDate.of(2024, 12, 31);
  private static final long SECONDS_A_DAY = 86_400;

  /** Quarters are exact in binary, so a sum of floats does not depend on the order of the rows. */
  private static final int FLOAT_STEPS = 4;

  /** The place of a value, or the length of a distance given as a number. */
  long position(Object value) {
    if (value instanceof LocalDate date) {
      return date.toEpochDay();
    }
    if (value instanceof LocalDateTime timestamp) {
      return timestamp.toEpochSecond(ZoneOffset.UTC);
    }
    if (value instanceof LocalTime time) {
      return time.toSecondOfDay();
    }
    return value instanceof Long whole && stepsInOne() == 1
        ? whole
        : Math.round(((Number) value).doubleValue() * stepsInOne());
  }

  /** The value at that place, or at the nearest that the type can hold. */
  Object value(long place) {
    long position = Math.max(-largest(), Math.min(place, largest()));
    return switch (type.kind()) {
      case DECIMAL ->
          BigDecimal.valueOf(position, decimals())
              .setScale(Math.max(type.scale(), decimals()), RoundingMode.UNNECESSARY);
      case REAL, DOUBLE -> (Object) ((double) position / FLOAT_STEPS);
      case DATE -> LocalDate.ofEpochDay(position);
      case TIME -> LocalTime.ofSecondOfDay(Math.floorMod(position, SECONDS_A_DAY));
      case TIMESTAMP, TIMESTAMPTZ -> LocalDateTime.ofEpochSecond(position, 0, ZoneOffset.UTC);
      default -> (Object) position;
    };
  }

  long usualLow() {
    return switch (type.kind()) {
      case DATE -> position(FIRST_DAY);
      case TIMESTAMP, TIMESTAMPTZ -> position(FIRST_DAY.atStartOfDay());
      case TIME -> 0;
      default -> 1;
    };
  }

  long usualHigh() {
    return switch (type.kind()) {
      case DATE -> position(LAST_DAY);
      case TIMESTAMP, TIMESTAMPTZ -> position(LAST_DAY.atStartOfDay());
      case TIME -> SECONDS_A_DAY - 1;
      default -> Math.min(100 * stepsInOne(), largest());
    };
  }

  long usualSpan() {
    return Math.max(0, usualHigh() - usualLow());
  }

  private long largest() {
    return switch (type.kind()) {
      case SMALLINT -> Short.MAX_VALUE;
      case INTEGER -> Integer.MAX_VALUE;
      case DECIMAL ->
          type.precision() == 0
              ? Long.MAX_VALUE
              : (long) Math.pow(10, type.precision() - type.scale() + decimals()) - 1;
      default -> Long.MAX_VALUE;
    };
  }

  private long stepsInOne() {
    return switch (type.kind()) {
      case DECIMAL -> (long) Math.pow(10, decimals());
      case REAL, DOUBLE -> FLOAT_STEPS;
      default -> 1;
    };
  }

  private int decimals() {
    return type.precision() == 0 ? 2 : Math.min(type.scale(), 4);
  }
}
