package dev.queryarena.engine.h2;

import dev.queryarena.engine.AtExit;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineInfo;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.h2.H2Message.Mode;
import dev.queryarena.engine.support.SessionPool;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.h2.engine.Constants;

/**
 * H2 behind a pool of child processes. Inside one JVM, H2 cannot be stopped in a regular expression
 * and loses its databases when a query fills the heap; a child is simply replaced.
 */
final class H2Engine implements Engine {
  private final SessionPool<H2Session> sessions = new SessionPool<>(H2Session::new);
  private final Runnable cancelCloseAtExit = AtExit.register(sessions::close);

  H2Engine() {
    // The first child boots while the caller is still reading its input.
    sessions.use(session -> session);
  }

  @Override
  public EngineKind kind() {
    return EngineKind.H2;
  }

  @Override
  public EngineInfo info() {
    return new EngineInfo(
        kind(), Constants.VERSION, Map.of("storage", "in memory", "options", H2Database.OPTIONS));
  }

  @Override
  public Optional<ConnectionUrl> url() {
    return Optional.empty();
  }

  @Override
  public List<List<Outcome>> run(List<Snapshot> snapshots, List<Query> queries) {
    if (snapshots.isEmpty()) {
      return List.of();
    }
    List<List<Measurement>> byQuery = ask(Mode.RUN, snapshots, queries, Limits.SMALL_DATABASE_WORK);
    List<List<Outcome>> bySnapshot = new ArrayList<>(snapshots.size());
    for (int i = 0; i < snapshots.size(); i++) {
      List<Outcome> outcomes = new ArrayList<>(queries.size());
      for (List<Measurement> measurements : byQuery) {
        outcomes.add(measurements.get(i).outcome());
      }
      bySnapshot.add(outcomes);
    }
    return bySnapshot;
  }

  @Override
  public List<Outcome> replay(Snapshot snapshot, List<Query> queries) {
    long workLimit = Limits.SMALL_DATABASE_WORK + 1000 * snapshot.rowCount();
    return ask(Mode.REPLAY, List.of(snapshot), queries, workLimit).stream()
        .map(measurements -> measurements.get(0).outcome())
        .toList();
  }

  @Override
  public Measurement measure(Snapshot workload, Query query, long workLimit) {
    return ask(Mode.MEASURE, List.of(workload), List.of(query), workLimit).get(0).get(0);
  }

  @Override
  public Outcome explain(Snapshot workload, Query query) {
    return ask(Mode.EXPLAIN, List.of(workload), List.of(query), Limits.SMALL_DATABASE_WORK)
        .get(0)
        .get(0)
        .outcome();
  }

  private List<List<Measurement>> ask(
      Mode mode, List<Snapshot> snapshots, List<Query> queries, long workLimit) {
    return sessions.use(session -> session.ask(mode, snapshots, queries, workLimit));
  }

  @Override
  public Database open(Schema schema) {
    return new H2Database(schema);
  }

  @Override
  public void close() {
    cancelCloseAtExit.run();
    sessions.close();
  }
}
