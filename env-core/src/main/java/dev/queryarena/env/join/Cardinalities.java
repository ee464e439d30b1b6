package dev.queryarena.env.join;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.function.IntToDoubleFunction;

/** The rows, counted or estimated, of every connected set of a query's relations. Immutable. */
public final class Cardinalities {
  /** Products stop here, so that sums stay finite and a product with an empty input is empty. */
  public static final double MAX_ROWS = 1e300;

  private final JoinGraph graph;

  /** Games read it directly, which saves them a cache miss. Nothing writes to it. */
  final double[] rows;

  /** Takes over the array, which follows the graph's numbering of connected sets. */
  public Cardinalities(JoinGraph graph, double[] rows) {
    checkArgument(rows.length == graph.connectedCount(), "%s cardinalities", rows.length);
    this.graph = graph;
    this.rows = rows;
  }

  /** Asks for the rows of each connected set, subsets first. */
  public static Cardinalities tabulate(JoinGraph graph, IntToDoubleFunction rowsOfSet) {
    double[] rows = new double[graph.connectedCount()];
    for (int index = 0; index < rows.length; index++) {
      rows[index] = Math.min(rowsOfSet.applyAsDouble(graph.connectedSet(index)), MAX_ROWS);
    }
    return new Cardinalities(graph, rows);
  }

  /** The rows of a Cartesian product. */
  public static double product(double rows, double otherRows) {
    return Math.min(rows * otherRows, MAX_ROWS);
  }

  public JoinGraph graph() {
    return graph;
  }

  /** The rows of the connected set with this number. */
  public double at(int index) {
    return rows[index];
  }

  /** The rows of any set: for a disconnected one, the product of its components' rows. */
  public double of(int set) {
    if (graph.isConnected(set)) {
      return rows[graph.indexOf(set)];
    }
    int component = graph.component(set);
    return product(of(component), of(set & ~component));
  }

  /** C_out: the rows that all the plan's joins put out, the last included. */
  public double cost(JoinPlan plan) {
    return plan instanceof JoinPlan.Join join
        ? cost(join.left()) + cost(join.right()) + of(join.relations())
        : 0;
  }

  /**
   * The rows of a join as JoinGym counts them: while a set is disconnected, it is the product of
   * its two inputs, whatever conditions hold between them.
   */
  double upstreamRows(int set, double leftRows, double rightRows) {
    return graph.isConnected(set) ? rows[graph.indexOf(set)] : product(leftRows, rightRows);
  }
}
