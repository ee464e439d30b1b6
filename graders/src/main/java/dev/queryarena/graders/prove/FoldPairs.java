package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.tuple;

import com.google.common.collect.Sets;
import dev.queryarena.graders.prove.Expr.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Guesses which folds are worth comparing. No proof depends on a guess being right. */
final class FoldPairs {
  /** How many of the folds that look most like one it is compared with. */
  private static final int RIVALS = 2;

  private FoldPairs() {}

  /** Those that stand at the same place on both sides of an equation, or of a goal and a fact. */
  static Set<List<Expr>> aligned(Expr goal, Collection<Expr> facts) {
    Set<List<Expr>> pairs = new LinkedHashSet<>();
    for (Expr atom :
        goal.surface(term -> term.hasFold() && (term.is(Kind.SAME) || term.is(Kind.LESS)))) {
      if (atom.is(Kind.SAME)) {
        align(atom.part(0), atom.part(1), pairs);
      }
      for (Expr fact : facts) {
        if (fact.hasFold() && fact.rows().equals(atom.rows())) {
          align(atom, fact, pairs);
        }
      }
    }
    return pairs;
  }

  private static void align(Expr one, Expr other, Set<List<Expr>> pairs) {
    if (!one.hasFold() || one.kind != other.kind || !one.head.equals(other.head)) {
      return;
    } else if (one.isFold()) {
      if (mayBeEqual(one, other) && Folds.isCount(one) == Folds.isCount(other)) {
        pairs.add(List.of(one, other));
      }
      return;
    }
    if (one.parts.size() == other.parts.size()) {
      for (int i = 0; i < one.parts.size(); i++) {
        align(one.part(i), other.part(i), pairs);
      }
    }
  }

  /** Those that look most alike, the likeliest first. */
  static List<List<Expr>> alike(Set<Expr> folds, Set<Expr> others) {
    List<List<Expr>> pairs = new ArrayList<>();
    for (Expr fold : folds) {
      others.stream()
          .filter(other -> other.is(fold.kind) && other.head.equals(fold.head))
          .filter(other -> mayBeEqual(fold, other))
          .map(other -> List.of(fold, other))
          .sorted(Comparator.comparingInt(FoldPairs::distance))
          .limit(RIVALS)
          .forEach(pairs::add);
    }
    pairs.sort(Comparator.comparingInt(FoldPairs::distance));
    return pairs;
  }

  /** One fold of other rows has been found equal by now, if it is. */
  private static boolean mayBeEqual(Expr one, Expr other) {
    return !other.contains(one)
        && !one.contains(other)
        && (tables(one).isEmpty()
            || tables(other).isEmpty()
            || !Collections.disjoint(tables(one), tables(other)))
        && !(one.size == other.size
            && one.looks == other.looks
            && !one.rows().equals(other.rows())
            && closed(one).equals(closed(other)));
  }

  private static List<BaseTable> tables(Expr fold) {
    return fold.parts.stream()
        .flatMap(branch -> ((Expr.Bound) branch.head).rows().stream())
        .map(RowVariable::table)
        .toList();
  }

  private static int distance(List<Expr> pair) {
    return 2 * Sets.symmetricDifference(pair.get(0).rows(), pair.get(1).rows()).size()
        + (Folds.isCount(pair.get(0)) == Folds.isCount(pair.get(1)) ? 0 : 20)
        + Long.bitCount(pair.get(0).looks ^ pair.get(1).looks)
        + 4 * Long.bitCount(valueLooks(pair.get(0)) ^ valueLooks(pair.get(1)));
  }

  private static long valueLooks(Expr fold) {
    return fold.parts.stream().mapToLong(branch -> branch.part(2).looks).reduce(0, (a, b) -> a | b);
  }

  /** The folds with their free rows bound, so that the names of those do not show. */
  static Expr closed(Expr... folds) {
    Expr all = tuple(folds);
    return new Summand(List.copyOf(all.rows()), TRUE, all, List.of()).close();
  }
}
