package dev.queryarena.advisor.benchmark;

import dev.queryarena.HarnessFault;
import dev.queryarena.advisor.Action;
import dev.queryarena.advisor.Advice;
import dev.queryarena.advisor.Advisor;
import dev.queryarena.advisor.AdvisorSettings;
import dev.queryarena.advisor.QueryAdvice;
import dev.queryarena.advisor.live.LiveDatabase;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.workload.Workload;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.datasets.tasks.TpchQueries;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.compare.Expectation;
import dev.queryarena.graders.consistency.Check.Status;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Loads TPC-H twice with primary keys only, follows the advice on one copy, and times the two in
 * turns, so that a change in the machine's load falls on both. Queries run with the engine's
 * settings: no JIT and no parallel workers.
 */
public final class TpchTrial {
  private static final int RUNS = 9;
  static final double SLOWER = 1.2;

  /** A query slower than this is too far from the noise to need a second run. */
  private static final double REPEATABLE_MS = 10_000;

  private final Database before;
  private final Database after;
  private final Schema schema;
  private final AdvisorSettings settings;
  private final Duration timeout;

  private TpchTrial(Database before, Database after, Schema schema, AdvisorSettings settings) {
    this.before = before;
    this.after = after;
    this.schema = schema;
    this.settings = settings;
    this.timeout = settings.guards().statementTimeout();
  }

  public static TpchResult run(Engine postgres, double scale, AdvisorSettings settings) {
    settings.progress().accept("Loading TPC-H at scale " + scale);
    Snapshot data = TaskLibrary.builtIn(scale).task("tpch_q01", 0).workload().get();
    Schema schema =
        new Schema(
            data.schema().tables().stream().map(TpchTrial::primaryKeyOnly).toList(), List.of());
    try (Database before = postgres.open(schema);
        Database after = postgres.open(schema)) {
      before.load(data);
      after.load(data);
      return new TpchTrial(before, after, schema, settings).run();
    }
  }

  private static TableDef primaryKeyOnly(TableDef table) {
    return new TableDef(
        table.name(),
        table.columns(),
        table.primaryKey(),
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  private TpchResult run() {
    ConnectionUrl url = after.url().orElseThrow();
    Workload workload =
        new Workload(
            IntStream.rangeClosed(1, TpchQueries.COUNT)
                .mapToObj(n -> new Workload.Entry("Q" + n, TpchQueries.text(n), 1, List.of()))
                .toList());
    try (Advisor advisor = new Advisor(url, settings);
        LiveDatabase live = LiveDatabase.connect(url, settings.guards())) {
      Advice advice = advisor.advise(workload);
      if (!advice.skipped().isEmpty()) {
        throw new HarnessFault("the advisor skipped " + advice.skipped());
      }
      List<String> statements =
          advice.statements().stream().map(Action::ddl).map(Objects::requireNonNull).toList();
      long keyBytes = indexBytes(live);
      for (Action action : advice.statements()) {
        if (action.type() == Action.Type.CREATE_INDEX) {
          live.commitConcurrently(Objects.requireNonNull(action.ddl()));
        } else {
          live.commit(Objects.requireNonNull(action.ddl()));
        }
      }
      return new TpchResult(
          advisor.describeServer(),
          advice.queries().stream().map(this::measure).toList(),
          statements,
          indexBytes(live) - keyBytes,
          advice.advisorTimeMs());
    }
  }

  private static long indexBytes(LiveDatabase live) {
    try (LiveSession session = live.read()) {
      return session
          .lookup(
              """
              SELECT sum(pg_relation_size(oid)) FROM pg_class
              WHERE relkind = 'i' AND relnamespace = current_schema()::regnamespace""",
              row -> row.getLong(1))
          .get(0);
    }
  }

  private TpchResult.Row measure(QueryAdvice advice) {
    settings.progress().accept("Timing " + advice.name() + " with and without the advice");
    Query original = Query.parse(advice.query());
    Query advised = Query.parse(advice.finalQuery());
    List<Double> slow = new ArrayList<>();
    List<Double> fast = new ArrayList<>();
    // The right answer has to come from the copy that no advice has touched, however long it takes.
    Outcome expected = time(before, original, Duration.ofHours(1), slow);
    Outcome actual = time(after, advised, timeout, fast);
    for (int run = 1; run < RUNS; run++) {
      repeat(before, original, slow);
      repeat(after, advised, fast);
    }
    double beforeMs = Collections.min(slow);
    double afterMs = Collections.min(fast);

    return new TpchResult.Row(
        advice.name(),
        beforeMs,
        afterMs,
        beforeMs == (double) timeout.toMillis(),
        !original.equals(advised),
        afterMs > SLOWER * beforeMs && losesMostTurns(fast, slow),
        agreement(original, expected, actual),
        advice.validation() == null
            ? Status.NOT_CHECKED
            : advice.validation().engineConsistency().status());
  }

  private static boolean losesMostTurns(List<Double> times, List<Double> others) {
    int turns = Math.min(times.size(), others.size());
    return IntStream.range(0, turns).filter(i -> times.get(i) > others.get(i)).count()
        > 0.75 * turns;
  }

  private void repeat(Database database, Query query, List<Double> times) {
    if (times.get(0) < Math.min(REPEATABLE_MS, (double) timeout.toMillis())) {
      time(database, query, timeout, times);
    }
  }

  private Outcome time(Database database, Query query, Duration patience, List<Double> times) {
    long start = System.nanoTime();
    Outcome outcome = database.query(query, patience);
    if (outcome instanceof QueryFailure failure && failure.kind() != QueryFailure.Kind.TIMEOUT) {
      throw new HarnessFault("a TPC-H query failed: " + failure.message());
    }
    times.add(Math.min((System.nanoTime() - start) / 1e6, (double) timeout.toMillis()));
    return outcome;
  }

  private Status agreement(Query original, Outcome expected, Outcome actual) {
    if (!(expected instanceof ResultTable right && actual instanceof ResultTable given)) {
      return Status.NOT_CHECKED;
    }
    Expectation expectation =
        Expectation.of(schema, original, right, query -> before.query(query, timeout));
    return expectation.compare(given, null).isEmpty() ? Status.PASSED : Status.FAILED;
  }
}
