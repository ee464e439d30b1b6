package dev.queryarena.server;

import dev.queryarena.InputException;
import dev.queryarena.datasets.pairs.Pair;
import dev.queryarena.datasets.pairs.PairResult;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.QueryGate;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Runs clients' SQL. Work that is likely to take seconds has a slow lane of its own, so that it
 * cannot occupy the workers that everyone else is waiting for.
 */
final class Sandbox {
  record Plan(EngineKind engine, String plan) {}

  /** One client's run of submissions. After a runaway query, its next goes in the slow lane. */
  final class Caller {
    private volatile boolean ranAway;

    CompletableFuture<Grade> grade(
        EngineKind engine, RewriteTask task, String sql, Deadline deadline) {
      return (ranAway ? slowLane : mainLane)
          .submit(
              deadline,
              () -> {
                Grader grader = engines.get(engine).grader();
                long start = System.nanoTime();
                Grade grade = grader.grade(task, sql);
                metrics.graded(engine, grade.verdict(), System.nanoTime() - start);
                ranAway = grade.verdict() == Verdict.TIMEOUT;
                return grade;
              });
    }
  }

  final ServedEngines engines;
  private final WorkQueue mainLane;
  private final WorkQueue slowLane;
  private final Metrics metrics;

  Sandbox(ServedEngines engines, WorkQueue mainLane, WorkQueue slowLane, Metrics metrics) {
    this.engines = engines;
    this.mainLane = mainLane;
    this.slowLane = slowLane;
    this.metrics = metrics;
  }

  Caller newCaller() {
    return new Caller();
  }

  /** A plan's estimates and errors come from the rows, so private ones are not planned on. */
  CompletableFuture<Plan> explain(
      EngineKind engine, RewriteTask task, String sql, Deadline deadline) {
    return mainLane.submit(
        deadline,
        () -> {
          Snapshot data = task.shownData().get();
          Outcome outcome =
              engines.get(engine).engine().explain(data, QueryGate.admit(sql, data.schema()));
          if (outcome instanceof QueryFailure failure) {
            throw new InputException(failure.message());
          }
          return new Plan(
              engine,
              ((ResultTable) outcome)
                  .rows().stream()
                      .map(row -> String.valueOf(row.get(0)))
                      .collect(Collectors.joining("\n")));
        });
  }

  /** Compares {@code left} and {@code right}, with PostgreSQL's semantics if it is served. */
  CompletableFuture<PairResult> check(String ddl, Fields request, Deadline deadline) {
    Pair pair = new Pair("", ddl, request.text("left"), request.text("right"), null);
    EngineKind usual =
        engines.kinds().contains(EngineKind.POSTGRES) ? EngineKind.POSTGRES : EngineKind.H2;
    EngineKind engine = engines.named(request).orElse(usual);
    return slowLane.submit(
        deadline, () -> PastedPairs.check(engines.get(engine).engine(), pair, deadline));
  }
}
