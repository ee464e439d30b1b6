package dev.queryarena.benchmarks.latency;

import com.google.common.base.Stopwatch;
import dev.queryarena.benchmarks.latency.TimedTask.Reading;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.graders.compare.Expectation;
import dev.queryarena.graders.compare.Mismatch;
import dev.queryarena.reports.run.Latency.Status;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An original and its rewrites on the timed data. Each distinct text runs once, which shows whether
 * it may be timed and about how long it takes.
 */
final class Contest {
  /** A text to time. Its forks add their samples to the reading. */
  record Runner(String sql, double roughMs, Reading reading) {}

  private final TimedTables tables;
  private final ReadableDatabase database;
  private final Duration timeout;
  private final Query original;
  private final Map<String, Reading> byText = new HashMap<>();
  private final List<Runner> runners = new ArrayList<>();
  private final Reading first;
  private @Nullable Expectation expectation;

  Contest(TimedTables tables, ReadableDatabase database, Duration timeout, String slowQuery) {
    this.tables = tables;
    this.database = database;
    this.timeout = timeout;
    this.original = QueryGate.admit(slowQuery, tables.schema());
    this.first = run(original, true);
    byText.put(database.text(original), Reading.of(Status.UNCHANGED, first.plan(), null));
  }

  Reading original() {
    return first;
  }

  Reading enter(String rewrite) {
    Query query = QueryGate.admit(rewrite, tables.schema());
    return byText.computeIfAbsent(database.text(query), text -> run(query, false));
  }

  /** Ends the checks, and lets go of the results. */
  List<Runner> finish() {
    expectation = null;
    return runners;
  }

  private Reading run(Query query, boolean isOriginal) {
    Stopwatch clock = Stopwatch.createStarted();
    Outcome outcome = database.query(query, timeout);
    double roughMs = clock.elapsed().toNanos() / 1e6;
    if (outcome instanceof QueryFailure failure) {
      return failed(query, failure, isOriginal);
    }
    ResultTable result = (ResultTable) outcome;
    if (isOriginal) {
      expectation =
          Expectation.of(
              tables.schema(), query, result, variant -> database.query(variant, timeout));
    } else if (expectation != null) {
      Optional<Mismatch> mismatch = expectation.compare(result, query).filter(Mismatch::certain);
      if (mismatch.isPresent() && originalRepeats()) {
        return Reading.of(
            Status.DIFFERENT,
            plan(query),
            "The results differ on the timed data. " + mismatch.get().reason());
      }
    }
    Reading reading = Reading.of(Status.TIMED, plan(query), null);
    runners.add(new Runner(database.text(query), roughMs, reading));
    return reading;
  }

  /** A clock or another user's writes can change a result, which is no fault of a rewrite. */
  private boolean originalRepeats() {
    return expectation != null
        && database.query(original, timeout) instanceof ResultTable again
        && expectation.mismatch(again).isEmpty();
  }

  private Reading failed(Query query, QueryFailure failure, boolean isOriginal) {
    if (failure.equals(QueryFailure.outOfTime())) {
      return Reading.of(
          Status.TIMEOUT, plan(query), "no result within " + timeout.toMillis() + " ms");
    }
    // A query that the server cannot even plan has seen no row, so its error can quote none.
    String plan = plan(query);
    boolean unplanned =
        plan == null
            && database.url().isPresent()
            && failure.kind() != QueryFailure.Kind.RUNTIME_ERROR;
    boolean mayQuoteRows = tables.isPrivate() && !unplanned;
    String cause = (mayQuoteRows ? failure.onPrivateRows() : failure).message();
    boolean wrong =
        !isOriginal
            && failure.kind() == QueryFailure.Kind.RUNTIME_ERROR
            && !failure.isOverflow()
            && originalRepeats();
    return wrong
        ? Reading.of(
            Status.DIFFERENT,
            plan,
            "It fails on the timed data, and the original does not: " + cause)
        : Reading.of(Status.FAILED, plan, cause);
  }

  /** PostgreSQL's plans hold no value of a row. H2 makes no such promise. */
  private @Nullable String plan(Query query) {
    if (tables.isPrivate() && database.url().isEmpty()) {
      return null;
    }
    try {
      return String.join(
          "\n", Jdbc.texts(database.connection(), "EXPLAIN " + database.text(query)));
    } catch (SQLException noPlan) {
      return null;
    }
  }
}
