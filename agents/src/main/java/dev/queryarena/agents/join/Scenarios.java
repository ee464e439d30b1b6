package dev.queryarena.agents.join;

import dev.queryarena.agents.join.Experience.Case;
import dev.queryarena.agents.join.Experience.Example;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinPlan;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Ways in which one query's joins may turn out. Sets are drawn from the smallest up: each has the
 * rows that its parts suggest, times the lift of a training sub-join with similar filters.
 */
final class Scenarios {
  private static final int COUNT = 96;

  // What adds to the distance between the two relations' filters and those of an example.
  private static final double PER_DISTANCE_OF_REST = 0.3;
  private static final double PER_LOG_EXPECTED = 0.3;
  private static final double PER_LOG_VALUE_LIFT = 0.5;
  private static final double OTHER_SHAPE = 0.5;

  /** Even an example with the very same filters is this far. */
  private static final double LEAST_DISTANCE = 0.05;

  /** The narrower sub-join weighs as much as an example at this distance. */
  private static final double FALLBACK_DISTANCE = 3;

  /**
   * People ask for what exists, so less than one expected row is seldom as unlikely as it looks.
   */
  private static final double ODDS_OF_A_ROW = 10;

  private final Experience experience;
  private final Case query;
  private final JoinGraph graph;
  private final SplittableRandom random = new SplittableRandom(0);

  // By the number of a set, then by scenario. A set with an idle relation has no lifts.
  private final double[][] rows;
  private final double[][] lifts;

  /** By relation and by the number of a training filter; NaN until it is needed. */
  private final double[][] distances;

  /** Two relations that go well together in a scenario do so in every set, so they keep a rank. */
  private final Map<Integer, int[]> ranks = new HashMap<>();

  Scenarios(Experience experience, Case query) {
    this.experience = experience;
    this.query = query;
    graph = query.graph;
    rows = new double[graph.connectedCount()][];
    lifts = new double[rows.length][];
    distances = new double[graph.size()][];
    Arrays.setAll(
        distances, relation -> filled(query.table(relation).filters().size(), Double.NaN));
    Arrays.setAll(rows, this::draw);
  }

  private static double[] filled(int length, double value) {
    double[] array = new double[length];
    Arrays.fill(array, value);
    return array;
  }

  private double[] rowsOf(int set) {
    return set == 0 ? filled(COUNT, 1) : rows[graph.indexOf(set)];
  }

  private double[] draw(int index) {
    SubJoin join = query.subJoins[index];
    if (join == null) {
      return filled(COUNT, query.statistics.rows(JoinGraph.first(graph.connectedSet(index))));
    }
    int idle = query.idle(join);
    if (idle != 0) {
      return rowsOf(join.set ^ idle);
    }
    double[] drawn = expected(join);
    double[] lift = lifts(join, drawn);
    lifts[index] = lift;
    for (int i = 0; i < COUNT; i++) {
      double mean = Math.min(drawn[i] * lift[i], Cardinalities.MAX_ROWS);
      drawn[i] = mean >= 1 || mean == 0 ? mean : oneOrNone(mean);
    }
    for (int rest = join.lookups; rest != 0; rest &= rest - 1) {
      double[] most = rowsOf(join.set ^ Integer.lowestOneBit(rest));
      for (int i = 0; i < COUNT; i++) {
        drawn[i] = Math.min(drawn[i], most[i]);
      }
    }
    return drawn;
  }

  private double oneOrNone(double mean) {
    return random.nextDouble() * (ODDS_OF_A_ROW * mean + 1 - mean) < ODDS_OF_A_ROW * mean ? 1 : 0;
  }

  private double[] expected(SubJoin join) {
    double[] expected = rowsOf(join.withoutFirst()).clone();
    double[] other = rowsOf(join.withoutSecond());
    double[] shared = rowsOf(join.rest());
    for (int i = 0; i < COUNT; i++) {
      expected[i] =
          shared[i] == 0
              ? 0
              : Cardinalities.product(expected[i] / shared[i] * join.factor, other[i]);
    }
    for (int relation : join.relations) {
      int part = join.set ^ (1 << relation);
      if (graph.isConnected(part)) {
        double[] partRows = rowsOf(part);
        for (int i = 0; i < COUNT; i++) {
          expected[i] = partRows[i] == 0 ? 0 : expected[i];
        }
      }
    }
    return expected;
  }

