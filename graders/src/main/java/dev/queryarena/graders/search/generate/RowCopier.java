package dev.queryarena.graders.search.generate;

import dev.queryarena.graders.search.generate.DraftDatabase.Mark;
import dev.queryarena.graders.search.generate.DraftDatabase.Spread;
import dev.queryarena.graders.search.generate.Goal.Priority;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Multiplies a tuple of a join. It copies one row, and with it only the rows that keys force along:
 * a second order shares its customer, but a second customer needs orders of its own.
 */
final class RowCopier {
  /** Past this many copies, the fewer rows each takes the better. */
  private static final int MANY = 8;

  /** A way to get one more tuple: copy a row, or give the quantities other values. */
  record Handle(@Nullable DraftRow row, List<Quantity> distinct) {}

  /** The rows to copy and the variables that are new in each copy. */
  record Pattern(Handle handle, Set<DraftRow> rows, Set<Variable> varying) {}

  private final DraftDatabase draft;
  private final RandomChoices random;
  private final Mark from;
  private final List<DraftRow> region;
  private final Set<Variable> kept = new HashSet<>();
  private final List<Quantity> recomputed = new ArrayList<>();

  /**
   * @param from what was added since then makes up the tuple
   * @param same quantities that every copy shares, such as a group's key
   */
  RowCopier(DraftDatabase draft, Mark from, List<Quantity> same) {
    this.draft = draft;
    this.random = draft.random;
    this.from = from;
    this.region = List.copyOf(draft.rows.subList(from.rows(), draft.rows.size()));
    for (Quantity quantity : same) {
      if (quantity instanceof Variable || random.nextBoolean()) {
        kept.addAll(Variable.in(List.of(quantity)));
      } else {
        recomputed.add(quantity);
      }
    }
  }

  /**
   * Makes as many of the copies as it can.
   *
   * @param varied quantities whose variables should be new in each copy
   * @return for each copy, what the tuple's quantities become in it
   */
  List<UnaryOperator<Quantity>> multiply(List<Handle> handles, List<Quantity> varied, int copies) {
    Optional<Pattern> found =
        copies <= 0
            ? Optional.empty()
            : choose(handles, varied, copies).or(() -> choose(handles, List.of(), copies));
    if (found.isEmpty()) {
      return List.of();
    }
    Pattern pattern = draft.copiesApart && copies > MANY ? widened(found.get()) : found.get();
    loosen(pattern, copies > MANY ? random.percent(0, 0, 50) : random.percent(0, 40, 70, 100, 100));
    Mark end = draft.mark();
    // Among many copies that are alike, one that is not finds what only an exception shows.
    int odd = copies > MANY && random.chance(0.4) ? 1 : 0;
    double contrariness = copies > MANY ? random.percent(0, 0, 0, 30) : random.percent(0, 50);
    List<UnaryOperator<Quantity>> made = copy(pattern, end, copies - odd, contrariness);
    if (odd > 0) {
      loosen(pattern, 1);
      made.addAll(copy(pattern, end, odd, 0.6));
    }
    spread(pattern.handle().distinct(), made);
    return made;
  }

  /** The tuple's goals are those up to the end; each wish is reversed by the given chance. */
  private List<UnaryOperator<Quantity>> copy(
      Pattern pattern, Mark end, int copies, double contrariness) {
    List<Goal> goals = new ArrayList<>(draft.goals.subList(from.goals(), end.goals()));
    goals.removeIf(goal -> !touches(pattern, List.of(goal.condition())));
    List<Spread> spreads = new ArrayList<>(draft.spreads.subList(from.spreads(), end.spreads()));
    spreads.removeIf(spread -> !touches(pattern, spread.tuples().get(0)));
    List<UnaryOperator<Quantity>> made = new ArrayList<>();
    while (made.size() < copies && draft.room() > 0) {
      UnaryOperator<Quantity> copy = copyRows(pattern);
      goals.forEach(goal -> copyGoal(goal, copy, contrariness));
      for (Spread spread : spreads) {
        draft.spreads.add(new Spread(spread.tuples().stream().map(t -> apply(copy, t)).toList()));
      }
      recomputed.forEach(quantity -> draft.equate(copy.apply(quantity), quantity));
      made.add(copy);
    }
    return made;
  }

  /** One that also copies the rows that were added since, such as parents. */
  RowCopier inFinishedDraft() {
    List<Quantity> same =
        Stream.concat(kept.stream(), Variable.in(recomputed).stream())
            .<Quantity>map(Variable::root)
            .toList();
    return new RowCopier(draft, new Mark(from.variables(), 0, 0, 0), same);
  }

