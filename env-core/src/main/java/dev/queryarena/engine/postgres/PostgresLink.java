package dev.queryarena.engine.postgres;

import dev.queryarena.engine.Limits;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.ResultTables;
import dev.queryarena.engine.support.Jdbc;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * A connection that keeps nothing in its session: each transaction brings its own settings, so a
 * pooler may hand the server's end to anyone in between. It reconnects when it has to.
 *
 * <p>A transaction's time does not depend on the machine's load. On the embedded server it is
 * processor time. Another server tells none, so there a transaction that runs out of time gets as
 * much more as the server is slow just then.
 */
final class PostgresLink {
  private static final String REFERENCE_QUERY =
      "SELECT count(*) FROM (SELECT generate_series(1, 3000000)) AS numbers";
  private static final Duration REFERENCE_TIME = Duration.ofMillis(150);

  /** One transaction, from the statements that open it to its COMMIT or ROLLBACK. */
  interface Work<T> {
    T run(Connection connection, String begin) throws SQLException;
  }

  record Reply(List<ResultTable> results, String lastNotice) {}

  private record Open(Connection connection, @Nullable Backend backend) {}

  private final Supplier<Connection> connector;
  private final List<String> settings;
  private final boolean embedded;
  private volatile @Nullable Open open;

  /** The settings are statements that last for one transaction. */
  PostgresLink(Supplier<Connection> connector, List<String> settings, boolean embedded) {
    this.connector = connector;
    this.settings = settings;
    this.embedded = embedded;
  }

  /** Runs a script, which must end its transaction, in one round trip, and returns its results. */
  List<ResultTable> exchange(Allowance allowance, List<String> script) throws SQLException {
    return ask(allowance, script).results();
  }

  Reply ask(Allowance allowance, List<String> script) throws SQLException {
    // The line break ends a comment on a statement's last line.
    String sql = String.join("\n;", script);
    return transact(allowance, (connection, begin) -> reply(connection, begin + ";" + sql));
  }

  private static Reply reply(Connection connection, String sql) throws SQLException {
    try (Statement statement = Jdbc.statement(connection)) {
      statement.setMaxRows(Limits.RESULT_ROWS + 1);
      List<ResultTable> results = new ArrayList<>();
      for (boolean hasRows = statement.execute(sql);
          hasRows || statement.getUpdateCount() != -1;
          hasRows = statement.getMoreResults()) {
        if (hasRows) {
          try (ResultSet rows = statement.getResultSet()) {
            results.add(ResultTables.read(rows));
          }
        }
      }
      String notice = "";
      for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
        notice = String.valueOf(each.getMessage());
      }
      return new Reply(results, notice);
    }
  }

  /** The work may be run again, if it failed for a reason that was not its own. */
  <T> T transact(Allowance allowance, Work<T> work) throws SQLException {
    while (true) {
      boolean used = open != null;
      try {
        return attempt(allowance, work);
      } catch (SQLException e) {
        boolean again =
            embedded
                // Earlier queries leave caches behind, which must not count against this one.
                ? used && PostgresFailures.isOutOfMemory(e)
                : PostgresFailures.isOutOfTime(e) && allowance.stretch(slowdown());
        if (!again) {
          throw e;
        }
      }
    }
  }

  private <T> T attempt(Allowance allowance, Work<T> work) throws SQLException {
    Open current = connect();
    Backend backend = current.backend();
    Duration limit = allowance.time();
    if (backend != null) {
      backend.limitMemory(allowance.memoryBytes());
      backend.begin(limit);
    }
    long start = System.nanoTime();
    try {
      T result = work.run(current.connection(), begin(limit));
      allowance.spend(stopClock(backend, start));
      return result;
    } catch (SQLException e) {
      Duration spent = stopClock(backend, start);
      recoverFrom(e, current.connection());
      if (PostgresFailures.isCancelled(e) && !embedded && spent.compareTo(limit) >= 0) {
        throw PostgresFailures.outOfTime();
      }
      allowance.spend(spent);
      throw e;
    } catch (RuntimeException | Error e) {
      // The transaction, or the driver, is in the middle of something.
      disconnect();
      throw e;
    }
  }

  private String begin(Duration limit) {
    List<String> script = new ArrayList<>(List.of("BEGIN"));
    if (!embedded) {
      script.add("SET LOCAL statement_timeout = " + limit.toMillis());
    }
    script.addAll(settings);
    return String.join(";", script);
  }

  private Duration stopClock(@Nullable Backend backend, long startNanos) throws SQLException {
    if (backend == null) {
      return Duration.ofNanos(System.nanoTime() - startNanos);
    }
    Optional<Duration> spent = backend.end();
    if (spent.isEmpty()) {
      disconnect();
      throw PostgresFailures.outOfTime();
    }
    return spent.get();
  }

  private void recoverFrom(SQLException error, Connection connection) {
    if (PostgresFailures.isFault(error)
        || PostgresFailures.isResultTooLarge(error)
        || PostgresFailures.isOutOfMemory(error)) {
      disconnect();
      return;
    }
    try {
      Jdbc.execute(connection, "ROLLBACK");
    } catch (SQLException lost) {
      disconnect();
    }
  }

  /** How many times longer than an ordinary idle server this one takes for fixed work. */
  private double slowdown() throws SQLException {
    Connection connection = connect().connection();
    long start = System.nanoTime();
    try {
      reply(connection, begin(Duration.ofMinutes(1)) + ";" + REFERENCE_QUERY + ";ROLLBACK");
    } catch (SQLException e) {
      disconnect();
      throw PostgresFailures.fault(e);
    }
    return (double) (System.nanoTime() - start) / REFERENCE_TIME.toNanos();
  }

  private Open connect() throws SQLException {
    Open current = open;
    if (current == null) {
      Connection connection = connector.get();
      try {
        int pid = connection.unwrap(PGConnection.class).getBackendPID();
        current =
            new Open(connection, embedded ? Backend.watch(pid, () -> abort(connection)) : null);
      } catch (SQLException | RuntimeException e) {
        abort(connection);
        throw e;
      }
      open = current;
    }
    return current;
  }

  /** May be called from any thread. */
  void disconnect() {
    Open current = open;
    open = null;
    if (current != null) {
      abort(current.connection());
      if (current.backend() != null) {
        current.backend().stop();
      }
    }
  }

  /** Closing would wait for a query that another thread is running. */
  private static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException alreadyBroken) {
      // It is being thrown away.
    }
  }
}
