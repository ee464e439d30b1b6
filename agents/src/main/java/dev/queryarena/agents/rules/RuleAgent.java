package dev.queryarena.agents.rules;

import dev.queryarena.agents.play.Player;
import dev.queryarena.agents.rules.edit.Edits;
import dev.queryarena.datasets.tasks.AdHocTasks;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.RewriteAction;
import dev.queryarena.env.rewrite.RewriteEnvironment;
import dev.queryarena.env.rewrite.RewriteObservation;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.CounterexampleSearch;
import dev.queryarena.io.Json;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Plays the rewrite game with {@link RuleRewriter}. It reads only the schema and the slow query,
 * ranks the candidates on rows that it generates itself, and submits the cheapest that passes its
 * own check. Thread-safe. It does not close the engine.
 */
public final class RuleAgent implements Player {
  public static final String NAME = "rules";

  private static final long WORK_LIMIT = 20_000_000;

  /** The made-up rows are not the real ones, so a gamble has to show a clear gain on them. */
  private static final double COST_OF_A_CHOICE = 1.05;

  /** A cleanup cannot hurt, so it wins a tie. */
  private static final double COST_OF_A_CLEANUP = 0.99;

  private static final double WORK_PER_PENALTY = 4;

  private record Trial(Rewrite rewrite, Query query, double cost) {}

  private final Engine engine;

  public RuleAgent(Engine engine) {
    this.engine = engine;
  }

  @Override
  public Answer play(RewriteEnvironment game) {
    Rewrite rewrite = rewrite(game.observe());
    Grade grade = game.step(new RewriteAction(rewrite.sql())).reward().grade();
    return new Answer(
        rewrite.sql(),
        grade,
        List.of(),
        Json.MAPPER.createArrayNode(),
        0,
        0,
        false,
        rewrite.rules());
  }

  /** The best rewrite that it can vouch for, or else the slow query as it is. */
  public Rewrite rewrite(RewriteObservation task) {
    Snapshot rows = AdHocTasks.of(NAME, task.schemaDdl(), task.slowQuery()).workload().get();
    List<Rewrite> rewrites = RuleRewriter.explore(Query.parse(task.slowQuery()), rows.schema());
    return choose(task.slowQuery(), rewrites, rows);
  }

  Rewrite choose(String slowQuery, List<Rewrite> rewrites, Snapshot rows) {
    Query slow = Query.parse(slowQuery);
    Rewrite unchanged = new Rewrite(slowQuery, List.of());
    return rank(Edits.concat(List.of(unchanged), rewrites), rows).stream()
        .filter(trial -> trial.query().equals(slow) || agrees(slow, trial.query(), rows.schema()))
        .map(Trial::rewrite)
        .findFirst()
        .orElse(unchanged);
  }

  /** The candidates that the engine can run, the cheapest first. */
  private List<Trial> rank(List<Rewrite> candidates, Snapshot rows) {
    List<Trial> trials = new ArrayList<>();
    for (Rewrite candidate : candidates) {
      Query query = Query.parse(candidate.sql());
      Measurement run = engine.measure(rows, query, WORK_LIMIT);
      if (run.outcome() instanceof ResultTable) {
        trials.add(
            new Trial(
                candidate,
                query,
                (run.work() + 1) * handicap(candidate) * flaws(query, rows.schema())));
      }
    }
    trials.sort(Comparator.comparingDouble(Trial::cost));
    return trials;
  }

  private static double handicap(Rewrite rewrite) {
    return rewrite.rules().stream()
        .mapToDouble(
            rule -> RuleRewriter.rule(rule).isChoice() ? COST_OF_A_CHOICE : COST_OF_A_CLEANUP)
        .reduce(1, (product, factor) -> product * factor);
  }

  /** The published anti-patterns and style rules, each worth some extra work to avoid. */
  private static double flaws(Query query, Schema schema) {
    double penalty =
        RewriteGrader.findings(query, schema).stream().mapToDouble(Grade.Finding::penalty).sum();
    return 1 + WORK_PER_PENALTY * penalty;
  }

  private boolean agrees(Query slow, Query candidate, Schema schema) {
    return new CounterexampleSearch(engine).check(schema, slow, candidate)
            instanceof CheckResult.NoDifference evidence
        && !evidence.alwaysEmpty();
  }
}
