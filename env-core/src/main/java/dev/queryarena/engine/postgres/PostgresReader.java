package dev.queryarena.engine.postgres;

import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Measurement;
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

  /** Each query's outcome, or a single failure for all of them. */
  private record Ran(List<Outcome> outcomes, String notice) {
    Ran(QueryFailure failure) {
      this(List.of(failure), "");
    }
  }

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
    List<String> settings = fewRows ? HASTY_PLANS : List.of();
    List<Outcome> together = runTogether(schema, settings, queries, allowance).outcomes();
    if (together.size() == queries.size()) {
      return together;
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (String query : queries) {
      outcomes.addAll(runTogether(schema, settings, List.of(query), allowance).outcomes());
    }
    return outcomes;
  }

  /** Runs a query once if the server sends its plan along, and otherwise twice. */
  Measurement measure(String schema, String query, long workLimit, Allowance allowance)
      throws SQLException {
    boolean once = scratch.sendsPlans();
    Ran first =
        once
            ? runTogether(schema, List.of(PlanWork.ALONGSIDE), List.of(query), allowance)
            : runTogether(schema, List.of(), List.of(PlanWork.EXPLAIN + query), allowance);
    if (!(first.outcomes().get(0) instanceof ResultTable result)) {
      return new Measurement(first.outcomes().get(0), 0);
    }
    long work = PlanWork.of(once ? first.notice() : String.valueOf(result.rows().get(0).get(0)));
    if (work > workLimit) {
      return new Measurement(QueryFailure.tooMuchWork(), work);
    }
    return new Measurement(
        once ? result : run(schema, List.of(query), false, allowance).get(0), work);
  }

  private Ran runTogether(
      String schema, List<String> settings, List<String> queries, Allowance allowance)
      throws SQLException {
    List<String> script = new ArrayList<>();
    script.add(scratch.enter(schema));
    script.add("SET TRANSACTION READ ONLY");
    // Being the first query, this also makes the line above final.
    script.add(scratch.canaryQuery());
    script.addAll(settings);
    script.addAll(queries);
    script.add("ROLLBACK");
    PostgresLink.Reply reply;
    try {
      for (String query : queries) {
        // The driver would send each statement that it finds, and one could end the transaction.
        if (Parser.parseJdbcSql(query, true, false, true, false, false).size() != 1) {
          return new Ran(QueryFailure.notOneQuery());
        }
      }
      reply = link.ask(allowance, script);
    } catch (SQLException e) {
      if (PostgresFailures.isFault(e)) {
        throw e;
      }
      return new Ran(PostgresFailures.of(e));
    }
    List<ResultTable> results = reply.results();
    if (results.get(0).rows().isEmpty()) {
      throw new SQLException("it has crashed and emptied its unlogged tables");
    }
    if (results.size() != 1 + queries.size()) {
      return new Ran(QueryFailure.notOneQuery());
    }
    return new Ran(
        results.stream()
            .skip(1)
            .<Outcome>map(
                table ->
                    table.rows().size() > Limits.RESULT_ROWS
                        ? QueryFailure.resultTooLarge()
                        : table)
            .toList(),
        reply.lastNotice());
  }

  void disconnect() {
    link.disconnect();
  }
}
