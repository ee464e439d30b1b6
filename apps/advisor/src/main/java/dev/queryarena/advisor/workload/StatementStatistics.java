package dev.queryarena.advisor.workload;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.advisor.live.DatabaseFailure;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.StatementText;
import dev.queryarena.advisor.live.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Takes a workload from pg_stat_statements, weighted by calls. */
public final class StatementStatistics {
  private static final String SLOWEST =
      """
      SELECT queryid, min(query), sum(calls) FROM %s.pg_stat_statements
      WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND queryid IS NOT NULL AND query <> ''
      GROUP BY queryid HAVING sum(calls) > 0 ORDER BY sum(total_exec_time) DESC""";

  private StatementStatistics() {}

  /**
   * The queries on the user's tables that took the most time in all.
   *
   * @param notes hears of each query that would have been among them, but cannot be planned
   */
  public static Workload slowest(LiveSession session, int count, Consumer<String> notes) {
    String schema =
        session
            .extensionSchema("pg_stat_statements")
            .orElseThrow(
                () ->
                    new HarnessFault(
                        "pg_stat_statements is not installed in this database: add it to"
                            + " shared_preload_libraries, then CREATE EXTENSION pg_stat_statements"));
    List<Workload.Entry> chosen = new ArrayList<>();
    for (Workload.Entry entry :
        session.lookup(
            SLOWEST.formatted(schema),
            row ->
                new Workload.Entry(
                    "queryid " + row.getString(1),
                    row.getString(2),
                    row.getDouble(3),
                    List.of()))) {
      if (chosen.size() < count) {
        mended(session, entry, notes).ifPresent(chosen::add);
      }
    }
    if (chosen.isEmpty()) {
      throw new InputException(
          "pg_stat_statements shows no query on this database's tables; seeing other roles'"
              + " queries takes pg_read_all_stats");
    }
    return new Workload(chosen);
  }

  /** Empty unless it is a query, an UPDATE or a DELETE on the user's tables. */
  private static Optional<Workload.Entry> mended(
      LiveSession session, Workload.Entry entry, Consumer<String> notes) {
    try {
      StatementText text = new StatementText(entry.sql());
      if (!Set.of("select", "update", "delete", "").contains(text.verb())) {
        return Optional.empty();
      }
      String sql = text.withRepeatedConstants().text();
      return Subject.of(session, sql, List.of()).tables().isEmpty()
          ? Optional.empty()
          : Optional.of(new Workload.Entry(entry.name(), sql, entry.weight(), List.of()));
    } catch (InputException | DatabaseFailure e) {
      notes.accept("Skipped " + entry.name() + ": " + e.getMessage());
      return Optional.empty();
    }
  }
}
