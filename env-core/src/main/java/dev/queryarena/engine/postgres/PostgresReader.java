package dev.queryarena.engine.postgres;

import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.core.Parser;

/** Runs untrusted queries, as the role that can only read, in transactions that it rolls back. */
final class PostgresReader {
  /** The tables are so small that searching for a good plan costs more than it saves. */
  private static final List<String> HASTY_PLANS =
      List.of("SET LOCAL geqo_threshold = 8", "SET LOCAL geqo_effort = 1");

  private final PostgresScratch scratch;
  private final PostgresLink link;

  PostgresReader(PostgresScratch scratch) {
    this.scratch = scratch;
    this.link = scratch.readerLink();
  }

  /**
   * Runs the queries in one round trip and one transaction, or one by one if any of them fails.
   *
   * @throws SQLException only for a fault of the server
   */
  List<Outcome> run(String schema, List<String> queries, boolean fewRows, Allowance allowance)
      throws SQLException {
    List<Outcome> together = runTogether(schema, queries, fewRows, allowance);
    if (together.size() == queries.size()) {
      return together;
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (String query : queries) {
      outcomes.addAll(runTogether(schema, List.of(query), fewRows, allowance));
    }
    return outcomes;
  }

  /** Returns each query's outcome, or a single failure for all of them. */
  private List<Outcome> runTogether(
      String schema, List<String> queries, boolean fewRows, Allowance allowance)
      throws SQLException {
    List<String> script = new ArrayList<>(fewRows ? HASTY_PLANS : List.of());
    script.add(scratch.enter(schema));
    script.add("SET TRANSACTION READ ONLY");
    // Being the first query, this also makes the line above final.
    script.add(scratch.canaryQuery());
    script.addAll(queries);
    script.add("ROLLBACK");
    List<ResultTable> results;
    try {
      for (String query : queries) {
        // The driver would send each statement that it finds, and one could end the transaction.
        if (Parser.parseJdbcSql(query, true, false, true, false, false).size() != 1) {
          return List.of(QueryFailure.notOneQuery());
        }
      }
      results = link.exchange(allowance, script);
    } catch (SQLException e) {
      if (PostgresFailures.isFault(e)) {
        throw e;
      }
      return List.of(PostgresFailures.of(e));
    }
    if (results.get(0).rows().isEmpty()) {
      throw new SQLException("it has crashed and emptied its unlogged tables");
    }
    if (results.size() != 1 + queries.size()) {
      return List.of(QueryFailure.notOneQuery());
    }
    return results.stream()
        .skip(1)
        .<Outcome>map(
            table ->
                table.rows().size() > Limits.RESULT_ROWS ? QueryFailure.resultTooLarge() : table)
        .toList();
  }

  void disconnect() {
    link.disconnect();
  }
}
