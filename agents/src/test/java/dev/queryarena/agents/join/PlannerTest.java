package dev.queryarena.agents.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.JoinGrader;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PlannerTest {
  /** Sizes that follow no model, a tenth of them empty. */
  private static JoinQuery arbitraryQuery(String id, JoinGraph graph, SplittableRandom random) {
    return RandomQueries.query(
        id,
        graph,
        set -> random.nextInt(10) == 0 ? 0 : Math.floor(Math.pow(1000, random.nextDouble())));
  }

  private static List<JoinPlan> allPlans(int set, JoinGraph graph, JoinMode mode) {
    if (Integer.bitCount(set) == 1) {
      return List.of(JoinPlan.leaf(JoinGraph.first(set)));
    }
    List<JoinPlan> plans = new ArrayList<>();
    int others = mode.cartesian() || graph.component(set) == set ? set & (set - 1) : 0;
    for (int right = others; right != 0; right = (right - 1) & others) {
      for (JoinPlan one : allPlans(set & ~right, graph, mode)) {
        allPlans(right, graph, mode).forEach(other -> plans.add(one.join(other)));
      }
    }
    plans.removeIf(plan -> !mode.bushy() && !plan.isLeftDeep());
    return plans;
  }

  @Property(tries = 200, seed = "1")
  void dynamicProgrammingFindsTheCheapestOfAllPlans(
      @ForAll @IntRange(min = 2, max = 6) int relations,
      @ForAll @IntRange(max = 8) int extraEdges,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    JoinGraph graph = RandomQueries.graph(relations, extraEdges, random);
    JoinQuery query = arbitraryQuery("1", graph, random);
    for (JoinMode mode : JoinMode.ALL) {
      double cheapest =
          allPlans(graph.all(), graph, mode).stream()
              .mapToDouble(query.sizes()::cost)
              .min()
              .orElseThrow();

      JoinPlan plan = Planner.DP.plan(query.sizes(), mode, 0);

      assertThat(new JoinGrader(mode).grade(query, plan).cost()).isEqualTo(cheapest);
    }
  }

  @Property(tries = 200, seed = "2")
  void ikkbzIsOptimalOnTreesWithIndependentEdges(
      @ForAll @IntRange(min = 2, max = 8) int relations, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    JoinGraph graph = RandomQueries.graph(relations, 0, random);
    double[] factors = random.doubles(graph.all() + 1).toArray();
    Cardinalities sizes =
        Cardinalities.tabulate(
            graph,
            set ->
                IntStream.rangeClosed(1, graph.all())
                    .filter(part -> (part & ~set) == 0 && graph.isConnected(part))
                    .filter(part -> Integer.bitCount(part) <= 2)
                    .mapToDouble(
                        part ->
                            Integer.bitCount(part) == 1
                                ? 10 + 990 * factors[part]
                                : 0.001 + 0.02 * factors[part])
                    .reduce(1, (product, factor) -> product * factor));

    assertThat(sizes.cost(Planner.IKKBZ.plan(sizes, JoinMode.LEFT_DEEP, 0)))
        .isCloseTo(
            sizes.cost(Planner.DP.plan(sizes, JoinMode.LEFT_DEEP, 0)), withinPercentage(1e-7));
  }

  @Property(tries = 25, seed = "3")
  void everyEntrantPlaysLegallyAndRepeatably(
      @ForAll @IntRange(min = 2, max = 7) int relations, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    JoinGraph graph = RandomQueries.graph(relations, 2, random);
    JoinDataset dataset =
        new JoinDataset(
            "d",
            IntStream.range(0, 5).mapToObj(i -> arbitraryQuery("1_" + i, graph, random)).toList());
    JoinQuery query = dataset.query("1_4");
    for (JoinMode mode : JoinMode.ALL) {
      List<JoinAgent> entrants = JoinAgents.entrants(dataset, mode, seed);
      assertThat(entrants).hasSize(13);
      for (JoinAgent entrant : entrants) {
        JoinPlan plan = entrant.plan(query, mode);

        assertThat(new JoinGrader(mode).grade(query, plan).multiple()).isGreaterThanOrEqualTo(1);
        assertThat(JoinAgents.named(entrant.name(), dataset, mode, seed).plan(query, mode))
            .isEqualTo(plan);
      }
    }
  }

  @Test
  void onlyOraclesNoticeTheTrueRowsOfTheQueryThatTheyPlan() {
    SplittableRandom random = new SplittableRandom(1);
    JoinGraph graph = RandomQueries.graph(7, 2, random);
    List<JoinQuery> queries =
        IntStream.range(0, 10)
            .mapToObj(i -> arbitraryQuery((1 + i / 5) + "_" + i, graph, random))
            .toList();
    JoinQuery query = queries.get(9);
    JoinQuery scrambled =
        RandomQueries.query(
            query.id(),
            graph,
            set -> Integer.bitCount(set) == 1 ? query.sizes().of(set) : random.nextInt(1000));
    JoinDataset dataset = new JoinDataset("d", queries);
    JoinDataset changed =
        new JoinDataset(
            "d", queries.stream().map(each -> each.equals(query) ? scrambled : each).toList());

    for (JoinAgent agent : JoinAgents.all(dataset, JoinMode.LEFT_DEEP, 0)) {
      JoinPlan other =
          JoinAgents.named(agent.name(), changed, JoinMode.LEFT_DEEP, 0)
              .plan(scrambled, JoinMode.LEFT_DEEP);

      assertThat(agent.plan(query, JoinMode.LEFT_DEEP).equals(other))
          .as(agent.name())
          .isEqualTo(!agent.sight().oracle());
    }
  }

  @Test
  void randomPlansAreAsLikelyAsUnderRandomActions() {
    SplittableRandom random = new SplittableRandom(4);
    JoinGraph graph = RandomQueries.graph(4, List.of(0b0011, 0b0110, 0b0101, 0b1100));
    JoinQuery query = RandomQueries.query("1", graph, set -> set);
    int draws = 20_000;
    for (JoinMode mode : JoinMode.ALL) {
      JoinGame game = JoinGame.create(List.of(query), mode);
      Multiset<Double> played = HashMultiset.create();
      Multiset<Double> drawn = HashMultiset.create();
      for (int i = 0; i < draws; i++) {
        for (game.reset(); !game.terminated(); ) {
          game.step(game.legalAction(random.nextInt(game.legalCount())));
        }
        played.add(query.sizes().cost(game.plan()));
        drawn.add(query.sizes().cost(Forest.randomPlan(graph, mode, random)));
      }
      assertThat(drawn.elementSet()).isEqualTo(played.elementSet());
      for (double cost : played.elementSet()) {
        assertThat(Math.abs(played.count(cost) - drawn.count(cost))).isLessThan(draws / 50);
      }
    }
  }

  @Test
  void greedyJoinsTwoResultsOnlyWhenPlansMayBeBushy() {
    JoinGraph graph = RandomQueries.graph(4, List.of(0b0011, 0b0110, 0b1100));
    Cardinalities sizes =
        Cardinalities.tabulate(graph, set -> set == 0b0011 ? 1 : set == 0b1100 ? 2 : 50);

    assertThat(Planner.GREEDY.plan(sizes, JoinMode.BUSHY, 0).text(graph))
        .isEqualTo("((t0 join t1) join (t2 join t3))");
    assertThat(Planner.GREEDY.plan(sizes, JoinMode.LEFT_DEEP, 0).text(graph))
        .isEqualTo("(((t0 join t1) join t2) join t3)");
  }
}