  /** Falls back on a narrower sub-join as far as the examples of this one are few or unlike. */
  private double[] lifts(SubJoin join, double[] expected) {
    double[] drawn = narrowerLifts(join).clone();
    double logExpected = typicalLog(expected);
    List<Example> examples = Double.isNaN(logExpected) ? List.of() : experience.examples(join);
    if (examples.isEmpty()) {
      return drawn;
    }
    double valueLift = query.valueLift(join);
    double logValueLift = Math.log(valueLift);
    double[] runningWeight = new double[examples.size()];
    double total = 0;
    for (int i = 0; i < runningWeight.length; i++) {
      Example example = examples.get(i);
      total +=
          weight(
              filterDistance(join, example)
                  + PER_LOG_EXPECTED * Math.abs(example.logExpected() - logExpected)
                  + PER_LOG_VALUE_LIFT * Math.abs(example.logValueLift() - logValueLift)
                  + (example.graph().equals(graph) ? 0 : OTHER_SHAPE));
      runningWeight[i] = total;
    }
    double trust = total / (total + weight(FALLBACK_DISTANCE));
    int[] scenarioByRank = ranks.computeIfAbsent(join.pair(), pair -> shuffled());
    // Evenly spaced quantiles vary less than independent draws.
    int example = 0;
    for (int rank = 0; rank < COUNT; rank++) {
      while (runningWeight[example] < (rank + 0.5) / COUNT * total) {
        example++;
      }
      if (Math.round(trust * (rank + 1)) > Math.round(trust * rank)) {
        drawn[scenarioByRank[rank]] = valueLift * examples.get(example).surprise();
      }
    }
    return drawn;
  }

  /** The mean logarithm of the first few that are not 0; NaN if all are. */
  private static double typicalLog(double[] rows) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < COUNT && count < 8; i++) {
      if (rows[i] > 0) {
        sum += Math.log(rows[i]);
        count++;
      }
    }
    return sum / count;
  }

  private double[] narrowerLifts(SubJoin join) {
    for (SubJoin narrower = join.narrower; narrower != null; narrower = narrower.narrower) {
      double[] known = lifts[graph.indexOf(narrower.set)];
      if (known != null) {
        return known;
      }
    }
    return filled(COUNT, 1);
  }

  /** Shepard's inverse powers need no bandwidth, so they suit 3 examples and 3,000. */
  private static double weight(double distance) {
    double square = (distance + LEAST_DISTANCE) * (distance + LEAST_DISTANCE);
    return 1 / (square * square);
  }

  private double filterDistance(SubJoin join, Example example) {
    double sum = 0;
    for (int place = 0; place < join.relations.length; place++) {
      int relation = join.relations[place];
      int theirs = example.filters()[place];
      double distance = distances[relation][theirs];
      if (Double.isNaN(distance)) {
        distance =
            query.filters[relation].filter().distance(query.table(relation).filters().get(theirs));
        distances[relation][theirs] = distance;
      }
      sum += place < 2 ? distance : PER_DISTANCE_OF_REST * distance;
    }
    return sum;
  }

  private int[] shuffled() {
    int[] order = new int[COUNT];
    for (int i = 0; i < COUNT; i++) {
      int place = random.nextInt(i + 1);
      order[i] = order[place];
      order[place] = i;
    }
    return order;
  }

  Cardinalities scenario(int number) {
    double[] sizes = new double[rows.length];
    Arrays.setAll(sizes, index -> rows[index][number]);
    return new Cardinalities(graph, sizes);
  }

  /** The cost in each scenario, but at least 1, of a plan without products. */
  double[] costs(JoinPlan plan) {
    double[] costs = new double[COUNT];
    addCosts(plan, costs);
    return Arrays.stream(costs).map(cost -> Math.max(cost, 1)).toArray();
  }

  private void addCosts(JoinPlan plan, double[] costs) {
    if (plan instanceof JoinPlan.Join join) {
      addCosts(join.left(), costs);
      addCosts(join.right(), costs);
      double[] own = rowsOf(join.relations());
      Arrays.setAll(costs, i -> costs[i] + own[i]);
    }
  }

  /** The mean of the scenarios, each weighted by 1 / the plan's cost in it. */
  Cardinalities meanFor(JoinPlan plan) {
    double[] inverses = Arrays.stream(costs(plan)).map(cost -> 1 / cost).toArray();
    double total = Arrays.stream(inverses).sum();
    double[] mean = new double[rows.length];
    for (int index = 0; index < mean.length; index++) {
      double[] each = rows[index];
      double sum = 0;
      for (int i = 0; i < COUNT; i++) {
        sum += inverses[i] * each[i];
      }
      mean[index] =
          query.subJoins[index] == null ? each[0] : Math.min(sum / total, Cardinalities.MAX_ROWS);
    }
    return new Cardinalities(graph, mean);
  }
}
