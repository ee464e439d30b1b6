package dev.queryarena.advisor;

import dev.queryarena.advisor.Action.Evidence;
import dev.queryarena.advisor.Action.Source;
import dev.queryarena.advisor.Action.Status;
import dev.queryarena.advisor.index.IndexSpec;
import dev.queryarena.advisor.live.DatabaseFailure;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.live.QueryRun;
import dev.queryarena.advisor.plan.Figures;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Advises ANALYZE. It is never tried out, since a rollback does not undo all that it writes. */
final class StatisticsStep {
  /** Twice the share at which autovacuum would have analysed the table by default. */
  private static final double STALE_SHARE = 0.2;

  private static final long FEWEST_CHANGES = 500;

  private final Tuning tuning;

  StatisticsStep(Tuning tuning) {
    this.tuning = tuning;
  }

  void run() {
    for (TunedQuery query : tuning.queries) {
      query.original.tables().forEach(table -> consider(table));
    }
  }

  private void consider(LiveTable table) {
    Optional<String> need = need(table);
    String ddl = "ANALYZE " + table.qualifiedName();
    if (need.isPresent() && tuning.analyzes.values().stream().noneMatch(a -> ddl.equals(a.ddl()))) {
      Status status =
          tuning.settings.apply() && apply(table, ddl) ? Status.APPLIED : Status.RECOMMENDED;
      tuning.analyzes.put(table, action(table, status, need.get()));
    }
  }

  /** What must follow these indexes: the planner knows an expression's values only from ANALYZE. */
  static List<Action> after(Collection<IndexSpec> indexes, Status status) {
    return indexes.stream()
        .filter(IndexSpec::hasExpression)
        .map(
            index ->
                action(
                    index.table(),
                    status,
                    "Gives the planner statistics for the new index's expression."))
        .distinct()
        .toList();
  }

  private static Action action(LiveTable table, Status status, String reason) {
    return new Action(
        Action.Type.RUN_ANALYZE,
        status,
        Evidence.UNTESTED,
        Source.RULES,
        reason,
        "ANALYZE " + table.qualifiedName(),
        null,
        null,
        null);
  }

  private static Optional<String> need(LiveTable table) {
    if (!table.analyzed() && table.bytes() > 0) {
      return Optional.of("The planner has no statistics for " + table.name() + ".");
    }
    // The server counts changes with a delay, so those before an ANALYZE may be counted after it.
    boolean onlyTheFirstLoad =
        table.changedRows() == (long) table.rows() && table.rewrittenRows() == 0;
    if (table.changedRows() >= Math.max(FEWEST_CHANGES, STALE_SHARE * table.rows())
        && !onlyTheFirstLoad) {
      return Optional.of(
          "%s of %s changed since it was last analysed."
              .formatted(Figures.count((double) table.changedRows(), "row"), table.name()));
    }
    return Optional.empty();
  }

  private boolean apply(LiveTable table, String ddl) {
    try {
      tuning.database.commit(ddl);
    } catch (DatabaseFailure e) {
      tuning.failures.add(ddl + " failed: " + e.explanation());
      return false;
    }
    try (LiveSession session = tuning.database.read()) {
      for (TunedQuery query : tuning.queries) {
        if (query.reads(table)) {
          query.subject = query.subject.refreshed(session);
          query.unaided = QueryRun.of(session, query.subject);
          query.current = query.unaided;
        }
      }
    }
    return true;
  }
}
