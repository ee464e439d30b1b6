package dev.queryarena.engine.postgres;

import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.ResultTables;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.sql.Limits;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The connection on which untrusted queries run. */
final class PostgresReader {

  private final PostgresScratch scratch;
  private volatile @Nullable Connection connection;
  private String wantedSettings = "";
  private String currentSettings = "";

  PostgresReader(PostgresScratch scratch) {
    this.scratch = scratch;
  }

  /**
   * Says where and for how long the next queries run.
   *
   * @param fewRows the tables are so small that searching for a good plan costs more than it saves
   */
  void use(String schema, Duration timeout, boolean fewRows) {
    wantedSettings =
        "SET search_path = %s; SET statement_timeout = %s; SET geqo_threshold = %s; SET geqo_effort = %s"
            .formatted(schema, timeout.toMillis(), fewRows ? 8 : 12, fewRows ? 1 : 5);
  }

  /**
   * Runs the queries in one round trip and one transaction, or one by one if any of them fails.
   *
   * @throws SQLException only for a fault of the server
   */
  List<Outcome> run(List<String> queries) throws SQLException {
    List<Outcome> together = runTogether(queries);
    if (together.size() == queries.size()) {
      return together;
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (String query : queries) {
      outcomes.addAll(runTogether(List.of(query)));
    }
    return outcomes;
  }

  /** Returns each query's outcome, or a single failure for all of them. */
  private List<Outcome> runTogether(List<String> queries) throws SQLException {
    Connection open = connection();
    try (Statement statement = Jdbc.statement(open)) {
      statement.setMaxRows(Limits.RESULT_ROWS + 1);
      List<Outcome> outcomes = new ArrayList<>();
      // The line break ends a comment on a query's last line.
      boolean more = statement.execute(String.join("\n;", queries));
      for (; more; more = statement.getMoreResults()) {
        try (ResultSet results = statement.getResultSet()) {
          ResultTable table = ResultTables.read(results);
          outcomes.add(
              table.rows().size() > Limits.RESULT_ROWS ? QueryFailure.resultTooLarge() : table);
        }
      }
      if (outcomes.size() == queries.size() && statement.getUpdateCount() == -1) {
        return outcomes;
      }
      // Whatever ran may have changed the session's settings.
      disconnect();
      return List.of(QueryFailure.notOneQuery());
    } catch (SQLException e) {
      if (PostgresFailures.isFault(e)) {
        throw e;
      }
      if (PostgresFailures.isResultTooLarge(e)) {
        disconnect();
      }
      return List.of(PostgresFailures.of(e));
    }
  }

  private Connection connection() throws SQLException {
    Connection open = connection;
    if (open == null) {
      open = scratch.connectReader();
      connection = open;
      currentSettings = "";
    }
    if (!currentSettings.equals(wantedSettings)) {
      Jdbc.execute(open, wantedSettings);
      currentSettings = wantedSettings;
    }
    return open;
  }

  void disconnect() {
    Connection open = connection;
    connection = null;
    if (open != null) {
      try {
        // Closing would wait for a query that another thread is running.
        open.abort(Runnable::run);
      } catch (SQLException alreadyBroken) {
        // It is being thrown away.
      }
    }
  }
}
