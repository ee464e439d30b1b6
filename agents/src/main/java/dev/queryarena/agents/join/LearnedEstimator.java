package dev.queryarena.agents.join;

import dev.queryarena.env.join.BaseStatistics;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.DynamicProgramming;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Learns cardinalities from training queries. Thread-safe.
 *
 * <p>Even a query's text leaves much open: a filter that keeps 30 titles may keep one that has a
 * sequel, or make the join empty. So this draws {@link Scenarios} from its {@link Experience}.
 *
 * <p>The estimate is a weighted mean of the scenarios. With weights of 1 / cost, the cheapest plan
 * on that mean has an expected log cost no higher than the plan that gave the weights, since the
 * logarithm lies below its tangent. The estimates thus serve planning rather than q-error.
 *
 * <p>Its constants were chosen on the validation splits of JoinGym and JOB.
 */
public final class LearnedEstimator implements Estimator {
  private static final int SCENARIOS_PLANNED = 16;
  private static final int PLANS_REFINED = 4;

  private record Scored<T>(T value, double logCost) {}

  private final Experience experience;

  private LearnedEstimator(List<JoinQuery> training) {
    experience = new Experience(training);
  }

  /** What the training queries do not cover is estimated by independence. */
  public static LearnedEstimator fit(List<JoinQuery> training) {
    return new LearnedEstimator(training);
  }

  @Override
  public Cardinalities estimate(BaseStatistics query) {
    Scenarios scenarios = new Scenarios(experience, experience.describe(query));
    return IntStream.range(0, SCENARIOS_PLANNED)
        .mapToObj(number -> plan(scenarios.scenario(number)))
        .distinct()
        .map(plan -> new Scored<>(plan, logCost(plan, scenarios)))
        .sorted(Comparator.comparingDouble(Scored::logCost))
        .limit(PLANS_REFINED)
        .map(start -> scenarios.meanFor(start.value()))
        .map(mean -> new Scored<>(mean, logCost(plan(mean), scenarios)))
        .min(Comparator.comparingDouble(Scored::logCost))
        .orElseThrow()
        .value();
  }

  private static JoinPlan plan(Cardinalities sizes) {
    return DynamicProgramming.cheapestPlan(sizes, JoinMode.LEFT_DEEP);
  }

  private static double logCost(JoinPlan plan, Scenarios scenarios) {
    return Arrays.stream(scenarios.costs(plan)).map(Math::log).sum();
  }
}
