package dev.queryarena.advisor.live;

import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.support.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One connection to the user's PostgreSQL. It has one session at a time, on one thread. A pooler
 * may give each transaction another backend, so none relies on the last or leaves anything behind.
 */
public final class LiveDatabase implements AutoCloseable {
  /** Building an index takes far longer than any query should. */
  private static final Duration MAINTENANCE_TIMEOUT = Duration.ofHours(1);

  private final Connection connection;
  private final Guards guards;
  private final AtomicLong statementNames = new AtomicLong();

  private LiveDatabase(Connection connection, Guards guards) {
    this.connection = connection;
    this.guards = guards;
  }

  public static LiveDatabase connect(ConnectionUrl url, Guards guards) {
    return new LiveDatabase(url.poolable().connect(), guards);
  }

  public Guards guards() {
    return guards;
  }

  /** A read-only transaction on one snapshot. */
  public Session read() {
    return new Session(this, "READ ONLY");
  }

  /** A transaction that may build indexes for a trial. Like any session, it is rolled back. */
  public Session trial() {
    return new Session(this, "READ WRITE");
  }

  /** Runs and commits a statement that holds up no query of others, such as ANALYZE. */
  public void commit(String maintenance) {
    inTransaction(maintenance, guards.statementTimeout());
  }

  /** As {@link #commit}, for a statement that others queue behind while it waits for its lock. */
  public void commitBlocking(String maintenance) {
    inTransaction(maintenance, guards.lockTimeout());
  }

  private void inTransaction(String maintenance, Duration lockTimeout) {
    Statements.requireSingle(maintenance);
    try {
      execute("BEGIN; " + timeouts("LOCAL", MAINTENANCE_TIMEOUT, lockTimeout));
      execute(maintenance);
    } finally {
      // After a failure, this rolls back.
      execute("COMMIT");
    }
  }

  /**
   * Builds or drops an index CONCURRENTLY, which no transaction can hold. Behind a pooler nothing
   * can be set for it, so the role's own timeouts apply, and this side keeps the hour.
   */
  public void commitConcurrently(String maintenance) {
    Statements.requireSingle(maintenance);
    boolean ownBackend = hasOwnBackend();
    if (ownBackend) {
      // It waits for older transactions as for a lock, but blocks nobody meanwhile.
      execute(timeouts("SESSION", MAINTENANCE_TIMEOUT, guards.statementTimeout()));
    }
    try (Statement statement = statement()) {
      statement.setQueryTimeout((int) MAINTENANCE_TIMEOUT.toSeconds());
      statement.execute(maintenance);
    } catch (SQLException e) {
      throw DatabaseFailure.of(e);
    } finally {
      if (ownBackend) {
        execute("RESET statement_timeout; RESET lock_timeout");
      }
    }
  }

  private boolean hasOwnBackend() {
    try {
      return !Jdbc.isPooled(connection);
    } catch (SQLException e) {
      throw DatabaseFailure.of(e);
    }
  }

  static String timeouts(String scope, Duration statement, Duration lock) {
    return "SET %s statement_timeout = %d; SET %s lock_timeout = %d"
        .formatted(scope, statement.toMillis(), scope, lock.toMillis());
  }

  void execute(String sql) {
    try (Statement statement = statement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw DatabaseFailure.of(e);
    }
  }

  /** The server gets the very text that was checked, with no JDBC escapes expanded. */
  Statement statement() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }

  Connection connection() {
    return connection;
  }

  String newStatementName() {
    return "queryarena_" + statementNames.incrementAndGet();
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw DatabaseFailure.of(e);
    }
  }
}
