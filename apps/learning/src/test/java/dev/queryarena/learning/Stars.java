package dev.queryarena.learning;

import dev.queryarena.commands.train.Algorithm;
import dev.queryarena.commands.train.Trainer.Recipe;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.env.join.JoinSchema;
import dev.queryarena.env.join.JoinShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A tiny problem: a fact table with three dimensions, of which a different one is sharply filtered
 * in each query. No fixed order is good, so a policy has to read its inputs.
 */
final class Stars {
  private static final List<String> TABLES = List.of("fact", "a", "b", "c");
  private static final double[] TABLE_ROWS = {1e7, 1e4, 1e4, 1e4};
  private static final JoinGraph GRAPH =
      new JoinGraph(
          JoinSchema.parse("fact(a, b, c)\na(id)\nb(id)\nc(id)"),
          new JoinShape(
              TABLES.stream().map(name -> new JoinShape.Relation(name, name, name)).toList(),
              dimensions().mapToObj(dimension -> 1 | (1 << dimension)).toList(),
              dimensions().mapToObj(Stars::foreignKey).toList()));

  static final JoinDataset DATASET = dataset(/* surprise= */ 1);

  /** The same to look at, but the filtered dimension is the worst to join first. */
  static final JoinDataset MISLEADING = dataset(/* surprise= */ 1e6);

  private Stars() {}

  /** The default preset, scaled down to this problem. */
  static Recipe recipe(Algorithm algorithm, Map<String, String> changes) {
    Map<String, String> all = new HashMap<>();
    all.putAll(Map.of("steps", "6144", "evaluate_every", "2048"));
    all.putAll(Map.of("critic_layers", "32", "batch_size", "128", "learning_rate", "0.02"));
    if (algorithm != Algorithm.SEARCH) {
      all.put("games", "32");
    }
    if (algorithm != Algorithm.DQN && algorithm != Algorithm.SEARCH) {
      all.put("actor_layers", "32");
    }
    if (replays(algorithm)) {
      all.putAll(Map.of("random_steps", "512", "learning_starts", "512", "replay_size", "3000"));
      all.putAll(Map.of("update_every", "32", "target_every", "128"));
    }
    if (algorithm == Algorithm.SAC || algorithm == Algorithm.TD3) {
      all.put("actor_learning_rate", "0.01");
    }
    all.putAll(changes);
    return new Recipe(algorithm, "tuned", all);
  }

  static boolean replays(Algorithm algorithm) {
    return algorithm != Algorithm.PPO && algorithm != Algorithm.SEARCH;
  }

  private static IntStream dimensions() {
    return IntStream.range(1, TABLES.size());
  }

  private static JoinShape.Condition foreignKey(int dimension) {
    return new JoinShape.Condition(
        new JoinShape.Column(0, TABLES.get(dimension)), new JoinShape.Column(dimension, "id"));
  }

  private static JoinDataset dataset(double surprise) {
    return new JoinDataset(
        "stars", IntStream.range(0, 100).mapToObj(i -> query(i, surprise)).toList());
  }

  /** The join with the filtered dimension has this many times the rows that one would expect. */
  private static JoinQuery query(int instance, double surprise) {
    int filtered = 1 + instance % 3;
    double[] kept = new SplittableRandom(instance).doubles(TABLES.size(), 0.7, 1).toArray();
    kept[filtered] /= 1000;
    int filteredJoin = 1 | (1 << filtered);
    Cardinalities sizes =
        Cardinalities.tabulate(
            GRAPH,
            set -> {
              double rows = TABLE_ROWS[JoinGraph.first(set)];
              for (int rest = set; rest != 0; rest &= rest - 1) {
                rows *= kept[JoinGraph.first(rest)];
              }
              return Math.rint(set == filteredJoin ? rows * surprise : rows);
            });
    JoinQuery.Stored stored = new JoinQuery.Stored(2e4, OptionalDouble.empty(), Map.of());
    return new JoinQuery("1_" + instance, "", sizes, TABLE_ROWS, stored);
  }
}
