package dev.queryarena.env.join;

import java.util.Collections;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;

/** A query whose joins are to be ordered, with the true size of every partial result. Immutable. */
public final class JoinQuery {
  /**
   * What a dataset's file says about its own plans. The costs are often not optimal.
   *
   * @param plans the text of plans, by the name of the enumerator that made them
   */
  public record Stored(double leftDeepCost, OptionalDouble bushyCost, Map<String, String> plans) {
    public Stored {
      SortedMap<String, String> sorted = new TreeMap<>(plans);
      plans = Collections.unmodifiableSortedMap(sorted);
    }
  }

  private final String id;
  private final Cardinalities sizes;
  private final BaseStatistics statistics;
  private final Stored stored;

  public JoinQuery(
      String id, String sql, Cardinalities sizes, double[] unfilteredRows, Stored stored) {
    this.id = id;
    this.sizes = sizes;
    this.statistics = new BaseStatistics(sql, sizes, unfilteredRows);
    this.stored = stored;
  }

  public String id() {
    return id;
  }

  /** Empty if the dataset does not give it. */
  public String sql() {
    return statistics.sql();
  }

  public JoinGraph graph() {
    return sizes.graph();
  }

  public Cardinalities sizes() {
    return sizes;
  }

  public BaseStatistics statistics() {
    return statistics;
  }

  public Stored stored() {
    return stored;
  }

  /** What JoinGym divides rewards and costs by in every mode: the stored left-deep cost, or 1. */
  public double minPlanCost() {
    return Math.max(stored.leftDeepCost(), 1);
  }

  /** The plan's cost as JoinGym counts it, which differs from C_out only after a product. */
  public double upstreamCost(JoinPlan plan) {
    return plan instanceof JoinPlan.Join join
        ? upstreamCost(join.left()) + upstreamCost(join.right()) + Math.rint(upstreamRows(join))
        : 0;
  }

  private double upstreamRows(JoinPlan plan) {
    return plan instanceof JoinPlan.Join join
        ? sizes.upstreamRows(
            join.relations(), upstreamRows(join.left()), upstreamRows(join.right()))
        : sizes.of(plan.relations());
  }

  @Override
  public String toString() {
    return id;
  }
}
