package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.ONE;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Expr.ZERO;
import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.choose;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.notNull;
import static dev.queryarena.graders.prove.Logic.or;
import static dev.queryarena.graders.prove.Logic.same;
import static dev.queryarena.graders.prove.Logic.tuple;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Builds the terms that range over a bag. A sum of sums, or a least of leasts, becomes one fold.
 */
final class Folds {
  private Folds() {}

  static Expr exists(List<Summand> bag) {
    return anyRow(Lists.transform(bag, part -> asSet(part.withValues(List.of())).close()));
  }

  static Expr count(List<Summand> bag) {
    return over(
        Kind.TOTAL,
        "",
        Summand.close(bag.stream().map(part -> part.withTerms(List.of(ONE))).toList()));
  }

  /** The sum of the values of the first column that are not NULL; 0 if there are none. */
  static Expr total(List<Summand> bag, Premises premises) {
    List<Summand> branches = new ArrayList<>();
    boolean apart = Summand.areApart(bag);
    bag.forEach(summand -> addTotal(summand, summand.term(0), apart, branches, premises));
    return over(Kind.TOTAL, "", Summand.close(branches));
  }

  /** MIN or MAX of the first column. */
  static Expr extreme(Kind kind, List<Summand> bag, Premises premises) {
    // What a join reads from a group is then what a correlated subquery gives.
    Expr only = bag.size() == 1 ? bag.get(0).fromOutside(bag.get(0).term(0)).orElse(null) : null;
    if (only != null) {
      return choose(exists(bag), only, NULL);
    }
    List<Expr> branches = new ArrayList<>();
    for (Summand summand : bag) {
      Expr value = summand.term(0);
      if (value.is(kind)) {
        for (Expr branch : value.parts) {
          Summand inner = Summand.open(branch, premises);
          branches.add(asSet(summand.times(inner).withValues(inner.values())).close());
        }
      } else {
        branches.add(asSet(summand.where(notNull(value)).withTerms(List.of(value))).close());
      }
    }
    Collections.sort(branches);
    return over(kind, "", branches);
  }

  /** Some function of the bag. */
  static Expr opaque(String name, List<Summand> bag) {
    return over(Kind.FOLD, name, Summand.close(bag));
  }

  /** Whether two rows of the bag are related in some way. */
  static Expr anyTwo(
      List<Summand> bag, BiFunction<Summand, Summand, Expr> related, Premises premises) {
    List<Summand> pairs = new ArrayList<>();
    for (Summand other : Summand.copy(bag, premises)) {
      for (Summand one : bag) {
        pairs.add(
            one.times(other)
                .where(and(not(same(one.key(), other.key())), related.apply(one, other))));
      }
    }
    return exists(Summand.filter(pairs, pair -> TRUE));
  }

  /** Whether any of the branches has a row. */
  static Expr anyRow(List<Expr> branches) {
    List<Expr> cases = new ArrayList<>();
    for (Expr branch : branches) {
      Expr condition = branch.part(0);
      cases.add(
          condition.equals(FALSE) || bindsNothing(branch)
              ? condition
              : Expr.node(
                  Kind.EXISTS,
                  List.of(
                      new Expr(Kind.BRANCH, branch.head, List.of(condition, tuple(), tuple())))));
    }
    return or(cases);
  }

  static Expr over(Kind kind, Object head, List<Expr> all) {
    List<Expr> branches = all.stream().filter(branch -> !branch.part(0).equals(FALSE)).toList();
    Expr empty = kind == Kind.TOTAL ? ZERO : NULL;
    if (kind == Kind.EXISTS) {
      return anyRow(branches);
    } else if (kind != Kind.FOLD && branches.isEmpty()) {
      return empty;
    } else if (kind != Kind.FOLD && branches.size() == 1 && bindsNothing(branches.get(0))) {
      return choose(branches.get(0).part(0), value(branches.get(0)), empty);
    }
    return new Expr(kind, head, branches);
  }

  /** The one value of a branch of TOTAL, MIN or MAX. */
  static Expr value(Expr branch) {
    return branch.part(2).part(0);
  }

  static boolean isCount(Expr term) {
    return term.is(Kind.TOTAL) && term.parts.stream().allMatch(branch -> value(branch).equals(ONE));
  }

  private static boolean bindsNothing(Expr branch) {
    return ((Expr.Bound) branch.head).rows().isEmpty();
  }

  /** With one key for all rows, only the set of values is compared. */
  private static Summand asSet(Summand summand) {
    return summand.withKey(tuple());
  }

  /**
   * An inner sum is opened only if each key stands for one bag of inner rows. That is not so if a
   * sum is in the key, as under DISTINCT, or if another summand has the same key.
   */
  private static void addTotal(
      Summand rows, Expr value, boolean apart, List<Summand> branches, Premises premises) {
    if (addsNothing(value) || rows.condition().equals(FALSE)) {
      return;
    }
    List<Expr> factors = value.is(Kind.TIMES) ? value.parts : List.of(value);
    for (Expr factor : factors) {
      List<Expr> others = new ArrayList<>(factors);
      others.remove(factor);
      Expr rest = Algebra.times(others);
      if (factor.is(Kind.IF) && (addsNothing(factor.part(1)) || addsNothing(factor.part(2)))) {
        // A CASE that adds nothing for some rows is a filter.
        for (int arm = 1; arm <= 2; arm++) {
          Summand some = rows.where(arm == 1 ? factor.part(0) : not(factor.part(0)));
          addTotal(some, Algebra.times(rest, factor.part(arm)), apart, branches, premises);
        }
        return;
      } else if (factor.is(Kind.TOTAL)
          && apart
          && !hasTotal(rows.key())
          && distributes(rest, factor, rows, premises)) {
        List<Summand> bag =
            factor.parts.stream().map(part -> Summand.open(part, premises)).toList();
        for (Summand inner : bag) {
          // No other key is a tuple of three that starts with a tuple.
          Summand both = rows.times(inner).withKey(tuple(tuple(), rows.key(), inner.key()));
          addTotal(
              both, Algebra.times(rest, inner.term(0)), Summand.areApart(bag), branches, premises);
        }
        return;
      }
    }
    Summand adding = rows.where(notNull(value)).withTerms(List.of(value));
    if (!adding.condition().equals(FALSE)) {
      branches.add(adding);
    }
  }

  static boolean hasTotal(Expr term) {
    return term.is(Kind.TOTAL) || (term.hasFold() && term.parts.stream().anyMatch(Folds::hasTotal));
  }

  private static boolean addsNothing(Expr value) {
    return value.equals(ZERO) || value.equals(NULL);
  }

  /** NaN and the infinities survive being multiplied by 0, but not being added up 0 times. */
  private static boolean distributes(Expr factor, Expr total, Summand rows, Premises premises) {
    return Algebra.isWhole(factor)
        || factor.number() != null
        || (isCount(total) && new Reasoner(premises).given(rows).proves(anyRow(total.parts)));
  }
}
