package dev.queryarena.datasets.generate;

import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.eval.Answer;
import dev.queryarena.sql.eval.Evaluator;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sees to it that a query runs on generated data and has a result there, as it has on its user's
 * real data. Rows drawn at random can divide by zero, give a subquery two rows, or spoil the sum
 * that the planted rows were to reach.
 */
final class FittedRows {
  private static final int WITNESSES = 60;
  private static final long STEPS = 5_000_000;

  /** A table's rows that are in doubt once the query has been run over so many are left out. */
  private static final long EFFORT = 1_000_000;

  /** Large data gets at least so many runs for each table. */
  private static final int RUNS = 50;

  private static final LocalDateTime NOW = LocalDateTime.of(2025, 1, 1, 0, 0);

  private final Constraints constraints;
  private final Evaluator.Program query;
  private final Answer onNoRows;
  private final List<List<List<@Nullable Object>>> kept = new ArrayList<>();
  private boolean needsResult = true;
  private long effortLeft;

  private FittedRows(Constraints constraints, Query query) {
    this.constraints = constraints;
    this.query =
        Evaluator.lenient(constraints.schema(), NOW)
            .withSteps(STEPS)
            .compile(query.model(constraints.schema()));
    this.onNoRows = this.query.run(Snapshot.empty(constraints.schema()));
  }

  /**
   * The first data that fits, or else the last with its harmful rows taken out.
   *
   * @param fill makes data that holds the best of the matching rows
   */
  static Snapshot of(Constraints constraints, Query query, Function<MatchingRows, Snapshot> fill) {
    FittedRows search = new FittedRows(constraints, query);
    Snapshot data = fill.apply(MatchingRows.of(constraints, query));
    if (search.fits(data)) {
      return data;
    }
    Optional<Snapshot> witness =
        MatchingRows.candidates(constraints, query, WITNESSES)
            .filter(rows -> search.query.run(rows) instanceof Answer.Rows got && search.shows(got))
            .findFirst();
    if (witness.isEmpty()) {
      search.needsResult = false;
      Snapshot none = Snapshot.empty(constraints.schema());
      return search.fits(data) ? data : search.thinned(fill, none);
    }
    data = fill.apply(new MatchingRows(List.of(witness.get()), true));
    return search.fits(data) ? data : search.thinned(fill, witness.get());
  }

  private Snapshot thinned(Function<MatchingRows, Snapshot> fill, Snapshot planted) {
    Snapshot data = fill.apply(new MatchingRows(List.of(planted), false));
    if (fits(data)) {
      return data;
    }
    List<TableDef> tables = data.schema().tables();
    tables.forEach(table -> kept.add(new ArrayList<>(planted.rows(table))));
    // Parents come first, so a fault that takes a join is blamed on the child, which none needs.
    for (int table = 0; table < tables.size(); table++) {
      Set<List<@Nullable Object>> known = new HashSet<>(kept.get(table));
      effortLeft = EFFORT + RUNS * data.rowCount();
      admit(table, data.rows(tables.get(table)).stream().filter(r -> !known.contains(r)).toList());
    }
    return constraints.withoutOrphans(kept);
  }

  /** Adds all the rows at once or else by halves, down to the single ones that do harm. */
  private void admit(int table, List<List<@Nullable Object>> rows) {
    if (rows.isEmpty() || effortLeft <= 0) {
      return;
    }
    List<List<@Nullable Object>> own = kept.get(table);
    own.addAll(rows);
    if (!fits(snapshot())) {
      own.subList(own.size() - rows.size(), own.size()).clear();
      if (rows.size() > 1) {
        admit(table, rows.subList(0, rows.size() / 2));
        admit(table, rows.subList(rows.size() / 2, rows.size()));
      }
    }
  }

  /** What the evaluator cannot tell passes. */
  private boolean fits(Snapshot data) {
    Answer answer = query.run(data);
    boolean unknown = answer instanceof Answer.Unknown doubt && !doubt.mayFail();
    effortLeft -= unknown ? EFFORT / 4 : data.rowCount();
    return unknown || (answer instanceof Answer.Rows result && (!needsResult || shows(result)));
  }

  /** A count of 0, or a sum that is NULL, shows no more than no rows do. */
  private boolean shows(Answer.Rows result) {
    return !result.equals(onNoRows)
        && result.rows().stream().flatMap(List::stream).anyMatch(Objects::nonNull);
  }

  private Snapshot snapshot() {
    Map<String, List<List<@Nullable Object>>> rows = new HashMap<>();
    constraints.schema().tables().forEach(table -> rows.put(table.name(), kept.get(rows.size())));
    return new Snapshot(constraints.schema(), rows);
  }
}
