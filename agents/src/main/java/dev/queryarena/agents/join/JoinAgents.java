package dev.queryarena.agents.join;

import com.google.common.collect.Maps;
import dev.queryarena.InputException;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.env.join.JoinQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The built-in entrants of the join-order game. */
public final class JoinAgents {
  private record Entrant(
      String name, Sight sight, BiFunction<JoinQuery, JoinMode, JoinPlan> planner)
      implements JoinAgent {
    @Override
    public JoinPlan plan(JoinQuery query, JoinMode mode) {
      return planner.apply(query, mode);
    }
  }

  private JoinAgents() {}

  /**
   * All that can play every query of the dataset in the mode: random play, each planner on each
   * estimate, and the enumerators whose plans the dataset stores.
   */
  public static List<JoinAgent> entrants(JoinDataset dataset, JoinMode mode, long seed) {
    return entrants(dataset, seed).apply(mode);
  }

  /** The entrants of each mode. They share their estimates, which are dear and fit any mode. */
  public static Function<JoinMode, List<JoinAgent>> entrants(JoinDataset dataset, long seed) {
    Map<Estimate, Function<JoinQuery, Cardinalities>> sources =
        Maps.toMap(List.of(Estimate.values()), estimate -> estimate.on(dataset));
    return mode -> entrants(dataset, mode, seed, sources);
  }

  private static List<JoinAgent> entrants(
      JoinDataset dataset,
      JoinMode mode,
      long seed,
      Map<Estimate, Function<JoinQuery, Cardinalities>> sources) {
    List<JoinAgent> entrants = new ArrayList<>();
    entrants.add(
        new Entrant(
            "random",
            Sight.GRAPH,
            (query, played) ->
                Forest.randomPlan(query.graph(), played, new SplittableRandom(seed(seed, query)))));
    sources.forEach(
        (estimate, source) -> {
          for (Planner planner : Planner.values()) {
            entrants.add(
                planning(name(planner, estimate), estimate.sight(), planner, source, seed));
          }
        });
    for (String enumerator : dataset.queries().get(0).stored().plans().keySet()) {
      if (dataset.queries().stream().allMatch(query -> storesPlan(query, enumerator, mode))) {
        entrants.add(
            new Entrant(
                "stored-" + enumerator,
                Sight.UNDISCLOSED,
                (query, played) -> storedPlan(query, enumerator)));
      }
    }
    return entrants;
  }

  /** The entrants, and one that is too slow for every contest, as it trains for each template. */
  public static List<JoinAgent> all(JoinDataset dataset, JoinMode mode, long seed) {
    List<JoinAgent> all = new ArrayList<>(entrants(dataset, mode, seed));
    all.add(
        planning(
            "learned-unseen",
            Estimate.LEARNED.sight(),
            Planner.DP,
            Estimate.fromOtherTemplates(dataset),
            seed));
    return all;
  }

  /** The entrant of this name. */
  public static JoinAgent named(String name, JoinDataset dataset, JoinMode mode, long seed) {
    List<JoinAgent> entrants = all(dataset, mode, seed);
    return entrants.stream()
        .filter(entrant -> entrant.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    "no agent named '%s' plays %s in %s mode; these do: %s"
                        .formatted(
                            name,
                            dataset.name(),
                            mode.label(),
                            String.join(", ", entrants.stream().map(JoinAgent::name).toList()))));
  }

  /** A planner over cardinalities from anywhere, such as a user's own estimates. */
  public static JoinAgent planning(
      String name,
      Sight sight,
      Planner planner,
      Function<JoinQuery, Cardinalities> source,
      long seed) {
    return new Entrant(
        name, sight, (query, mode) -> planner.plan(source.apply(query), mode, seed(seed, query)));
  }

  private static String name(Planner planner, Estimate estimate) {
    if (estimate == Estimate.TRUE) {
      return planner == Planner.DP ? "exact" : planner.label();
    }
    return planner == Planner.DP ? estimate.label() : planner.label() + "-" + estimate.label();
  }

  /** Each query gets its own stream, so that its plan is the same in any split. */
  private static long seed(long seed, JoinQuery query) {
    return new SplittableRandom(seed).nextLong() + query.id().hashCode();
  }

  private static boolean storesPlan(JoinQuery query, String enumerator, JoinMode mode) {
    return query.stored().plans().containsKey(enumerator)
        && (mode.bushy() || storedPlan(query, enumerator).isLeftDeep());
  }

  private static JoinPlan storedPlan(JoinQuery query, String enumerator) {
    String text = Objects.requireNonNull(query.stored().plans().get(enumerator));
    return JoinPlan.parse(text, query.graph());
  }
}
