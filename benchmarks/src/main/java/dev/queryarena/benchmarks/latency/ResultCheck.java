package dev.queryarena.benchmarks.latency;

import dev.queryarena.benchmarks.latency.TimedQuery.Obstacle;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.compare.Expectation;
import dev.queryarena.reports.run.Timing;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs each query once before it is timed. The first result under a name is the one that its other
 * variants and the other engines must give, by the grader's own comparison.
 */
final class ResultCheck {
  private final TimedTables tables;
  private final Duration timeout;
  private final Map<String, First> firstByName = new HashMap<>();

  ResultCheck(TimedTables tables, Duration timeout) {
    this.tables = tables;
    this.timeout = timeout;
  }

  /** The query, with its obstacle if it has one. */
  TimedQuery check(TimedQuery query, String engine, ReadableDatabase database) {
    if (query.obstacle() != null) {
      return query;
    }
    Outcome outcome = database.query(query.query(), timeout);
    if (outcome instanceof QueryFailure failure) {
      return query.blockedBy(obstacle(tables.isPrivate() ? failure.onPrivateRows() : failure));
    }
    ResultTable result = (ResultTable) outcome;
    First first = firstByName.get(query.name());
    if (first == null) {
      Expectation expectation =
          Expectation.of(
              tables.schema(), query.query(), result, variant -> database.query(variant, timeout));
      firstByName.put(query.name(), new First(query.label() + " on " + engine, expectation));
      return query;
    }
    return first
        .expectation()
        .mismatch(result)
        .map(mismatch -> "the result is not that of " + first.origin() + ": " + mismatch.reason())
        .map(message -> query.blockedBy(new Obstacle(Timing.Status.DIFFERENT, message)))
        .orElse(query);
  }

  private Obstacle obstacle(QueryFailure failure) {
    return switch (failure.kind()) {
      case TIMEOUT ->
          new Obstacle(Timing.Status.TIMEOUT, "no result within " + timeout.toMillis() + " ms");
      case UNSUPPORTED -> new Obstacle(Timing.Status.UNSUPPORTED, failure.message());
      default -> new Obstacle(Timing.Status.FAILED, failure.message());
    };
  }

  private record First(String origin, Expectation expectation) {}
}
