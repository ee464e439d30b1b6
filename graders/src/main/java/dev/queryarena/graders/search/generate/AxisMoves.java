package dev.queryarena.graders.search.generate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values of a number or time at which a condition turns. It gallops away from the present
 * value until the two sides change order and then bisects, which sees through any arithmetic,
 * rounding, cast or date part without inverting it.
 */
final class AxisMoves {
  private static final BigDecimal GALLOP = BigDecimal.valueOf(3);
  private static final BigDecimal HALF = new BigDecimal("0.5");
  private static final int UNDEFINED = 2;
  private static final int NEAR_LEAPS = 4;

  private final Operation atom;
  private final Variable variable;
  private final Domain domain;

  AxisMoves(Operation atom, Variable variable) {
    this.atom = atom;
    this.variable = variable;
    this.domain = variable.domain;
  }

  /** Positions on both sides of each turn that it finds. */
  List<BigDecimal> edges(RandomChoices random) {
    List<BigDecimal> edges = new ArrayList<>();
    BigDecimal bound = directBound();
    if (bound != null) {
      BigDecimal below = domain.floor(bound);
      return List.of(below, below.add(domain.step()), below.subtract(domain.step()));
    }
    Object present = variable.value();
    BigDecimal start = domain.position(present);
    if (start != null) {
      edges.addAll(congruences(start));
      int first = random.chance(0.7) ? 1 : -1;
      for (int direction : new int[] {first, -first}) {
        BigDecimal beyond = nextTurn(start, direction, edges);
        if (beyond != null) {
          // An equality holds between two turns, and a periodic part may first wrap around.
          nextTurn(beyond, direction, edges);
        }
      }
      variable.set(present);
    }
    return edges;
  }

  /** The end of a short axis that brings the two sides of the comparison closer, if one does. */
  @Nullable Object closestEnd() {
    Object present = variable.value();
    Object best = null;
    double least = gap();
    for (BigDecimal end : List.of(domain.min(), domain.max())) {
      variable.set(domain.at(end));
      if (end.abs().doubleValue() < Short.MAX_VALUE && gap() < least) {
        least = gap();
        best = variable.value();
      }
    }
    variable.set(present);
    return best;
  }

  private double gap() {
    BigDecimal left = Domain.positionOf(atom.at(0).value());
    BigDecimal right = Domain.positionOf(atom.at(1).value());
    return left == null || right == null
        ? Double.POSITIVE_INFINITY
        : left.subtract(right).abs().doubleValue();
  }

  private @Nullable BigDecimal directBound() {
    for (int side = 0; side < 2 && atom.isComparison(); side++) {
      Quantity other = atom.at(1 - side);
      if (atom.at(side) instanceof Variable alone
          && alone.root() == variable
          && (!(other instanceof Operation) || !Variable.in(List.of(other)).contains(variable))) {
        return domain.position(other.value());
      }
    }
    return null;
  }

  /** Adds the last position before a turn and the first after it, which it also returns. */
  private @Nullable BigDecimal nextTurn(BigDecimal start, int direction, List<BigDecimal> edges) {
    int order = orderAt(start);
    BigDecimal end = direction > 0 ? domain.max() : domain.min();
    BigDecimal same = start;
    BigDecimal jump = domain.unit().multiply(BigDecimal.valueOf(direction));
    for (int leaps = 0; same.compareTo(end) != 0; leaps++) {
      // Most conditions turn at most once, so the far end shows whether the way is worth it.
      if (leaps == NEAR_LEAPS && orderAt(end) == order && !GoalSolver.isPeriodic(atom)) {
        return null;
      }
      BigDecimal next = start.add(jump).max(domain.min()).min(domain.max());
      int there = orderAt(next);
      if (there == UNDEFINED && order != UNDEFINED) {
        return null;
      }
      if (there != order) {
        return bisect(same, next, order, edges);
      }
      same = next;
      jump = jump.multiply(GALLOP);
    }
    return null;
  }

  private BigDecimal bisect(BigDecimal from, BigDecimal to, int order, List<BigDecimal> edges) {
    BigDecimal same = from;
    BigDecimal changed = to;
    while (same.subtract(changed).abs().compareTo(domain.step().add(domain.step())) >= 0) {
      BigDecimal middle = domain.floor(same.add(changed).multiply(HALF));
      if (middle.compareTo(same) == 0 || middle.compareTo(changed) == 0) {
        break;
      }
      if (orderAt(middle) == order) {
        same = middle;
      } else {
        changed = middle;
      }
    }
    edges.add(same);
    edges.add(changed);
    return changed;
  }

  private int orderAt(BigDecimal position) {
    variable.set(domain.at(position));
    Integer order = atom.order();
    return order == null ? UNDEFINED : order;
  }

  /** Solves {@code (a * x + b) % m = r}, which has too many turns to bisect. */
  private List<BigDecimal> congruences(BigDecimal near) {
    for (int side = 0; side < 2 && atom.isComparison(); side++) {
      if (atom.at(side) instanceof Operation modulo
          && (modulo.is("%") || modulo.is("mod"))
          && modulo.at(1).value() instanceof Long modulus
          && modulus > 1
          && atom.at(1 - side).value() instanceof Long remainder
          && valueAt(modulo.at(0), 0) instanceof Long atZero
          && valueAt(modulo.at(0), 1) instanceof Long atOne) {
        BigInteger factor = BigInteger.valueOf(atOne).subtract(BigInteger.valueOf(atZero));
        BigInteger rest = BigInteger.valueOf(remainder).subtract(BigInteger.valueOf(atZero));
        BigInteger shared = factor.gcd(BigInteger.valueOf(modulus));
        BigInteger period = BigInteger.valueOf(modulus).divide(shared);
        BigInteger least =
            rest.divide(shared).multiply(factor.divide(shared).modInverse(period)).mod(period);
        BigInteger nearby = least.add(near.toBigInteger().divide(period).multiply(period));
        return List.of(least, nearby, nearby.add(period), nearby.subtract(period)).stream()
            .map(BigDecimal::new)
            .toList();
      }
    }
    return List.of();
  }

  private @Nullable Object valueAt(Quantity quantity, long value) {
    variable.set(domain.fit(value));
    return domain.family() == Domain.Family.WHOLE ? quantity.value() : null;
  }
}
