package dev.queryarena.engine.postgres;

import dev.queryarena.engine.AtExit;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineInfo;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.support.SessionPool;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** PostgreSQL, embedded or the user's own, through a pool of sessions. */
final class PostgresEngine implements Engine {
  private final @Nullable PostgresServer ownServer;
  private final ConnectionUrl url;
  private final PostgresScratch scratch;
  private final SessionPool<PostgresSession> sessions;
  private final Runnable cancelCloseAtExit;

  private PostgresEngine(ConnectionUrl url, @Nullable PostgresServer ownServer) {
    this.url = url;
    this.ownServer = ownServer;
    PostgresScratch newScratch = new PostgresScratch(url, ownServer != null);
    this.scratch = newScratch;
    this.sessions = new SessionPool<>(() -> new PostgresSession(newScratch));
    this.cancelCloseAtExit = ownServer == null ? AtExit.register(this::removeScratch) : () -> {};
  }

  static PostgresEngine embedded() {
    PostgresServer server = PostgresServer.embedded();
    try {
      return new PostgresEngine(server.url(), server);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  static PostgresEngine existing(ConnectionUrl url) {
    return new PostgresEngine(url, null);
  }

  @Override
  public EngineKind kind() {
    return EngineKind.POSTGRES;
  }

  @Override
  public EngineInfo info() {
    return scratch.info();
  }

  @Override
  public Optional<ConnectionUrl> url() {
    return Optional.of(url);
  }

  @Override
  public List<List<Outcome>> run(List<Snapshot> snapshots, List<Query> queries) {
    return sessions.use(session -> session.run(snapshots, queries, false));
  }

  @Override
  public List<Outcome> replay(Snapshot snapshot, List<Query> queries) {
    return sessions.use(session -> session.run(List.of(snapshot), queries, true)).get(0);
  }

  @Override
  public Measurement measure(Snapshot workload, Query query, long workLimit) {
    return sessions.use(session -> session.measure(workload, query, workLimit));
  }

  @Override
  public Outcome explain(Snapshot workload, Query query) {
    return sessions.use(session -> session.explain(workload, query));
  }

  @Override
  public Database open(Schema schema) {
    return new PostgresDatabase(scratch, schema);
  }

  private void removeScratch() {
    sessions.close();
    scratch.removeAll();
  }

  @Override
  public void close() {
    cancelCloseAtExit.run();
    if (ownServer == null) {
      removeScratch();
    } else {
      sessions.close();
      ownServer.close();
    }
  }
}
