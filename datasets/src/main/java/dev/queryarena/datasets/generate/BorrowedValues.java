package dev.queryarena.datasets.generate;

import com.google.common.base.Suppliers;
import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.TableDef;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lends a table's drawn rows the values that they need to match a query, or to pass a check. */
final class BorrowedValues {
  /** Few enough for an index to pay, and enough for filters on three tables to leave some rows. */
  private static final double MATCHING_SHARE = 0.15;

  private static final int MAX_DISTINCT_ROWS = 1000;

  private final TableDef table;
  private final List<List<@Nullable Object>> matching;
  private final List<Integer> steered;
  private final Supplier<List<List<@Nullable Object>>> varied;
  private final Supplier<List<List<@Nullable Object>>> distinct;

  /**
   * Makes donors.
   *
   * @param matching rows that contribute to the query's result
   * @param steered the positions of the columns to take from them
   */
  BorrowedValues(
      Constraints constraints,
      TableDef table,
      List<List<@Nullable Object>> matching,
      List<Integer> steered,
      int rowCount) {
    this.table = table;
    this.matching = matching;
    this.steered = steered;
    this.varied = Suppliers.memoize(() -> MatchingRows.variedRows(constraints, table));
    this.distinct =
        Suppliers.memoize(
            () ->
                MatchingRows.distinctRows(
                    constraints, table, Math.min(rowCount, MAX_DISTINCT_ROWS)));
  }

  /**
   * Drawn once for a row, since a check that only donors pass would favour them in each attempt.
   */
  boolean drawsMatch(SplittableRandom random) {
    return !matching.isEmpty() && random.nextDouble() < MATCHING_SHARE;
  }

  void steer(List<@Nullable Object> row, SplittableRandom random) {
    List<@Nullable Object> donor = matching.get(random.nextInt(matching.size()));
    steered.forEach(column -> row.set(column, donor.get(column)));
  }

  /** Gives the row, for each check that it fails, those columns of the valid row of that number. */
  void repair(
      List<@Nullable Object> row,
      List<RowRules.Check> checks,
      int number,
      SplittableRandom random) {
    for (RowRules.Check check : checks) {
      List<List<@Nullable Object>> valid = check.rejects(row) ? validRows(check) : List.of();
      if (!valid.isEmpty()) {
        List<@Nullable Object> donor = valid.get(number % valid.size());
        for (int column : check.columns()) {
          // The donor's parents are in another database.
          if (donor.get(column) == null
              || !RowKeys.refers(table, table.columns().get(column).name())) {
            row.set(column, donor.get(column));
          }
        }
        check.columns().forEach(column -> spread(row, column, check, random));
      }
    }
  }

  private List<List<@Nullable Object>> validRows(RowRules.Check check) {
    boolean readsKey =
        check.columns().stream()
            .anyMatch(i -> RowKeys.keys(table).contains(List.of(table.columns().get(i).name())));
    return readsKey ? distinct.get() : varied.get();
  }

  /** Donors crowd at the edge of what a check allows, so a value is moved away if it can be. */
  private void spread(
      List<@Nullable Object> row, int column, RowRules.Check check, SplittableRandom random) {
    ColumnDef definition = table.columns().get(column);
    Object edge = row.get(column);
    if (edge == null
        || !ColumnSpec.hasRanges(definition.type())
        || RowKeys.refers(table, definition.name())) {
      return;
    }
    ValueNumbering axis = new ValueNumbering(definition.type());
    long distance = random.nextLong(axis.usualSpan() + 1);
    for (long place : List.of(axis.position(edge) + distance, axis.position(edge) - distance)) {
      row.set(column, axis.value(place));
      if (!check.rejects(row)) {
        return;
      }
    }
    row.set(column, edge);
  }
}
