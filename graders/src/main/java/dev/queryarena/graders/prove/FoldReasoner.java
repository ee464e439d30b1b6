package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Expr.ZERO;
import static dev.queryarena.graders.prove.Logic.choose;
import static dev.queryarena.graders.prove.Logic.less;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.or;
import static dev.queryarena.graders.prove.Logic.same;

import com.google.common.collect.Sets;
import dev.queryarena.graders.prove.Expr.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds out what folds come to under a reasoner's assumptions, and which of them are equal. */
final class FoldReasoner {
  /** The steps that one question may take, in each round of asking them all. */
  private static final List<Long> ALLOWANCES = List.of(3_000L, 30_000L, 300_000L);

  private final Reasoner reasoner;
  private final Set<Object> tried = new HashSet<>();

  FoldReasoner(Reasoner reasoner) {
    this.reasoner = reasoner;
  }

  /** Whether it has found out something new about a fold of the formula. */
  boolean learnAbout(Expr formula) {
    Set<Expr> own = foldsOf(formula);
    if (own.stream().anyMatch(this::findWitness)) {
      return true;
    }
    Set<Expr> assumed = assumedFolds();
    List<List<Expr>> pairs =
        Summand.concat(FoldPairs.alike(own, own), FoldPairs.alike(own, assumed));
    Set<List<Expr>> aligned =
        FoldPairs.aligned(reasoner.known.reduce(formula), reasoner.known.rewrites.keySet());
    // The right question is mostly quick, and the wrong ones are slow to fail.
    for (long steps : ALLOWANCES) {
      if (aligned.stream().anyMatch(pair -> unify(pair, 10 * steps))
          || pairs.stream().anyMatch(pair -> unify(pair, steps))) {
        return true;
      }
      if (own.stream().anyMatch(fold -> ask(fold, steps, () -> simplify(fold)))) {
        return true;
      }
    }
    return reasoner.mayExpand() && Sets.union(own, assumed).stream().anyMatch(this::spellOut);
  }

  /** Simplifies the assumed folds that use a row newer than this one. */
  boolean simplifyAll(int oldest) {
    boolean learnt = false;
    for (Expr fold : Sets.filter(assumedFolds(), fold -> fold.newest > oldest)) {
      learnt |= !fold.is(Kind.EXISTS) && ask(fold, ALLOWANCES.get(1), () -> simplify(fold));
    }
    return learnt;
  }

  private Set<Expr> foldsOf(Expr formula) {
    Set<Expr> folds = new LinkedHashSet<>();
    for (Expr fold : formula.surface(Expr::isFold)) {
      folds.addAll(reasoner.known.reduce(fold).surface(Expr::isFold));
    }
    return folds;
  }

  private Set<Expr> assumedFolds() {
    Set<Expr> folds = new LinkedHashSet<>();
    Consumer<Expr> add =
        term -> folds.addAll(term.hasFold() ? term.surface(Expr::isFold) : List.of());
    reasoner.known.rewrites.keySet().forEach(add);
    reasoner.known.rewrites.values().forEach(add);
    reasoner.known.clauses.forEach(add);
    return folds;
  }

  private boolean findWitness(Expr fold) {
    return fold.is(Kind.EXISTS)
        && tried.add(List.of(fold))
        && new WitnessSearch(reasoner, fold.part(0), List.of()).find(witness -> true)
        && learn(fold, TRUE);
  }

  /** A question that has been answered is not asked again. */
  private boolean ask(Object topic, long steps, BooleanSupplier question) {
    if (tried.contains(topic) || !reasoner.mayCompare()) {
      return false;
    }
    Optional<Boolean> answer = reasoner.known.premises.within(steps, question);
    answer.ifPresent(given -> tried.add(topic));
    return answer.orElse(false);
  }

