package dev.queryarena.graders.search.generate;

import dev.queryarena.graders.search.generate.Goal.Priority;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the two sides of a comparison equal where that takes a change of two variables at once: one
 * is tried at value after value, and the other is solved for each time.
 */
final class Equations {
  private static final int NEIGHBOURS = 80;

  private final Operation atom;
  private final Variable tried;
  private final Variable solved;
  private final RandomChoices random;

  private Equations(Operation atom, Variable tried, Variable solved, RandomChoices random) {
    this.atom = atom;
    this.tried = tried;
    this.solved = solved;
    this.random = random;
  }

  /** Leaves the variables as they were, unless it meets all that they must. */
  static boolean solve(
      Operation comparison, Variable tried, Variable solved, RandomChoices random) {
    Move restore = Move.of(tried, tried.value()).and(solved, solved.value());
    BigDecimal start = tried.domain.position(tried.value());
    Equations equations =
        new Equations(Operation.of("=", comparison.at(0), comparison.at(1)), tried, solved, random);
    if (start != null && (equations.eliminate(start) || equations.scan(start))) {
      return true;
    }
    restore.swap();
    return false;
  }

  /** With a second equation to keep, the gap in this one is followed along a line to its zero. */
  private boolean eliminate(BigDecimal start) {
    for (Goal goal : solved.goals) {
      if (goal.truth()
          && goal.condition() instanceof Operation kept
          && kept.is("=")
          && !kept.operands().equals(atom.operands())) {
        // Both points must have a whole solution, which a step of 60 usually keeps.
        BigDecimal stride = tried.domain.unit().multiply(BigDecimal.valueOf(60));
        BigDecimal near = gapAt(start, kept);
        BigDecimal far = gapAt(start.add(stride), kept);
        if (near != null && far != null && near.compareTo(far) != 0) {
          BigDecimal way =
              near.multiply(stride).divide(near.subtract(far), 9, RoundingMode.HALF_UP);
          if (gapAt(start.add(way), kept) != null && isSolved()) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** For products and quotients, which have a whole solution only here and there. */
  private boolean scan(BigDecimal start) {
    List<BigDecimal> positions = new ArrayList<>();
    for (int i = 1; i < NEIGHBOURS; i++) {
      positions.add(
          start.add(
              tried.domain.unit().multiply(BigDecimal.valueOf(i % 2 == 0 ? i / 2 : -(i / 2)))));
    }
    List<BigDecimal> all = new ArrayList<>(divisors());
    all.addAll(positions);
    return all.stream().anyMatch(position -> gapAt(position, atom) != null && isSolved());
  }

  private List<BigDecimal> divisors() {
    List<BigDecimal> divisors = new ArrayList<>();
    for (Quantity side : atom.operands()) {
      if (side instanceof Known constant && constant.value() instanceof Long product) {
        for (long factor = 2;
            factor < 10_000 && factor <= product && divisors.size() < NEIGHBOURS;
            factor++) {
          if (product % factor == 0) {
            divisors.add(BigDecimal.valueOf(factor));
          }
        }
      }
    }
    return divisors;
  }

  /** The gap between the atom's sides once the equation holds; null if it cannot. */
  private @Nullable BigDecimal gapAt(BigDecimal position, Operation equation) {
    tried.set(tried.domain.at(position));
    Object before = solved.value();
    for (BigDecimal edge :
        tried.value() == null
            ? List.<BigDecimal>of()
            : new AxisMoves(equation, solved).edges(random)) {
      solved.set(solved.domain.at(edge));
      BigDecimal left = Domain.positionOf(atom.at(0).value());
      BigDecimal right = Domain.positionOf(atom.at(1).value());
      if (left != null && right != null && Boolean.TRUE.equals(equation.value())) {
        return left.subtract(right);
      }
    }
    solved.set(before);
    return null;
  }

  private boolean isSolved() {
    return Goal.isMet(atom, true)
        && Stream.concat(tried.goals.stream(), solved.goals.stream())
            .allMatch(goal -> goal.priority() == Priority.WISH || goal.isMet());
  }
}
