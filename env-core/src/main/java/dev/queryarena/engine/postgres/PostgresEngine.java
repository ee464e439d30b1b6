package dev.queryarena.engine.postgres;

import dev.queryarena.HarnessFault;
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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL, embedded or the user's own, through a pool of sessions. An embedded server holds
 * nothing that cannot be loaded again, so one that dies is replaced and the call repeated.
 */
final class PostgresEngine implements Engine {
  private static final int ATTEMPTS = 3;

  /** A server, with all that the engine has on it. */
  private static final class Running {
    final ConnectionUrl url;
    final @Nullable PostgresServer ownServer;
    final PostgresScratch scratch;
    final SessionPool<PostgresSession> sessions;
    final Runnable cancelCloseAtExit;

    Running(ConnectionUrl url, @Nullable PostgresServer ownServer) {
      this.url = url;
      this.ownServer = ownServer;
      PostgresScratch newScratch = new PostgresScratch(url, ownServer != null);
      this.scratch = newScratch;
      this.sessions = new SessionPool<>(() -> new PostgresSession(newScratch));
      this.cancelCloseAtExit = AtExit.register(this::release);
      try {
        scratch.install();
      } catch (RuntimeException e) {
        close();
        throw e;
      }
    }

    static Running embedded() {
      PostgresServer server = PostgresServer.embedded();
      try {
        return new Running(server.url(), server);
      } catch (RuntimeException e) {
        server.close();
        throw e;
      }
    }

    private void release() {
      sessions.close();
      if (ownServer == null) {
        scratch.removeAll();
      } else {
        ownServer.close();
      }
    }

    void close() {
      // In this order, an exit that begins meanwhile waits for the removal.
      release();
      cancelCloseAtExit.run();
    }
  }

  private final AtomicBoolean reviving = new AtomicBoolean();
  private volatile Running running;
  private volatile boolean closed;

  private PostgresEngine(Running running) {
    this.running = running;
  }

  static PostgresEngine embedded() {
    return new PostgresEngine(Running.embedded());
  }

  static PostgresEngine existing(ConnectionUrl url) {
    return new PostgresEngine(new Running(url, null));
  }

  @Override
  public EngineKind kind() {
    return EngineKind.POSTGRES;
  }

  @Override
  public EngineInfo info() {
    return running.scratch.info();
  }

  @Override
  public Optional<ConnectionUrl> url() {
    return Optional.of(running.url);
  }

  @Override
  public List<List<Outcome>> run(List<Snapshot> snapshots, List<Query> queries) {
    return inSession(session -> session.run(snapshots, queries, false));
  }

  @Override
  public List<Outcome> replay(Snapshot snapshot, List<Query> queries) {
    return inSession(session -> session.run(List.of(snapshot), queries, true)).get(0);
  }

  @Override
  public Measurement measure(Snapshot workload, Query query, long workLimit) {
    return inSession(session -> session.measure(workload, query, workLimit));
  }

  @Override
  public Outcome explain(Snapshot workload, Query query) {
    return inSession(session -> session.explain(workload, query));
  }

  @Override
  public Measurement analyze(Snapshot workload, Query query, long workLimit) {
    return inSession(session -> session.analyze(workload, query, workLimit));
  }

  @Override
  public Database open(Schema schema) {
    return onLiveServer(current -> new PostgresDatabase(current.scratch, schema));
  }

  @Override
  public boolean isAvailable() {
    Running current = running;
    if (current.scratch.answers()) {
      return true;
    }
    // No call may come to do it, since a server that says it is unhealthy is sent none.
    if (mayReplace(current) && reviving.compareAndSet(false, true)) {
      Thread thread = new Thread(() -> revive(current), "postgres-restart");
      thread.setDaemon(true);
      thread.start();
    }
    return false;
  }

  private void revive(Running dead) {
    try {
      replaceIfDead(dead);
    } catch (HarnessFault stillDown) {
      // The next call tries again, and reports it.
    } finally {
      reviving.set(false);
    }
  }

  private <T> T inSession(Function<PostgresSession, T> action) {
    return onLiveServer(current -> current.sessions.use(action));
  }

  private <T> T onLiveServer(Function<Running, T> action) {
    for (int attempt = 1; ; attempt++) {
      Running current = running;
      try {
        return action.apply(current);
      } catch (HarnessFault e) {
        if (attempt == ATTEMPTS || !mayReplace(current)) {
          throw e;
        }
        replaceIfDead(current);
      }
    }
  }

  private boolean mayReplace(Running current) {
    return current.ownServer != null && !closed && !AtExit.hasBegun();
  }

  private synchronized void replaceIfDead(Running suspect) {
    if (running.equals(suspect) && !suspect.scratch.answers() && mayReplace(suspect)) {
      System.err.println("The embedded PostgreSQL has stopped; starting it again.");
      suspect.close();
      running = Running.embedded();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    running.close();
  }
}
