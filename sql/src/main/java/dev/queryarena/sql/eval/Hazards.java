package dev.queryarena.sql.eval;

import static java.util.Objects.requireNonNull;

import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.eval.Compiler.Cell;
import dev.queryarena.sql.eval.Compiler.Reading;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Looks for errors that another plan would meet. PostgreSQL reorders conditions, pushes them into
 * subqueries and folds constants, so it may divide by a zero that the evaluator never saw. Each
 * expression that can fail and move is therefore also put to all rows of the sources that it reads,
 * before any filter or join, and to NULLs.
 */
final class Hazards {
  static final String DOUBT = "an error that depends on the plan";

  /** The rows that a slot might hold under any plan. Only the positions asked for need be right. */
  interface Origin {
    Collection<? extends @Nullable List<?>> rows(Execution run, Set<Integer> positions);
  }

  private final Compiler compiler;
  private final Map<Integer, Origin> origins = new HashMap<>();
  private final List<Reading<Code>> movable = new ArrayList<>();
  private final List<Reading<Code>> foldable = new ArrayList<>();

  Hazards(Compiler compiler) {
    this.compiler = compiler;
  }

  static CannotTell doubt() {
    return new CannotTell(DOUBT);
  }

  /** For code whose error PostgreSQL may never meet. */
  static Code doubtful(Code code) {
    return run -> {
      try {
        return code.on(run);
      } catch (SqlFailure avoidable) {
        throw doubt();
      }
    };
  }

  void setOrigin(int slot, Origin origin) {
    origins.put(slot, origin);
  }

  /** It may be set later. */
  Origin originOf(int slot) {
    return (run, positions) -> requireNonNull(origins.get(slot)).rows(run, positions);
  }

  void addMovable(Reading<Code> code) {
    if (compiler.isExact()) {
      movable.add(code);
    }
  }

  /** The planner computes what is constant in it, even in a branch of CASE that no row takes. */
  void addFoldable(Reading<Code> code) {
    if (compiler.isExact()) {
      foldable.add(code);
    }
  }

  /** What fails on constants alone also fails where all else is NULL. */
  void checkConstants() {
    Execution run = compiler.start(Snapshot.empty(compiler.schema), List.of());
    run.rows[0] = null;
    run.planning = true;
    for (Reading<Code> code : foldable) {
      combine(run, code.cells(), () -> doubtful(code.code()).on(run));
    }
  }

  void check(Execution run) {
    for (Reading<Code> code : movable) {
      combine(run, code.cells(), () -> code.code().on(run));
    }
  }

  /** For rows of expressions, which PostgreSQL may move out of their subquery. */
  Origin computed(List<Reading<Code>> values) {
    return (run, positions) -> {
      Set<Cell> cells = new LinkedHashSet<>();
      List<Code> wanted = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        wanted.add(positions.contains(i) ? doubtful(values.get(i).code()) : unused -> null);
        cells.addAll(positions.contains(i) ? values.get(i).cells() : Set.of());
      }
      Set<List<?>> rows = new LinkedHashSet<>();
      combine(run, cells, () -> rows.add(Code.values(wanted, run)));
      return rows;
    };
  }

  /** For rows that are the same under any plan, such as groups: it may only leave some out. */
  Origin observed(RowLoop loop, int slot, Set<Cell> outer) {
    return (run, positions) -> {
      Set<@Nullable List<?>> rows = new LinkedHashSet<>();
      if (!run.planning) {
        combine(run, outer, () -> loop.each(run, () -> rows.add(run.rows[slot])));
      }
      return rows;
    };
  }

  /** For the groups or the window functions of a SELECT whose slots start at {@code first}. */
  void addStage(RowLoop stage, int slot, int first, boolean harmless) {
    setOrigin(slot, observed(stage, slot, compiler.readBefore(first)));
    if (!harmless) {
      addMovable(Compiler.cell(slot, 0));
    }
  }

  /** Runs the body with each combination of rows that the cells' slots might hold. */
  private void combine(Execution run, Set<Cell> cells, Runnable body) {
    Map<Integer, Set<Integer>> positions = new TreeMap<>();
    for (Cell cell : cells) {
      positions.computeIfAbsent(cell.slot(), slot -> new TreeSet<>()).add(cell.position());
    }
    run.spend(1 + cells.size());
    // The query's outer row stays as it is.
    positions.remove(0);
    RowLoop all = RowLoop.ONCE;
    for (Map.Entry<Integer, Set<Integer>> slot : positions.entrySet()) {
      List<@Nullable List<?>> rows =
          new ArrayList<>(originOf(slot.getKey()).rows(run, slot.getValue()));
      rows.add(null);
      all = all.around(RowLoop.over(slot.getKey(), unused -> rows));
    }
    all.each(run, body);
  }
}
