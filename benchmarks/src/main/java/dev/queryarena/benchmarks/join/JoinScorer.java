package dev.queryarena.benchmarks.join;

import dev.queryarena.agents.join.JoinAgent;
import dev.queryarena.agents.join.JoinAgents;
import dev.queryarena.agents.join.Sight;
import dev.queryarena.datasets.join.CardinalityAnomalies;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.datasets.join.JoinGymImport;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.JoinGrader;
import dev.queryarena.graders.join.JoinScore;
import dev.queryarena.reports.run.JoinAttempt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Scores plans for one dataset in one mode, finding each query's optimum once. Thread-safe. */
public final class JoinScorer {
  private final JoinDataset dataset;
  private final JoinGrader grader;
  private final Map<JoinQuery, CardinalityAnomalies> anomalies = new ConcurrentHashMap<>();

  public JoinScorer(JoinDataset dataset, JoinMode mode) {
    this.dataset = dataset;
    grader = new JoinGrader(mode);
  }

  /**
   * JOB and JoinGym if they are at hand, or else the built-in set.
   *
   * @param importFrom an archive or folder to import them from first
   */
  public static List<JoinDataset> datasets(@Nullable String importFrom) {
    if (importFrom != null) {
      return JoinGymImport.run(importFrom);
    }
    return JoinDatasets.fetched()
        ? JoinDatasets.loadFetched()
        : List.of(JoinDatasets.load(JoinDatasets.SHOP));
  }

  /** Plays a query with every built-in entrant, in every mode. Thread-safe. */
  public static Function<JoinQuery, List<JoinAttempt>> everyone(JoinDataset dataset, long seed) {
    Function<JoinMode, List<JoinAgent>> entrantsOf = JoinAgents.entrants(dataset, seed);
    List<Function<JoinQuery, JoinAttempt>> players = new ArrayList<>();
    for (JoinMode mode : JoinMode.ALL) {
      JoinScorer contest = new JoinScorer(dataset, mode);
      entrantsOf.apply(mode).forEach(agent -> players.add(query -> contest.play(agent, query)));
    }
    return query -> players.stream().map(player -> player.apply(query)).toList();
  }

  public JoinAttempt play(JoinAgent agent, JoinQuery query) {
    return score(agent.name(), agent.sight(), query, agent.plan(query, grader.mode()));
  }

  /**
   * Scores a plan that was made elsewhere.
   *
   * @throws dev.queryarena.InputException if the mode does not allow it
   */
  public JoinAttempt score(String agent, Sight sight, JoinQuery query, JoinPlan plan) {
    JoinScore score = grader.grade(query, plan);
    CardinalityAnomalies found = anomalies.computeIfAbsent(query, CardinalityAnomalies::of);
    return new JoinAttempt(
        agent,
        sight.description(),
        sight.oracle(),
        dataset.name(),
        query.id(),
        dataset.template(query),
        dataset.split(query).label(),
        grader.mode().bushy(),
        grader.mode().cartesian(),
        score.cost(),
        score.optimum(),
        score.multiple(),
        score.upstreamMultiple(),
        plan.text(query.graph()),
        grader.optimalPlan(query).text(query.graph()),
        found.suspect(),
        found.empty());
  }
}
