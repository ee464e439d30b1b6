package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.same;
import static dev.queryarena.graders.prove.Logic.tuple;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A part of a bag, which is a list of them. The bag has one row for each distinct key that any
 * choice of rows gives which meets its summand's condition. Equal keys have equal values.
 */
record Summand(List<RowVariable> rows, Expr condition, Expr key, List<Meaning> values) {
  /** One row with no columns. */
  static final Summand UNIT = new Summand(List.of(), TRUE, tuple(), List.of());

  /** The summand that a branch closes, with new rows. */
  static Summand open(Expr branch, Premises premises) {
    List<RowVariable> bound = ((Expr.Bound) branch.head).rows();
    premises.spend(branch.size / 4);
    Renaming renaming = Renaming.fresh(bound, premises);
    return new Summand(
        renaming.rows(bound),
        renaming.apply(branch.part(0)),
        renaming.apply(branch.part(1)),
        branch.part(2).parts.stream()
            .map(part -> new Meaning(renaming.apply(part), null))
            .toList());
  }

  /** The same bag over new rows, so that both can be in one formula. */
  static List<Summand> copy(List<Summand> bag, Premises premises) {
    return bag.stream().map(summand -> summand.copy(premises)).toList();
  }

  /** The rows of a bag that meet a condition. */
  static List<Summand> filter(List<Summand> bag, Function<Summand, Expr> condition) {
    return bag.stream()
        .map(summand -> summand.where(condition.apply(summand)))
        .filter(summand -> !summand.condition.equals(FALSE))
        .toList();
  }

  /** One row for each distinct list of values. */
  static List<Summand> distinct(List<Summand> bag) {
    List<Summand> distinct = new ArrayList<>();
    for (Summand summand : bag) {
      List<Meaning> values = new ArrayList<>();
      for (Meaning value : summand.values) {
        int column = values.size();
        values.add(
            new Meaning(
                value.term(), Meaning.commonForm(Lists.transform(bag, s -> s.values.get(column)))));
      }
      distinct.add(summand.withKey(tuple(summand.terms())).withValues(values));
    }
    return distinct;
  }

  /** With one summand for all that have the same key and values, as an outer join's groups do. */
  static List<Summand> merged(List<Summand> bag) {
    Map<List<Object>, Summand> merged = new LinkedHashMap<>();
    bag.forEach(each -> merged.merge(List.of(each.key, each.values), each, Summand::or));
    return List.copyOf(merged.values());
  }

  private Summand or(Summand other) {
    List<RowVariable> shared = rows.stream().filter(other.rows::contains).toList();
    List<Expr> common = new ArrayList<>(Logic.conjuncts(condition));
    common.retainAll(Logic.conjuncts(other.condition));
    List<Summand> cases = new ArrayList<>();
    for (Summand each : List.of(this, other)) {
      List<Expr> rest = new ArrayList<>(Logic.conjuncts(each.condition));
      rest.removeAll(common);
      List<RowVariable> own = each.rows.stream().filter(row -> !shared.contains(row)).toList();
      cases.add(new Summand(own, and(rest), key, List.of()));
    }
    return new Summand(shared, and(and(common), Folds.exists(cases)), key, values);
  }

  Summand copy(Premises premises) {
    premises.spend(condition.size / 4 + values.size());
    Renaming renaming = Renaming.fresh(rows, premises);
    return new Summand(
        renaming.rows(rows),
        renaming.apply(condition),
        renaming.apply(key),
        values.stream().map(value -> value.renamed(renaming)).toList());
  }

  /**
   * Branches for a bag. Bags that differ only in the order of joins or unions mostly get equal
   * ones.
   */
  static List<Expr> close(List<Summand> bag) {
    List<Expr> branches = bag.stream().map(Summand::close).toList();
    if (!areApart(bag)) {
      return branches;
    }
    // Keys are then compared only within a branch, where their shape says nothing.
    List<Expr> sorted = new ArrayList<>();
    for (Expr branch : branches) {
      List<Expr> leaves =
          leaves(branch.part(1)).stream()
              .filter(leaf -> leaf.dangling > 0)
              .distinct()
              .sorted()
              .toList();
      sorted.add(Logic.rebuild(branch, List.of(branch.part(0), tuple(leaves), branch.part(2))));
    }
    Collections.sort(sorted);
    for (int i = 0; sorted.size() > 1 && i < sorted.size(); i++) {
      Expr branch = sorted.get(i);
      sorted.set(
          i,
          Logic.rebuild(
              branch, List.of(branch.part(0), tuple(Expr.of(i), branch.part(1)), branch.part(2))));
    }
    return sorted;
  }

