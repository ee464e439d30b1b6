package dev.queryarena.graders.compare;

import static java.util.Objects.requireNonNull;

import dev.queryarena.engine.ResultTable;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The results that a query's outermost ORDER BY, LIMIT and OFFSET allow: so many rows from each run
 * of tied rows, one run after another.
 */
record AllowedRows(List<Tie> ties) {
  /**
   * Rows with equal sort keys, of which a result has {@code taken}.
   *
   * @param complete false if more rows may tie than are known
   */
  record Tie(List<List<@Nullable Object>> rows, int taken, boolean complete) {}

  static AllowedRows inAnyOrder(List<List<@Nullable Object>> rows) {
    return new AllowedRows(List.of(new Tie(rows, rows.size(), true)));
  }

  /** Unless they are complete, any of them may tie with rows that are not known. */
  static AllowedRows inOrder(List<List<@Nullable Object>> rows, boolean complete) {
    return new AllowedRows(rows.stream().map(row -> new Tie(List.of(row), 1, complete)).toList());
  }

  /** From the result of the SELECT's {@link Ordering}. */
  static AllowedRows of(ResultTable sorted, Select select, boolean inexact) {
    List<List<@Nullable Object>> rows = sorted.rows();
    if (rows.isEmpty()) {
      return inAnyOrder(rows);
    }
    int width = select.outputs().size();
    List<Likeness> keys = new ArrayList<>();
    for (SortKey key : select.order()) {
      ResultTable.Column column = sorted.columns().get(width + keys.size());
      keys.add(Likeness.of(key.value().type(), column, column, inexact));
    }
    int bounds = width + keys.size();
    long offset = ((Number) requireNonNull(rows.get(0).get(bounds))).longValue();
    long limit = offset + ((Number) requireNonNull(rows.get(0).get(bounds + 1))).longValue();
    RowMatcher matcher = new RowMatcher(keys);
    List<List<@Nullable Object>> sortKeys =
        rows.stream().map(row -> matcher.canonical(row.subList(width, bounds))).toList();
    List<Tie> ties = new ArrayList<>();
    int start = 0;
    while (start < rows.size() && start < limit && offset < limit) {
      int end = start + 1;
      while (end < rows.size() && matcher.isClose(sortKeys.get(end - 1), sortKeys.get(end))) {
        end++;
      }
      long taken =
          (select.limit().withTies() ? end : Math.min(end, limit)) - Math.max(start, offset);
      if (taken > 0) {
        ties.add(
            new Tie(
                rows.subList(start, end).stream().map(row -> row.subList(0, width)).toList(),
                (int) taken,
                end < limit + Ordering.HEADROOM));
      }
      start = end;
    }
    return new AllowedRows(ties);
  }

  boolean allows(List<List<@Nullable Object>> actual, RowMatcher matcher) {
    return fits(actual, matcher, false);
  }

  /** True if the rows are allowed, or may be among ties that are not known. */
  boolean mayAllow(List<List<@Nullable Object>> actual, RowMatcher matcher) {
    return fits(actual, matcher, true);
  }

  private boolean fits(List<List<@Nullable Object>> actual, RowMatcher matcher, boolean lenient) {
    if (actual.size() != ties.stream().mapToInt(Tie::taken).sum()) {
      return false;
    }
    int position = 0;
    for (Tie tie : ties) {
      List<List<@Nullable Object>> chosen = actual.subList(position, position + tie.taken());
      if ((tie.complete() || !lenient) && !matcher.without(chosen, tie.rows()).isEmpty()) {
        return false;
      }
      position += tie.taken();
    }
    return true;
  }
}
