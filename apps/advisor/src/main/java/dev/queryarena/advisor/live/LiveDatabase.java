package dev.queryarena.advisor.live;

import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.sql.syntax.SqlText;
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

  /**
   * The zone that psql would get. The driver's own hides it, so it is looked for where it is set:
   * for the role or database, or in the server's files. initdb gives the log the same zone, and
   * that is all that an ordinary role can see of those.
   */
  private static final String TIME_ZONE =
      """
      SELECT coalesce(
        (SELECT substr(setting, 10) FROM pg_db_role_setting, unnest(setconfig) setting
         WHERE setting ILIKE 'timezone=%%' AND setrole IN (0, to_regrole(quote_ident(session_user)))
           AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
         ORDER BY setrole DESC, setdatabase DESC LIMIT 1),
        %s, current_setting('log_timezone'))""";

  private static final String ZONE_IN_FILES =
      "(SELECT max(setting) FROM pg_file_settings WHERE lower(name) = 'timezone' AND applied)";

  private final Connection connection;
  private final Guards guards;
  private final AtomicLong statementNames = new AtomicLong();

  private String zoneSetting = "";

  private LiveDatabase(Connection connection, Guards guards) {
    this.connection = connection;
    this.guards = guards;
  }

  public static LiveDatabase connect(ConnectionUrl url, Guards guards) {
    LiveDatabase database = new LiveDatabase(url.poolable().connect(), guards);
    if (!url.namesTimeZone()) {
      try (LiveSession session = database.read()) {
        boolean superuser = session.lookup("SHOW is_superuser", row -> row.getBoolean(1)).get(0);
        String zone =
            session
                .lookup(
                    TIME_ZONE.formatted(superuser ? ZONE_IN_FILES : "NULL"),
                    row -> row.getString(1))
                .get(0);
        database.zoneSetting = "SET LOCAL TimeZone = " + SqlText.literal(zone) + ";";
      } catch (RuntimeException e) {
        database.close();
        throw e;
      }
    }
    return database;
  }

  /** What gives a transaction the server's time zone, unless the user chose one. */
  String zoneSetting() {
    return zoneSetting;
  }

  public Guards guards() {
    return guards;
  }

  /** A read-only transaction on one snapshot. */
  public LiveSession read() {
    return new LiveSession(this, "READ ONLY");
  }

  /** A transaction that may build indexes for a trial. Like any session, it is rolled back. */
  public LiveSession trial() {
    return new LiveSession(this, "READ WRITE");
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
