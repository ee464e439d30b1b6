package dev.queryarena.engine.postgres;

import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.support.SessionPool;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Limits;
import dev.queryarena.sql.Query;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One thread's way to PostgreSQL: an owner that loads rows, and a reader that runs queries. */
final class PostgresSession implements SessionPool.Session {
  private final PostgresLoader loader;
  private final PostgresReader reader;

  PostgresSession(PostgresScratch scratch) {
    loader = new PostgresLoader(scratch);
    reader = new PostgresReader(scratch);
  }

  List<List<Outcome>> run(List<Snapshot> snapshots, List<Query> queries, boolean constrained) {
    Map<Query, Outcome> lasting = new HashMap<>();
    Duration allowance =
        Limits.SMALL_DATABASE_TIME
            .multipliedBy(2)
            .plusMillis(20L * snapshots.size() * queries.size());
    long deadline = System.nanoTime() + allowance.toNanos();
    List<List<Outcome>> bySnapshot = new ArrayList<>();
    for (Snapshot snapshot : snapshots) {
      List<Query> live = queries.stream().filter(query -> !lasting.containsKey(query)).toList();
      // A query that is slow on every database must not get the full time on each of them.
      Duration timeout =
          System.nanoTime() < deadline ? Limits.SMALL_DATABASE_TIME : Duration.ofMillis(250);
      List<Outcome> fresh =
          live.isEmpty() ? List.of() : guard(() -> runOn(snapshot, live, constrained, timeout));
      List<Outcome> outcomes = new ArrayList<>();
      int next = 0;
      for (Query query : queries) {
        outcomes.add(lasting.containsKey(query) ? lasting.get(query) : fresh.get(next++));
      }
      for (int i = 0; i < live.size(); i++) {
        if (fresh.get(i) instanceof QueryFailure failure && failure.isLasting()) {
          lasting.put(live.get(i), failure);
        }
      }
      bySnapshot.add(outcomes);
    }
    return bySnapshot;
  }

  private List<Outcome> runOn(
      Snapshot snapshot, List<Query> queries, boolean constrained, Duration timeout)
      throws SQLException {
    try {
      reader.use(loader.loadSmall(snapshot, constrained), timeout, true);
    } catch (PostgresLoader.BadData e) {
      return Collections.nCopies(queries.size(), e.failure());
    }
    return reader.run(queries.stream().map(Query::unqualifiedText).toList());
  }

  Measurement measure(Snapshot workload, Query query, long workLimit) {
    String sql = query.unqualifiedText();
    Outcome plan = onWorkload(workload, PlanWork.EXPLAIN + sql, Limits.timeFor(workLimit));
    if (!(plan instanceof ResultTable json)) {
      return new Measurement(plan, 0);
    }
    long work = PlanWork.of(String.valueOf(json.rows().get(0).get(0)));
    if (work > workLimit) {
      return new Measurement(QueryFailure.tooMuchWork(), work);
    }
    return new Measurement(onWorkload(workload, sql, Limits.timeFor(workLimit)), work);
  }

  Outcome explain(Snapshot workload, Query query) {
    return onWorkload(workload, "EXPLAIN " + query.unqualifiedText(), Limits.SMALL_DATABASE_TIME);
  }

  private Outcome onWorkload(Snapshot workload, String sql, Duration timeout) {
    return guard(
        () -> {
          try {
            reader.use(loader.loadWorkload(workload), timeout, false);
          } catch (PostgresLoader.BadData e) {
            return e.failure();
          }
          return reader.run(List.of(sql)).get(0);
        });
  }

  private interface Action<T> {
    T run() throws SQLException;
  }

  /** After a fault, the next call starts from new connections. */
  private <T> T guard(Action<T> action) {
    try {
      return action.run();
    } catch (SQLException e) {
      close();
      throw PostgresFailures.fault(e);
    }
  }

  @Override
  public void close() {
    reader.disconnect();
    loader.disconnect();
  }
}
