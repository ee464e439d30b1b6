package dev.queryarena.benchmarks.latency;

import dev.queryarena.HarnessFault;
import dev.queryarena.agents.join.JoinAgents;
import dev.queryarena.benchmarks.latency.TimedQuery.Obstacle;
import dev.queryarena.commands.Progress;
import dev.queryarena.datasets.join.CardinalityCounter;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.reports.run.Timing;
import dev.queryarena.sql.Query;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Join orders of each query, forced on PostgreSQL and costed on the very rows that it has. */
final class PlanQueries {
  static final String ENGINES_OWN = "engine's own";

  private static final List<String> PLANNERS = List.of("exact", "independence", "random");
  private static final Duration COUNT_TIMEOUT = Duration.ofMinutes(30);

  private final ReadableDatabase database;
  private final CardinalityCounter counter;
  private final List<JoinAttempt> submitted;

  /** The submitted plans are timed beside the built-in planners'. */
  PlanQueries(ReadableDatabase database, List<JoinAttempt> submitted) {
    this.database = database;
    this.counter = new CardinalityCounter(database.connection(), COUNT_TIMEOUT);
    this.submitted = submitted;
  }

  List<TimedQuery> of(Map<String, Query> queriesById, PrintWriter err) {
    // A list of tables in FROM, as in the original queries, stays the engine's to order.
    try (Statement statement = database.connection().createStatement()) {
      statement.execute("SET statement_timeout = 0; SET join_collapse_limit = 1");
    } catch (SQLException e) {
      throw new HarnessFault("PostgreSQL failed: " + e.getMessage(), e);
    }
    List<TimedQuery> timed = new ArrayList<>();
    try (Progress progress = new Progress(err, "Counting cardinalities", queriesById.size())) {
      queriesById.forEach(
          (id, query) -> {
            timed.addAll(
                variants(query, counter.count(Map.of(id, query), (sets, total) -> {}).get(0)));
            progress.step();
          });
    }
    return timed;
  }

  private List<TimedQuery> variants(Query original, JoinQuery counted) {
    ForcedOrder orders = new ForcedOrder(counter.takeApart(original), counted.graph());
    List<TimedQuery> variants = new ArrayList<>();
    Double ownCost = orders.explained(original, database).map(counted.sizes()::cost).orElse(null);
    variants.add(new TimedQuery(counted.id(), ENGINES_OWN, original, ownCost, null));
    plans(counted)
        .forEach(
            (agent, plan) -> {
              Query forced = orders.sql(plan);
              boolean kept =
                  orders
                      .explained(forced, database)
                      .filter(used -> ForcedOrder.sameOrder(used, plan))
                      .isPresent();
              Obstacle obstacle =
                  kept
                      ? null
                      : new Obstacle(
                          Timing.Status.REORDERED,
                          "EXPLAIN does not show " + plan.text(counted.graph()));
              variants.add(
                  new TimedQuery(
                      counted.id(), agent, forced, counted.sizes().cost(plan), obstacle));
            });
    return variants;
  }

  private Map<String, JoinPlan> plans(JoinQuery counted) {
    Map<String, JoinPlan> plans = new LinkedHashMap<>();
    JoinDataset alone = new JoinDataset("job", List.of(counted));
    for (String planner : PLANNERS) {
      plans.put(
          planner,
          JoinAgents.named(planner, alone, JoinMode.BUSHY, 0).plan(counted, JoinMode.BUSHY));
    }
    for (JoinAttempt attempt : submitted) {
      if (attempt.queryId().equals(counted.id())) {
        plans.put(
            attempt.agent() + ", " + attempt.mode(),
            JoinPlan.parse(attempt.plan(), counted.graph()));
      }
    }
    return plans;
  }
}
