package dev.queryarena.engine.postgres;

import com.google.common.base.Stopwatch;
import dev.queryarena.HarnessFault;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.sql.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A loaded database on which queries that have passed the gate are timed. Every transaction is
 * read-only, and a superuser gives up all rights but that to read. Nothing is created on the
 * server.
 */
public final class ReadOnlyPostgres implements ReadableDatabase {
  private static final String READ_ONLY =
      "-c default_transaction_read_only=on -c standard_conforming_strings=on";

  /** Row security, which a superuser passes by, then raises an error and does not hide rows. */
  private static final String LESSER_ROLE = " -c role=pg_read_all_data -c row_security=off";

  private static final String CAN_STEP_DOWN =
      "SELECT bool_or(rolname = current_user AND rolsuper) AND bool_or(rolname = 'pg_read_all_data') FROM pg_roles";

  private final ConnectionUrl url;
  private final Function<Query, String> texts;
  private final Runnable release;
  private @Nullable Connection connection;

  /**
   * Connects.
   *
   * @param texts gives the SQL that means a query there
   * @param release runs when this is closed
   */
  public ReadOnlyPostgres(ConnectionUrl server, Function<Query, String> texts, Runnable release) {
    this.texts = texts;
    this.release = release;
    try (Connection probe = server.poolable().connect()) {
      boolean superuser = Jdbc.text(probe, CAN_STEP_DOWN).equals("t");
      url =
          server
              .with("options", READ_ONLY + (superuser ? LESSER_ROLE : ""))
              .with("maxResultBuffer", Integer.toString(Limits.RESULT_BYTES));
      if (Jdbc.isPooled(probe) && !keepsOptions()) {
        throw new HarnessFault(PostgresScratch.poolerRefusal(server));
      }
    } catch (SQLException e) {
      throw PostgresFailures.fault(e);
    }
  }

  private boolean keepsOptions() throws SQLException {
    try (Connection session = url.poolable().connect()) {
      return Jdbc.text(
              session,
              "SELECT source FROM pg_settings WHERE name = 'default_transaction_read_only'")
          .equals("client");
    } catch (HarnessFault refused) {
      return false;
    }
  }

  @Override
  public Connection connection() {
    try {
      // A result that is too large costs the connection.
      if (connection == null || connection.isClosed()) {
        connection = url.connect();
        Jdbc.execute(connection, "SET TimeZone = 'UTC'");
      }
      return connection;
    } catch (SQLException e) {
      throw PostgresFailures.fault(e);
    }
  }

  @Override
  public Outcome query(Query query, Duration timeout) {
    Connection session = connection();
    try {
      Jdbc.execute(session, "SET statement_timeout = " + timeout.toMillis());
      Outcome outcome = outcome(session, text(query), timeout);
      Jdbc.execute(connection(), "RESET statement_timeout");
      return outcome;
    } catch (SQLException e) {
      throw PostgresFailures.fault(e);
    }
  }

  private static Outcome outcome(Connection session, String sql, Duration timeout)
      throws SQLException {
    Stopwatch clock = Stopwatch.createStarted();
    try {
      return Jdbc.query(session, sql, Duration.ZERO);
    } catch (SQLException e) {
      if (PostgresFailures.isCancelled(e) && clock.elapsed().compareTo(timeout) >= 0) {
        return QueryFailure.outOfTime();
      } else if (PostgresFailures.isFault(e)) {
        throw e;
      } else if (PostgresFailures.isResultTooLarge(e)) {
        Jdbc.closeQuietly(session);
      }
      return PostgresFailures.of(e);
    }
  }

  @Override
  public String text(Query query) {
    return texts.apply(query);
  }

  @Override
  public Optional<ConnectionUrl> url() {
    return Optional.of(url);
  }

  @Override
  public void close() {
    if (connection != null) {
      Jdbc.closeQuietly(connection);
    }
    release.run();
  }
}