  /** Most pairs are equal whatever is assumed, and come up many times with other rows. */
  private boolean unify(List<Expr> pair, long steps) {
    Expr one = pair.get(0);
    Expr other = pair.get(1);
    Set<Expr> topic = Set.copyOf(pair);
    if (tried.contains(topic) || !reasoner.mayCompare()) {
      return false;
    }
    Premises premises = reasoner.known.premises;
    Expr both = FoldPairs.closed(one, other);
    if (!premises.equalFolds.containsKey(both)) {
      premises
          .within(
              steps, () -> Containment.areEqual(reasoner.comparingAfresh(), one.parts, other.parts))
          .ifPresent(
              always -> {
                premises.equalFolds.put(both, always);
                premises.equalFolds.put(FoldPairs.closed(other, one), always);
              });
    }
    if (!premises.equalFolds.getOrDefault(both, false)
        && !ask(
            topic,
            steps,
            () -> Containment.areEqual(reasoner.comparing(), one.parts, other.parts))) {
      return false;
    }
    tried.add(topic);
    if (one.is(Kind.TOTAL)) {
      // Equal bags are empty together, which is what makes a sum NULL.
      boolean fewer = one.parts.size() < other.parts.size();
      learn(Folds.anyRow((fewer ? one : other).parts), Folds.anyRow((fewer ? other : one).parts));
    }
    return learn(one, other);
  }

  /** Says in terms of rows what it is to be the least or the greatest, or to count two. */
  private boolean spellOut(Expr fold) {
    Knowledge known = reasoner.known;
    boolean extreme = fold.is(Kind.MIN) || fold.is(Kind.MAX);
    if (!(extreme || Folds.isCount(fold)) || !known.spelt.add(fold)) {
      return false;
    }
    List<Summand> bag =
        fold.parts.stream().map(part -> Summand.open(part, known.premises)).toList();
    if (!extreme) {
      Expr two = Folds.anyTwo(bag, (one, other) -> TRUE, known.premises);
      known.learn(Logic.either(less(fold, Expr.of(2)), not(two), two));
      return true;
    }
    Function<Summand, Expr> beats =
        row -> fold.is(Kind.MIN) ? less(row.term(0), fold) : less(fold, row.term(0));
    Expr any = Folds.anyRow(fold.parts);
    any.surface(Expr::isFold).forEach(this::findWitness);
    known.learn(not(Folds.exists(Summand.filter(bag, beats))));
    known.learn(or(not(any), Folds.exists(Summand.filter(bag, row -> same(row.term(0), fold)))));
    reasoner.learnFromForbiddenRows();
    return true;
  }

  private boolean simplify(Expr fold) {
    Premises premises = reasoner.known.premises;
    Reasoner outer = reasoner.comparing();
    List<Expr> possible = new ArrayList<>();
    List<Summand> bag = new ArrayList<>();
    List<Reasoner> inside = new ArrayList<>();
    for (Expr branch : fold.parts) {
      Summand summand = Summand.open(branch, premises);
      Reasoner within = outer.given(summand);
      if (!within.refutes(summand.condition())) {
        possible.add(branch);
        bag.add(summand);
        inside.add(within);
      }
    }
    if (possible.size() < fold.parts.size()) {
      return learn(fold, Folds.over(fold.kind, fold.head, possible));
    } else if (fold.is(Kind.EXISTS) || fold.is(Kind.FOLD)) {
      return false;
    } else if (fold.is(Kind.TOTAL)) {
      return Containment.hasOneRowAtMost(outer, bag)
          && learn(
              fold, choose(Folds.anyRow(possible), Folds.extreme(Kind.MAX, bag, premises), ZERO));
    }
    // If all rows have one value, that is the least and the greatest.
    Expr value = inside.get(0).known.reduce(bag.get(0).term(0));
    Predicate<Expr> isEveryValue =
        candidate ->
            IntStream.range(0, bag.size())
                .allMatch(i -> inside.get(i).proves(same(bag.get(i).term(0), candidate)));
    Set<RowVariable> inner = new HashSet<>(inside.get(0).known.introduced);
    reasoner.known.introduced.forEach(inner::remove);
    if (Collections.disjoint(value.rows(), inner) && isEveryValue.test(value)) {
      return learn(fold, choose(Folds.anyRow(possible), value, NULL));
    }
    for (Expr branch : possible) {
      List<Expr> found = new ArrayList<>();
      new WitnessSearch(outer, branch, List.of())
          .find(at -> found.add(at.apply(Folds.value(branch))));
      if (!found.isEmpty()
          && bag.stream()
              .allMatch(part -> outer.given(part).proves(same(part.term(0), found.get(0))))) {
        return learn(fold, found.get(0));
      }
    }
    return false;
  }

  private boolean learn(Expr fold, Expr equal) {
    reasoner.known.learn(fold, equal);
    return true;
  }
}
