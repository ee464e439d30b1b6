package dev.queryarena.agents.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.env.join.BaseStatistics;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EstimatorTest {
  private static final JoinGraph CHAIN = RandomQueries.graph(3, List.of(0b011, 0b110));

  /** Only t0 is filtered, and the rows that it keeps are referred to five times as often. */
  private static JoinQuery correlated(int instance, double lift) {
    double kept = 10 + 7 * (instance % 11);
    return RandomQueries.query(
        "1_" + instance,
        CHAIN,
        set -> (set & 1) == 0 ? RandomQueries.TABLE_ROWS : set == 1 ? kept : lift * kept);
  }

  @Test
  void independenceKeepsTheFilteredShareOfAForeignKeyJoin() {
    Cardinalities estimate = new IndependenceEstimator().estimate(correlated(0, 5).statistics());

    assertThat(estimate.of(0b011)).isEqualTo(10);
    assertThat(estimate.of(0b110)).isEqualTo(1000);
    assertThat(estimate.of(0b111)).isEqualTo(10);
  }

  @Test
  void independenceCountsARepeatedEqualityOnce() {
    JoinGraph repeated = RandomQueries.graph(2, List.of(0b11, 0b11));
    JoinQuery query = RandomQueries.query("1", repeated, set -> 1000);

    assertThat(new IndependenceEstimator().estimate(query.statistics()).of(0b11)).isEqualTo(1000);
  }

  @Test
  void trainingTeachesACorrelation() {
    Estimator learned =
        LearnedEstimator.fit(IntStream.range(0, 10).mapToObj(i -> correlated(i, 5)).toList());
    JoinQuery unseen = correlated(10, 5);

    assertThat(learned.estimate(unseen.statistics()).of(0b111))
        .isCloseTo(unseen.sizes().of(0b111), withinPercentage(2));
  }

  /** Every filter keeps two of t0's values, but only the rows with 'a' are ever referred to. */
  private static JoinQuery listing(char one, char other) {
    return RandomQueries.query(
        "1_" + one + other,
        "SELECT * FROM t0, t1, t2 WHERE t0.c7 IN ('%s', '%s')".formatted(one, other),
        CHAIN,
        set -> (set & 1) == 0 ? RandomQueries.TABLE_ROWS : set == 1 ? 200 : one == 'a' ? 900 : 0);
  }

  @Test
  void theTextTellsApartFiltersOfEqualSelectivity() {
    List<JoinQuery> training = new ArrayList<>();
    for (char one = 'a'; one < 'j'; one++) {
      for (char other = (char) (one + 2); other <= 'j'; other++) {
        training.add(listing(one, other));
      }
    }
    Estimator learned = LearnedEstimator.fit(training);

    assertThat(learned.estimate(listing('a', 'b').statistics()).of(0b011))
        .isCloseTo(900, withinPercentage(20));
    assertThat(learned.estimate(listing('c', 'd').statistics()).of(0b011)).isLessThan(1);
  }

  @Test
  void aSubJoinTeachesAShapeThatTrainingLacks() {
    JoinGraph longer = RandomQueries.graph(4, List.of(0b0011, 0b0110, 0b1100));
    // Each two-way join is as independence says. Only three tables together show the correlation.
    IntToDoubleFunction rows =
        set -> (set & 0b101) == 0b101 ? 90 : (set & 0b101) == 0 ? 1000 : set % 2 == 1 ? 200 : 100;
    Estimator learned = LearnedEstimator.fit(List.of(RandomQueries.query("1", CHAIN, rows)));
    BaseStatistics unseen = RandomQueries.query("2", longer, rows).statistics();

    assertThat(new IndependenceEstimator().estimate(unseen).of(0b1111)).isEqualTo(20);
    assertThat(learned.estimate(unseen).of(0b1111)).isCloseTo(90, withinPercentage(2));
  }

  @Test
  void anUnseenTemplateLearnsOnlyFromTheOthers() {
    List<JoinQuery> queries = new ArrayList<>();
    IntStream.range(0, 10).forEach(i -> queries.add(correlated(i, 5)));
    JoinQuery asked = queries.get(9);
    queries.add(RandomQueries.query("2_0", CHAIN, correlated(9, 2).sizes()::of));
    queries.add(RandomQueries.query("2_1", CHAIN, correlated(9, 7).sizes()::of));

    assertThat(Estimate.fromOtherTemplates(new JoinDataset("d", queries)).apply(asked).of(0b111))
        .isCloseTo(2 * asked.sizes().of(1), withinPercentage(2));
  }

  @Test
  void withoutTrainingItIsIndependence() {
    assertThat(LearnedEstimator.fit(List.of()).estimate(correlated(10, 5).statistics()).of(0b111))
        .isCloseTo(80, withinPercentage(1));
  }

  @Test
  void heldOutCardinalitiesDoNotReachTheLearnedEstimate() {
    assertThat(estimateOfLastQuery(12)).isEqualTo(estimateOfLastQuery(5));
  }

  private static double estimateOfLastQuery(double heldOutLift) {
    List<JoinQuery> queries = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      queries.add(correlated(i, i < 6 ? 5 : heldOutLift));
    }
    return Estimate.LEARNED.on(new JoinDataset("d", queries)).apply(queries.get(9)).of(0b111);
  }
}