  /** Whether no key can come from two of the summands. */
  static boolean areApart(List<Summand> bag) {
    for (int i = 0; i < bag.size(); i++) {
      for (Summand other : bag.subList(0, i)) {
        if (!same(other.key, bag.get(i).key).equals(FALSE)) {
          return false;
        }
      }
    }
    return true;
  }

  static List<Expr> leaves(Expr key) {
    return key.is(Kind.TUPLE)
        ? key.parts.stream().flatMap(part -> leaves(part).stream()).toList()
        : List.of(key);
  }

  /** A branch that binds its rows. */
  Expr close() {
    List<Expr> parts = List.of(condition, key, tuple(terms()));
    int height = 1 + Math.max(condition.height, Math.max(key.height, parts.get(2).height));
    Map<RowVariable, RowVariable> bound = new HashMap<>();
    List<RowVariable> sorted = new ArrayList<>(rows);
    sorted.sort(Comparator.comparing(row -> row.table().toString()));
    sorted.forEach(row -> bound.put(row, new RowVariable(height, bound.size(), row.table())));
    Renaming renaming = new Renaming(bound);
    return new Expr(
        Kind.BRANCH,
        new Expr.Bound(height, renaming.rows(sorted)),
        parts.stream().map(renaming).toList());
  }

  Expr term(int column) {
    return values.get(column).term();
  }

  List<Expr> terms() {
    return values.stream().map(Meaning::term).toList();
  }

  Summand where(Expr further) {
    return new Summand(rows, and(condition, further), key, values);
  }

  /** Without each row that a key shows to be one of the rows around it. */
  Summand pinned() {
    for (RowVariable own : rows) {
      for (RowVariable outer : condition.rows()) {
        if (!rows.contains(outer) && own.table().areOne(own, outer, Logic.conjuncts(condition))) {
          Renaming renaming = new Renaming(Map.of(own, outer));
          return new Summand(
                  rows.stream().filter(row -> !row.equals(own)).toList(),
                  renaming.apply(condition),
                  renaming.apply(key),
                  values.stream().map(value -> value.renamed(renaming)).toList())
              .pinned();
        }
      }
    }
    return this;
  }

  /** The term in words of the rows around this summand alone, if its equations allow. */
  Optional<Expr> fromOutside(Expr term) {
    Map<Expr, Expr> equal = new HashMap<>();
    for (Expr fact : Logic.conjuncts(condition)) {
      for (int side = 0; fact.is(Kind.SAME) && side < 2; side++) {
        if (Collections.disjoint(fact.part(side).rows(), rows)) {
          equal.put(fact.part(1 - side), fact.part(side));
        }
      }
    }
    return Optional.of(replaced(term, equal)).filter(t -> Collections.disjoint(t.rows(), rows));
  }

  private static Expr replaced(Expr term, Map<Expr, Expr> equal) {
    Expr other = term.newest == 0 ? term : equal.get(term);
    return other != null ? other : term.map(part -> replaced(part, equal));
  }

  Summand withKey(Expr other) {
    return new Summand(rows, condition, other, values);
  }

  /** With keys that no summand with another tag has. */
  Summand tagged(int tag) {
    return withKey(tuple(Expr.of(tag), key));
  }

  Summand withValues(List<Meaning> other) {
    return new Summand(rows, condition, key, other);
  }

  Summand withTerms(List<Expr> terms) {
    return withValues(terms.stream().map(term -> new Meaning(term, null)).toList());
  }

  Summand followedBy(List<Meaning> more) {
    return withValues(concat(values, more));
  }

  /** Each of its rows beside each of the other's, which may depend on it. */
  Summand times(Summand other) {
    return new Summand(
        concat(rows, other.rows),
        and(condition, other.condition),
        tuple(key, other.key),
        concat(values, other.values));
  }

  static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
