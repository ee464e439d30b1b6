package dev.queryarena.datasets.generate;

import java.util.Map;

/**
 * How to fill a table.
 *
 * @param rows how many to aim for; keys may allow fewer
 * @param fixed it keeps its size at every scale, as a list of countries does
 */
record TableSpec(int rows, boolean fixed, Map<String, ColumnSpec> columns) {
  /** The most rows that one table may have, since a snapshot is held in memory. */
  static final int MAX_ROWS = 20_000_000;

  static TableSpec of(int rows) {
    return new TableSpec(rows, false, Map.of());
  }

  int rowsAt(double scale) {
    return fixed || rows == 0 ? rows : (int) Math.min(Math.ceil(rows * scale), MAX_ROWS);
  }
}
