package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.same;
import static dev.queryarena.graders.prove.Logic.tuple;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks among the known rows for a choice that provably meets a branch's condition. */
final class WitnessSearch {
  private final Reasoner reasoner;
  private final Expr branch;
  private final List<Expr> values;
  private final List<RowVariable> order = new ArrayList<>();

  /** For each number of rows chosen, the conditions that can then be tested. */
  private final List<List<Expr>> tests = new ArrayList<>();

  private final Map<RowVariable, List<RowVariable>> candidates = new HashMap<>();
  private final Map<RowVariable, RowVariable> chosen = new HashMap<>();
  private @Nullable Expr obstacle;
  private int obstacleLeft = Integer.MAX_VALUE;

  /**
   * @param values those that the branch must give for the rows
   */
  WitnessSearch(Reasoner reasoner, Expr branch, List<Expr> values) {
    this.reasoner = reasoner;
    this.branch = branch;
    this.values = values;
  }

  /** Whether there is a witness that the caller accepts. */
  boolean find(Predicate<Renaming> accept) {
    return prepare() && extend(0, accept);
  }

  private boolean prepare() {
    List<RowVariable> bound = ((Expr.Bound) branch.head).rows();
    addParents(bound);
    for (RowVariable row : bound) {
      List<RowVariable> own =
          reasoner.known.rows.stream().filter(each -> each.table().equals(row.table())).toList();
      if (own.isEmpty()) {
        return false;
      }
      candidates.put(row, Lists.reverse(own));
    }
    plan(bound);
    return true;
  }

  /** For each choice of rows that plainly meets all the conditions but one, that one. */
  List<Expr> nearMisses() {
    List<Expr> unmet = new ArrayList<>();
    if (prepare()) {
      collectMisses(0, TRUE, unmet);
    }
    return unmet;
  }

  /** The open condition that stopped the choice which got furthest. */
  @Nullable Expr obstacle() {
    return obstacle;
  }

  /** How many tests that choice had still to pass. */
  int obstacleLeft() {
    return obstacleLeft;
  }

  /** Brings in the rows that foreign keys promise, as far as the branch asks for their tables. */
  private void addParents(List<RowVariable> bound) {
    Knowledge known = reasoner.known;
    Map<String, BaseTable> wanted = new HashMap<>();
    bound.forEach(row -> wanted.put(row.table().definition.name(), row.table()));
    Set<RowVariable> seen = new HashSet<>();
    for (int round = 0; round < wanted.size(); round++) {
      for (RowVariable child : List.copyOf(known.rows)) {
        if (seen.add(child)) {
          for (BaseTable.Link link : child.table().foreignKeys) {
            BaseTable table = wanted.get(link.parent());
            if (table != null && !table.equals(child.table())) {
              addParent(child.fields(link.columns()), link, table);
            }
          }
        }
      }
    }
  }

  private void addParent(List<Expr> reference, BaseTable.Link link, BaseTable table) {
    Knowledge known = reasoner.known;
    if (known.rows.stream()
            .filter(row -> row.table().equals(table))
            .noneMatch(row -> known.areEqual(reference, row.fields(link.parentColumns())))
        && known.haveValues(reference)
        && known.premises.relyOn(link.label())) {
      RowVariable parent = known.premises.newRow(table);
      known.assume(
          List.of(parent), same(tuple(reference), tuple(parent.fields(link.parentColumns()))));
    }
  }

  /** Orders the rows so that a wrong choice shows early. Conditions with folds come last. */
  private void plan(List<RowVariable> bound) {
    List<Expr> goals = new ArrayList<>(Logic.conjuncts(branch.part(0)));
    for (int i = 0; i < values.size(); i++) {
      goals.add(Expr.node(Kind.SAME, List.of(branch.part(2).part(i), values.get(i))));
    }
    Map<Expr, Set<RowVariable>> waiting = new LinkedHashMap<>();
    List<Expr> last = new ArrayList<>();
    for (Expr goal : goals) {
      if (goal.hasFold()) {
        last.add(goal);
      } else {
        waiting.put(goal, new HashSet<>(goal.dangling == 0 ? Set.of() : goal.rows()));
      }
    }
    List<RowVariable> left = new ArrayList<>(bound);
    while (true) {
      List<Expr> ready = waiting.keySet().stream().filter(g -> isReady(waiting.get(g))).toList();
      ready.forEach(waiting::remove);
      tests.add(left.isEmpty() ? Summand.concat(ready, last) : ready);
      if (left.isEmpty()) {
        return;
      }
      RowVariable next = Collections.max(left, Comparator.comparingInt(r -> promise(r, waiting)));
      left.remove(next);
      order.add(next);
      waiting.values().forEach(rows -> rows.remove(next));
    }
  }

  private static boolean isReady(@Nullable Set<RowVariable> unchosen) {
    return requireNonNull(unchosen).isEmpty();
  }

  private int promise(RowVariable row, Map<Expr, Set<RowVariable>> waiting) {
    int promise = requireNonNull(candidates.get(row)).size() == 1 ? 1000 : 0;
    for (Map.Entry<Expr, Set<RowVariable>> goal : waiting.entrySet()) {
      if (goal.getValue().size() == 1 && goal.getValue().contains(row)) {
        Expr test = goal.getKey();
        promise += test.is(Kind.SAME) && !test.part(1).is(Kind.CONSTANT) ? 10 : 1;
      }
    }
    return promise;
  }

  private void collectMisses(int done, Expr openSoFar, List<Expr> unmet) {
    reasoner.known.premises.spend(2);
    Renaming renaming = new Renaming(chosen);
    Expr open = openSoFar;
    for (Expr test : tests.get(done)) {
      Expr goal = reasoner.known.reduce(renaming.apply(test));
      if (!goal.equals(TRUE) && !reasoner.known.clauses.contains(goal)) {
        if (goal.equals(FALSE) || !open.equals(TRUE)) {
          return;
        }
        open = goal;
      }
    }
    if (done == order.size()) {
      unmet.add(open);
      return;
    }
    for (RowVariable candidate : requireNonNull(candidates.get(order.get(done)))) {
      chosen.put(order.get(done), candidate);
      collectMisses(done + 1, open, unmet);
    }
  }

  private boolean extend(int done, Predicate<Renaming> accept) {
    reasoner.known.premises.spend(2);
    Renaming renaming = new Renaming(chosen);
    List<Expr> goals = new ArrayList<>();
    for (Expr test : tests.get(done)) {
      Expr goal = renaming.apply(test);
      goal = goal.is(Kind.SAME) ? same(goal.part(0), goal.part(1)) : goal;
      goals.add(reasoner.known.reduce(goal));
      if (goals.contains(FALSE)) {
        return false;
      }
    }
    for (int i = 0; i < goals.size(); i++) {
      if (!reasoner.proves(goals.get(i))) {
        int left = 100 * (order.size() - done) + goals.size() - i;
        if (left < obstacleLeft && !reasoner.known.reduce(goals.get(i)).equals(FALSE)) {
          obstacle = goals.get(i);
          obstacleLeft = left;
        }
        return false;
      }
    }
    if (done == order.size()) {
      return accept.test(renaming);
    }
    RowVariable row = order.get(done);
    for (RowVariable candidate : requireNonNull(candidates.get(row))) {
      chosen.put(row, candidate);
      if (extend(done + 1, accept)) {
        return true;
      }
    }
    chosen.remove(row);
    return false;
  }
}
