package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Expr.ZERO;
import static dev.queryarena.graders.prove.Logic.choose;
import static dev.queryarena.graders.prove.Logic.same;

import dev.queryarena.graders.prove.Expr.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds out what folds come to under a reasoner's assumptions, and which of them are equal. */
final class FoldReasoner {
  /** How many of the folds that look most like one it is compared with. */
  private static final int RIVALS = 2;

  private final Reasoner reasoner;
  private final Set<Object> tried = new HashSet<>();

  FoldReasoner(Reasoner reasoner) {
    this.reasoner = reasoner;
  }

  /** Whether it has found out something new about a fold of the formula. */
  boolean learnAbout(Expr formula) {
    Knowledge known = reasoner.known;
    Set<Expr> own = new LinkedHashSet<>();
    formula.surface(Expr::isFold).forEach(f -> own.addAll(known.reduce(f).surface(Expr::isFold)));
    return own.stream().anyMatch(this::findWitness)
        || unifyAny(own, own)
        || unifyAny(own, assumedFolds())
        || own.stream().anyMatch(this::simplify);
  }

  boolean simplifyAll() {
    boolean learnt = false;
    for (Expr fold : assumedFolds()) {
      learnt |= !fold.is(Kind.EXISTS) && simplify(fold);
    }
    return learnt;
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

  private boolean unifyAny(Set<Expr> folds, Set<Expr> others) {
    List<List<Expr>> pairs = new ArrayList<>();
    for (Expr fold : folds) {
      others.stream()
          .filter(other -> other.is(fold.kind) && other.head.equals(fold.head))
          .filter(other -> !other.contains(fold) && !fold.contains(other))
          .map(other -> List.of(fold, other))
          .sorted(Comparator.comparingInt(FoldReasoner::distance))
          .limit(RIVALS)
          .forEach(pairs::add);
    }
    pairs.sort(Comparator.comparingInt(FoldReasoner::distance));
    for (List<Expr> pair : pairs) {
      if (tried.add(Set.copyOf(pair))
          && reasoner.mayCompare()
          && Containment.areEqual(reasoner.comparing(), pair.get(0).parts, pair.get(1).parts)) {
        return learn(pair.get(0), pair.get(1));
      }
    }
    return false;
  }

  private static int distance(List<Expr> pair) {
    return Long.bitCount(pair.get(0).looks ^ pair.get(1).looks)
        + 4 * Long.bitCount(valueLooks(pair.get(0)) ^ valueLooks(pair.get(1)));
  }

  private static long valueLooks(Expr fold) {
    return fold.parts.stream().mapToLong(branch -> branch.part(2).looks).reduce(0, (a, b) -> a | b);
  }

  private boolean simplify(Expr fold) {
    if (!tried.add(fold) || !reasoner.mayCompare()) {
      return false;
    }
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
