package dev.queryarena.engine.postgres;

import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.support.SessionPool;
import dev.queryarena.schema.Snapshot;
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
  /** Without statistics, the planner would join more rows than this in nested loops. */
  private static final long UNANALYSED_ROWS = 1_000;

  private final PostgresLoader loader;
  private final PostgresReader reader;
  private volatile boolean closed;

  PostgresSession(PostgresScratch scratch) {
    loader = new PostgresLoader(scratch);
    reader = new PostgresReader(scratch);
  }

  List<List<Outcome>> run(List<Snapshot> snapshots, List<Query> queries, boolean constrained) {
    Map<Query, Outcome> lasting = new HashMap<>();
    Allowance allowance =
        Allowance.forQueries(
            Limits.SMALL_DATABASE_TIME,
            (long) snapshots.size() * queries.size(),
            snapshots.stream().mapToLong(Snapshot::rowCount).max().orElse(0));
    List<List<Outcome>> bySnapshot = new ArrayList<>();
    for (Snapshot snapshot : snapshots) {
      List<Query> live = queries.stream().filter(query -> !lasting.containsKey(query)).toList();
      List<Outcome> fresh =
          live.isEmpty() ? List.of() : guard(() -> runOn(snapshot, live, constrained, allowance));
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
      Snapshot snapshot, List<Query> queries, boolean constrained, Allowance allowance)
      throws SQLException {
    List<String> texts =
        queries.stream().map(query -> query.engineText(snapshot.schema())).toList();
    try {
      return constrained && snapshot.rowCount() > UNANALYSED_ROWS
          ? reader.run(loader.loadChecked(snapshot), texts, false, allowance)
          : reader.run(loader.loadSmall(snapshot, constrained), texts, true, allowance);
    } catch (PostgresLoader.BadData e) {
      return Collections.nCopies(queries.size(), e.failure());
    }
  }

  Measurement measure(Snapshot workload, Query query, long workLimit) {
    String sql = query.engineText(workload.schema());
    Allowance allowance = Allowance.forQueries(Limits.timeFor(workLimit), 2, workload.rowCount());
    return guard(
        () -> {
          try {
            return reader.measure(loader.loadWorkload(workload, query), sql, workLimit, allowance);
          } catch (PostgresLoader.BadData e) {
            return new Measurement(e.failure(), 0);
          }
        });
  }

  Measurement analyze(Snapshot workload, Query query, long workLimit) {
    Outcome plan = explain(PlanWork.EXPLAIN, workload, query, Limits.timeFor(workLimit));
    if (!(plan instanceof ResultTable table)) {
      return new Measurement(plan, 0);
    }
    String json = String.valueOf(table.rows().get(0).get(0));
    long work = PlanWork.of(json);
    return new Measurement(
        work > workLimit ? QueryFailure.tooMuchWork() : ActualPlan.of(json), work);
  }

  Outcome explain(Snapshot workload, Query query) {
    return explain("EXPLAIN ", workload, query, Limits.SMALL_DATABASE_TIME);
  }

  private Outcome explain(String command, Snapshot workload, Query query, Duration timeout) {
    List<String> sql = List.of(command + query.engineText(workload.schema()));
    Allowance allowance = Allowance.forQueries(timeout, 1, workload.rowCount());
    return guard(
        () -> {
          try {
            return reader.run(loader.loadWorkload(workload, query), sql, false, allowance).get(0);
          } catch (PostgresLoader.BadData e) {
            return e.failure();
          }
        });
  }

  private interface Action<T> {
    T run() throws SQLException;
  }

  /** Servers and poolers drop connections, so a fault gets one more try from new ones. */
  private <T> T guard(Action<T> action) {
    for (boolean mayRetry = true; ; mayRetry = false) {
      try {
        return action.run();
      } catch (SQLException e) {
        reader.disconnect();
        loader.disconnect();
        loader.forget();
        if (!mayRetry || closed) {
          throw PostgresFailures.fault(e);
        }
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    reader.disconnect();
    loader.disconnect();
  }
}
