package dev.queryarena.datasets.generate;

import dev.queryarena.schema.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to fill a column. What is left out follows from the column's type and keys.
 *
 * @param values those to choose from
 * @param pattern text in which {@code {row}}, {@code {column}} and {@code {a|b}} are replaced
 * @param step the distance between a range's values, in days for dates and seconds for times
 * @param after an earlier column; {@code min} and {@code max} are then distances from its value
 * @param sequence take the values in turn, or spread the range over the rows in order
 * @param skew 0 is uniform; more makes the first values, or parents, more frequent
 * @param nulls the share of rows without a value
 * @param coverage for a foreign key, the share of parents that may be referred to
 */
record ColumnSpec(
    List<Object> values,
    @Nullable String pattern,
    @Nullable Object min,
    @Nullable Object max,
    double step,
    @Nullable String after,
    boolean sequence,
    double skew,
    double nulls,
    double coverage) {

  static boolean hasRanges(ColumnType type) {
    return switch (type.kind()) {
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> true;
      default -> type.kind().isNumeric();
    };
  }

  boolean hasEmptyRange(ColumnType type) {
    ValueNumbering axis = new ValueNumbering(type);
    return min != null && max != null && axis.position(min) > axis.position(max);
  }

  /** For a column of which nothing is said. */
  static ColumnSpec unspecified(boolean nullable) {
    return new ColumnSpec(
        List.of(), null, null, null, 0, null, false, 0.3, nullable ? 0.1 : 0, 0.9);
  }
}