  /** Asks for the quantities to differ between the tuple and each of these copies. */
  void spread(List<Quantity> quantities, List<UnaryOperator<Quantity>> copies) {
    if (!quantities.isEmpty() && !copies.isEmpty()) {
      List<List<Quantity>> tuples = new ArrayList<>(List.of(quantities));
      copies.forEach(copy -> tuples.add(apply(copy, quantities)));
      draft.spreads.add(new Spread(tuples));
    }
  }

  Optional<Pattern> choose(List<Handle> handles, List<Quantity> varied, int copies) {
    Pattern best = null;
    for (Handle handle : random.shuffled(handles)) {
      Pattern pattern = close(handle, varied);
      if (pattern != null && (best == null || pattern.rows().size() < best.rows().size())) {
        best = pattern;
        if (copies <= MANY || (copies <= MANY * MANY && random.nextBoolean())) {
          break;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** With every further row of the tuple that can be copied. */
  private Pattern widened(Pattern pattern) {
    Pattern widest = pattern;
    for (DraftRow row : region) {
      Set<Variable> varying = new LinkedHashSet<>(widest.varying());
      if (varyKeys(row, varying)) {
        widest = Objects.requireNonNullElse(close(pattern.handle(), List.copyOf(varying)), widest);
      }
    }
    return widest;
  }

  /** Null if some row would have to be copied with the same key. */
  private @Nullable Pattern close(Handle handle, List<Quantity> varied) {
    Set<Variable> varying = free(Variable.in(handle.distinct()));
    Set<DraftRow> rows = new LinkedHashSet<>();
    if (handle.row() != null && region.contains(handle.row())) {
      rows.add(handle.row());
    } else if (varying.isEmpty()) {
      return null;
    }
    varying.addAll(free(Variable.in(varied)));
    int size = -1;
    while (size < rows.size() + varying.size()) {
      size = rows.size() + varying.size();
      for (DraftRow row : region) {
        if (rows.contains(row) || !Collections.disjoint(roots(row), varying)) {
          rows.add(row);
          if (!varyKeys(row, varying)) {
            return null;
          }
        }
      }
    }
    return rows.isEmpty() ? null : new Pattern(handle, rows, varying);
  }

  private boolean varyKeys(DraftRow row, Set<Variable> varying) {
    for (List<Integer> columns : draft.constraints.of(row.table).keys()) {
      List<Variable> key = row.roots(columns);
      if (key.stream().noneMatch(cell -> cell.isBlank() || varying.contains(cell))) {
        List<Variable> choices = List.copyOf(free(new LinkedHashSet<>(key)));
        if (choices.isEmpty()) {
          return false;
        }
        varying.add(random.pick(choices));
      }
    }
    return true;
  }

  /** Lets some of the values that only copied rows hold vary too. */
  private void loosen(Pattern pattern, double share) {
    Set<Variable> own = new LinkedHashSet<>();
    pattern.rows().forEach(row -> own.addAll(roots(row)));
    region.stream()
        .filter(row -> !pattern.rows().contains(row))
        .forEach(row -> roots(row).forEach(own::remove));
    free(own).stream()
        .filter(variable -> variable.read && random.chance(share))
        .forEach(pattern.varying()::add);
  }

  private UnaryOperator<Quantity> copyRows(Pattern pattern) {
    Map<Variable, Variable> fresh = new HashMap<>();
    pattern.varying().forEach(variable -> fresh.put(variable, draft.copy(variable)));
    for (DraftRow row : pattern.rows()) {
      Variable[] cells = row.cells.clone();
      Arrays.setAll(cells, i -> fresh.getOrDefault(row.cells[i].root(), row.cells[i]));
      draft.rows.add(new DraftRow(row.table, cells, List.of()));
    }
    return quantity -> quantity.replace(old -> fresh.getOrDefault(old.root(), old));
  }

  private void copyGoal(Goal goal, UnaryOperator<Quantity> copy, double contrariness) {
    boolean reversed = goal.priority() == Priority.WISH && random.chance(contrariness);
    draft.goals.add(
        new Goal(
            copy.apply(goal.condition()), goal.truth() != reversed, goal.priority(), goal.tight()));
  }

  private Set<Variable> free(Set<Variable> roots) {
    roots.removeIf(root -> root.pinned || root.id < from.variables() || kept.contains(root));
    return roots;
  }

  private static boolean touches(Pattern pattern, List<Quantity> quantities) {
    return !Collections.disjoint(pattern.varying(), Variable.in(quantities));
  }

  private static List<Variable> roots(DraftRow row) {
    return Arrays.stream(row.cells).map(Variable::root).toList();
  }

  private static List<Quantity> apply(UnaryOperator<Quantity> copy, List<Quantity> quantities) {
    return quantities.stream().map(copy).toList();
  }
}
