package dev.queryarena.learning;

import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGraph;

/** The exact planner's costs from every state of one query's left-deep game without products. */
final class CostsToGo {
  private final JoinGraph graph;

  /** By the number of a set: its own rows, and those of the cheapest joins that finish the plan. */
  private final double[] costs;

  CostsToGo(Cardinalities sizes) {
    graph = sizes.graph();
    costs = new double[graph.connectedCount()];
    for (int index = costs.length - 1; index >= 0; index--) {
      int set = graph.connectedSet(index);
      costs[index] =
          (Integer.bitCount(set) == 1 ? 0 : sizes.at(index))
              + (set == graph.all() ? 0 : of(set | (1 << best(set))));
    }
  }

  /** The relation to join next to a set, which may be empty. */
  int best(int set) {
    int open = set == 0 ? graph.all() : graph.neighbours(set);
    int best = JoinGraph.first(open);
    for (; open != 0; open &= open - 1) {
      int relation = JoinGraph.first(open);
      best = of(set | (1 << relation)) < of(set | (1 << best)) ? relation : best;
    }
    return best;
  }

  private double of(int set) {
    return costs[graph.indexOf(set)];
  }
}
