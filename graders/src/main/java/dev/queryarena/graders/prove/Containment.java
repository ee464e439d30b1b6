package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.same;
import static dev.queryarena.graders.prove.Logic.tuple;

import dev.queryarena.graders.prove.Expr.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Shows that one bag is contained in another. For each choice of rows in the first, it finds a
 * choice in the second with the same values, such that different keys stay different. Two finite
 * bags that contain each other are equal.
 */
final class Containment {
  private static final int MOST_SPLITS = 6;

  /** A case of the first bag, with its key and the key that it has in the second. */
  private record Piece(List<RowVariable> rows, Expr condition, Expr key, Expr image) {}

  private final Reasoner outer;
  private final List<Expr> targets;
  private final List<Piece> pieces = new ArrayList<>();

  private Containment(Reasoner outer, List<Expr> targets) {
    // The pieces are told from the outer assumptions by their number, so those must stand still.
    this.outer = outer.given(TRUE);
    this.targets = targets;
  }

  /** The bags are lists of branches, with equally many values. */
  static boolean areEqual(Reasoner reasoner, List<Expr> first, List<Expr> second) {
    return first.equals(second)
        || (isWithin(reasoner, first, second) && isWithin(reasoner, second, first));
  }

  static boolean isWithin(Reasoner reasoner, List<Expr> first, List<Expr> second) {
    return new Containment(reasoner, second).contains(first);
  }

  static boolean hasOneRowAtMost(Reasoner reasoner, List<Summand> bag) {
    return determines(reasoner, bag, row -> tuple(), Summand::key);
  }

  /** Whether any two rows of the bag that agree in one term agree in another. */
  static boolean determines(
      Reasoner reasoner,
      List<Summand> bag,
      Function<Summand, Expr> given,
      Function<Summand, Expr> follows) {
    List<Summand> others = Summand.copy(bag, reasoner.known.premises);
    for (int i = 0; i < bag.size(); i++) {
      for (Summand other : others.subList(i, bag.size())) {
        Summand one = bag.get(i);
        Summand both = one.times(other).where(same(given.apply(one), given.apply(other)));
        Expr goal = same(follows.apply(one), follows.apply(other));
        if (!plainlyHolds(reasoner, both.rows(), both.condition(), goal)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Folds cost much to reason about and seldom matter here, so they count only as they stand. */
  private static boolean plainlyHolds(
      Reasoner reasoner, List<RowVariable> rows, Expr condition, Expr goal) {
    List<Expr> plain =
        Logic.conjuncts(condition).stream().filter(c -> !c.hasFold() || c.is(Kind.SAME)).toList();
    return goal.equals(TRUE)
        || condition.equals(FALSE)
        || reasoner.given(rows, and(plain)).plain().proves(goal);
  }

  private static boolean holdsFor(
      Reasoner reasoner, List<RowVariable> rows, Expr condition, Expr goal) {
    if (plainlyHolds(reasoner, rows, condition, goal)) {
      return true;
    }
    Reasoner full = reasoner.given(rows, condition);
    return full.proves(goal) || full.given(not(goal)).refutes(condition);
  }

  private boolean contains(List<Expr> branches) {
    for (Expr branch : branches) {
      Summand source = Summand.open(branch, outer.known.premises);
      List<Expr> likeliest = new ArrayList<>(targets);
      likeliest.sort(
          Comparator.comparingInt(target -> target.equals(branch) ? -1 : target.distance(branch)));
      if (!covers(outer.given(source), source, likeliest, MOST_SPLITS)) {
        return false;
      }
    }
    return true;
  }

  /** Finds a target for the source under these assumptions, or for each of two cases of it. */
  private boolean covers(Reasoner within, Summand source, List<Expr> likeliest, int splits) {
    if (within.known.isImpossible()) {
      return true;
    }
    WitnessSearch closest = null;
    for (Expr target : likeliest) {
      WitnessSearch search = new WitnessSearch(within, target, source.terms());
      if (search.find(at -> accept(within, source, at.apply(target.part(1))))) {
        return true;
      }
      closest =
          closest == null || search.obstacleLeft() < closest.obstacleLeft() ? search : closest;
    }
    Expr own = assumedWithin(within);
    if (within.refutes(own)) {
      return true;
    } else if (splits == 0) {
      return false;
    }
    int newestOuter =
        outer.known.introduced.stream().mapToInt(RowVariable::number).max().orElse(-1);
    if (own.hasFold() && within.simplifyFolds(newestOuter)) {
      return covers(within, source, likeliest, splits - 1);
    }
    Expr split = split(within, closest);
    return split != null
        && covers(within.given(split), source, likeliest, splits - 1)
        && covers(within.given(not(split)), source, likeliest, splits - 1);
  }

  /** A formula that may decide which target, or which rows, a case of the source goes to. */
  private @Nullable Expr split(Reasoner within, @Nullable WitnessSearch closest) {
    for (Expr clause : within.known.clauses) {
      for (Expr option :
          outer.known.clauses.contains(clause) ? List.<Expr>of() : Logic.disjuncts(clause)) {
        if (option.is(Kind.EXISTS)) {
          return option;
        }
      }
    }
    return closest == null || targets.size() == 1 ? null : closest.obstacle();
  }

  private Expr assumedWithin(Reasoner within) {
    List<Expr> assumed = within.known.assumed;
    return and(assumed.subList(outer.known.assumed.size(), assumed.size()));
  }

  /** Takes the piece if no row of it has the image of another row, of it or of an earlier piece. */
  private boolean accept(Reasoner within, Summand source, Expr image) {
    List<RowVariable> rows = within.known.introduced;
    Piece piece =
        new Piece(
            List.copyOf(rows.subList(outer.known.introduced.size(), rows.size())),
            assumedWithin(within),
            source.key(),
            image);
    Renaming renaming = Renaming.fresh(piece.rows, outer.known.premises);
    for (Piece other : Summand.concat(List.of(piece), pieces)) {
      Expr collide = same(renaming.apply(piece.image), other.image);
      Expr goal = same(renaming.apply(piece.key), other.key);
      if (!collide.equals(FALSE)
          && !Logic.conjuncts(collide).containsAll(Logic.conjuncts(goal))
          && !holdsFor(
              outer,
              Summand.concat(other.rows, renaming.rows(piece.rows)),
              and(collide, other.condition, renaming.apply(piece.condition)),
              goal)) {
        return false;
      }
    }
    pieces.add(piece);
    return true;
  }
}
