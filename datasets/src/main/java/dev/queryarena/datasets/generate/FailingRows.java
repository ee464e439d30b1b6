package dev.queryarena.datasets.generate;

import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.eval.Answer;
import dev.queryarena.sql.eval.Evaluator;
import dev.queryarena.sql.model.Relation;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of generated data the rows on which a query fails, by a division by zero or a subquery
 * with two rows, say. A user's real data has none, or the query would not be in use.
 */
final class FailingRows {
  /** Rows that are still in doubt after so many runs of the query are left out. */
  private static final int RUNS = 1_000;

  private static final long STEPS = 20_000_000;

  private static final LocalDateTime NOW = LocalDateTime.of(2025, 1, 1, 0, 0);

  private final Constraints constraints;
  private final Evaluator.Program query;
  private final List<List<List<@Nullable Object>>> kept = new ArrayList<>();
  private int runs;

  private FailingRows(Constraints constraints, Relation query) {
    this.constraints = constraints;
    this.query = Evaluator.lenient(constraints.schema(), NOW).withSteps(STEPS).compile(query);
  }

  /** The data itself unless the query fails on it. */
  static Snapshot removedFrom(Snapshot data, Relation query, Constraints constraints) {
    FailingRows search = new FailingRows(constraints, query);
    if (!Effects.canFail(query, Facts.of(query)) || !search.failsOn(data)) {
      return data;
    }
    List<TableDef> tables = data.schema().tables();
    tables.forEach(table -> search.kept.add(new ArrayList<>()));
    // Parents come first, so a fault that takes a join is blamed on the child, which none needs.
    for (int table = 0; table < tables.size(); table++) {
      search.admit(table, data.rows(tables.get(table)));
    }
    return constraints.withoutOrphans(search.kept);
  }

  /** Adds all the rows at once or else by halves, down to the single ones that fail. */
  private void admit(int table, List<List<@Nullable Object>> rows) {
    List<List<@Nullable Object>> own = kept.get(table);
    own.addAll(rows);
    if (runs++ > RUNS || failsOn(snapshot())) {
      own.subList(own.size() - rows.size(), own.size()).clear();
      if (rows.size() > 1 && runs <= RUNS) {
        admit(table, rows.subList(0, rows.size() / 2));
        admit(table, rows.subList(rows.size() / 2, rows.size()));
      }
    }
  }

  private boolean failsOn(Snapshot data) {
    return query.run(data) instanceof Answer.Failure;
  }

  private Snapshot snapshot() {
    Map<String, List<List<@Nullable Object>>> rows = new HashMap<>();
    constraints.schema().tables().forEach(table -> rows.put(table.name(), kept.get(rows.size())));
    return new Snapshot(constraints.schema(), rows);
  }
}
