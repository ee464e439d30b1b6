package dev.queryarena.datasets.join;

import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.env.join.JoinShape;

/**
 * Cardinalities of one query that cannot all be true, and whether it returns any rows.
 *
 * @param keyViolations sets that have more rows than they had before a table was joined on its key
 * @param productViolations sets with more rows than a product of a subset and the last relation
 * @param overflows sets whose count is what a 64-bit counter holds after it has run below zero
 */
public record CardinalityAnomalies(
    int keyViolations, int productViolations, int overflows, boolean empty) {

  /** JOB's files keep six significant digits, so smaller differences prove nothing. */
  private static final double ROUNDING = 1e-5;

  private static final double WRAPPED_COUNTER = 0x1p64;

  public static CardinalityAnomalies of(JoinQuery query) {
    JoinGraph graph = query.graph();
    Cardinalities sizes = query.sizes();
    int[] referrers = keyReferrers(graph);
    int keyViolations = 0;
    int productViolations = 0;
    int overflows = 0;
    for (int index = 0; index < graph.connectedCount(); index++) {
      int set = graph.connectedSet(index);
      double keyBound = Double.POSITIVE_INFINITY;
      double productBound = Double.POSITIVE_INFINITY;
      for (int rest = set; rest != 0; rest &= rest - 1) {
        int relation = JoinGraph.first(rest);
        int before = set & ~(1 << relation);
        if (graph.isConnected(before)) {
          double rows = sizes.of(before);
          productBound = Math.min(productBound, rows * query.statistics().rows(relation));
          keyBound = (referrers[relation] & before) == 0 ? keyBound : Math.min(keyBound, rows);
        }
      }
      double rows = sizes.at(index);
      keyViolations += rows > keyBound ? 1 : 0;
      productViolations += rows > productBound * (1 + 2 * ROUNDING) ? 1 : 0;
      overflows += Math.abs(rows / WRAPPED_COUNTER - 1) < ROUNDING ? 1 : 0;
    }
    return new CardinalityAnomalies(
        keyViolations, productViolations, overflows, sizes.of(graph.all()) == 0);
  }

  /** For each relation, those that are joined to its key. */
  private static int[] keyReferrers(JoinGraph graph) {
    int[] referrers = new int[graph.size()];
    for (JoinShape.Condition condition : graph.shape().conditions()) {
      for (JoinShape.Column column : condition.columns()) {
        if (column.isKey()) {
          referrers[column.relation()] |= condition.relations();
        }
      }
    }
    return referrers;
  }

  /** Whether some cardinality is impossible, so that scores on the query deserve less trust. */
  public boolean suspect() {
    return keyViolations + productViolations + overflows > 0;
  }
}
