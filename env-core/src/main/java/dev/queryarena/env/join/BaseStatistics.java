package dev.queryarena.env.join;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * What an optimizer knows before any join has run: the query's text and graph, and each relation's
 * rows before and after its filters. Immutable.
 */
public final class BaseStatistics {
  private final String sql;
  private final JoinGraph graph;
  private final double[] filtered;
  private final double[] unfiltered;

  BaseStatistics(String sql, Cardinalities sizes, double[] unfilteredRows) {
    this.sql = sql;
    graph = sizes.graph();
    checkArgument(unfilteredRows.length == graph.size(), "%s relations", unfilteredRows.length);
    unfiltered = unfilteredRows.clone();
    filtered = new double[graph.size()];
    for (int relation = 0; relation < filtered.length; relation++) {
      filtered[relation] = sizes.of(1 << relation);
    }
  }

  /** Empty if the dataset does not give it. */
  public String sql() {
    return sql;
  }

  public JoinGraph graph() {
    return graph;
  }

  public double rows(int relation) {
    return filtered[relation];
  }

  public double unfilteredRows(int relation) {
    return unfiltered[relation];
  }

  /** The share of rows that the filters keep; 0 for an empty table. */
  public double selectivity(int relation) {
    return unfiltered[relation] == 0 ? 0 : filtered[relation] / unfiltered[relation];
  }
}
