package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.ZERO;
import static dev.queryarena.graders.prove.Logic.isNull;
import static dev.queryarena.graders.prove.Logic.less;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.same;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Kind;
import dev.queryarena.schema.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Builds sums and products of exact numbers, and comparisons with constants. A term may be NULL
 * and, unless it is {@link #isWhole whole}, NaN or infinite. So {@code 0 * x} is not 0, {@code x -
 * x} does not cancel for a decimal, and no comparison is multiplied by a negative number.
 */
final class Algebra {
  private Algebra() {}

  static Expr plus(Expr first, Expr second) {
    return plus(List.of(first, second));
  }

  static Expr plus(List<Expr> terms) {
    BigDecimal constant = BigDecimal.ZERO;
    Map<Expr, BigDecimal> multiples = new LinkedHashMap<>();
    List<Expr> parts = new ArrayList<>();
    for (Expr term : flattened(Kind.PLUS, terms)) {
      BigDecimal number = term.number();
      if (term.equals(NULL)) {
        return NULL;
      } else if (number != null) {
        constant = constant.add(number);
      } else {
        BigDecimal factor = constantOf(term, Kind.TIMES, BigDecimal.ONE);
        Expr rest = term.is(Kind.TIMES) ? times(withoutConstant(term)) : term;
        if (isWhole(rest) || multiples.getOrDefault(rest, factor).signum() == factor.signum()) {
          multiples.merge(rest, factor, BigDecimal::add);
        } else {
          parts.add(term);
        }
      }
    }
    multiples.forEach((term, factor) -> parts.add(times(Expr.of(factor), term)));
    return joined(Kind.PLUS, constant, BigDecimal.ZERO, parts);
  }

  static Expr negated(Expr term) {
    return times(Expr.of(-1), term);
  }

  static Expr times(Expr first, Expr second) {
    return times(List.of(first, second));
  }

  static Expr times(List<Expr> factors) {
    BigDecimal constant = BigDecimal.ONE;
    List<Expr> parts = new ArrayList<>();
    for (Expr factor : flattened(Kind.TIMES, factors)) {
      BigDecimal number = factor.number();
      if (factor.equals(NULL)) {
        return NULL;
      } else if (number != null) {
        constant = constant.multiply(number, MathContext.UNLIMITED);
      } else {
        parts.add(factor);
      }
    }
    if (Math.abs(constant.scale()) > Encoding.MOST_DIGITS
        || constant.precision() > Encoding.MOST_DIGITS) {
      throw new Unprovable("a very long number");
    } else if (parts.size() == 1 && constant.compareTo(BigDecimal.ONE) != 0) {
      Expr factor = Expr.of(constant);
      if (parts.get(0).is(Kind.PLUS)) {
        return plus(Lists.transform(parts.get(0).parts, part -> times(factor, part)));
      } else if (constant.signum() == 0 && isInteger(parts.get(0))) {
        return ZERO;
      }
    }
    return joined(Kind.TIMES, constant, BigDecimal.ONE, parts);
  }

  /** Whether it is a finite whole number or NULL. */
  static boolean isWhole(Expr term) {
    BigDecimal number = term.number();
    return switch (term.kind) {
      case CONSTANT -> number == null ? term.equals(NULL) : number.scale() <= 0;
      case FIELD, APPLY -> Encoding.declaredType(term).type().isInteger() && stairsAreFinite(term);
      case IF -> isWhole(term.part(1)) && isWhole(term.part(2));
      case PLUS, TIMES -> term.parts.stream().allMatch(Algebra::isWhole);
      case TOTAL, MIN, MAX -> term.parts.stream().allMatch(part -> isWhole(Folds.value(part)));
      default -> false;
    };
  }

  /** The number of which its finite values are whole multiples, if one is known. */
  static @Nullable BigDecimal grain(Expr term) {
    return isWhole(term) ? BigDecimal.ONE : declaredGrain(term);
  }

  static Expr equalTo(Expr term, BigDecimal number) {
    BigDecimal offset = constantOf(term, Kind.PLUS, BigDecimal.ZERO);
    BigDecimal quotient = divided(number, term);
    BigDecimal grain = grain(term);
    if (offset.signum() != 0) {
      return same(plus(withoutConstant(term)), Expr.of(number.subtract(offset)));
    } else if (quotient != null) {
      return same(times(withoutConstant(term)), Expr.of(quotient));
    } else if (grain != null && number.remainder(grain).signum() != 0) {
      return FALSE;
    } else if (Folds.isCount(term) && number.signum() <= 0) {
      return number.signum() == 0 ? not(Folds.anyRow(term.parts)) : FALSE;
    }
    return Expr.node(Kind.SAME, List.of(term, Expr.of(number)));
  }

  /** Where a term has a grain, a comparison with a constant takes the one form {@code term < c}. */
  static Expr below(Expr low, Expr high) {
    BigDecimal floor = low.number();
    BigDecimal ceiling = high.number();
    if (floor != null && ceiling != null) {
      return Expr.of(floor.compareTo(ceiling) < 0);
    } else if (floor == null && ceiling == null) {
      return Expr.node(Kind.LESS, List.of(low, high));
    }
    Expr term = floor == null ? low : high;
    BigDecimal number = requireNonNull(floor == null ? ceiling : floor);
    BiFunction<Expr, BigDecimal, Expr> likewise =
        (other, bound) -> floor == null ? less(other, Expr.of(bound)) : less(Expr.of(bound), other);
    BigDecimal offset = constantOf(term, Kind.PLUS, BigDecimal.ZERO);
    BigDecimal quotient = divided(number, term);
    BigDecimal grain = grain(term);
    if (offset.signum() != 0) {
      return likewise.apply(plus(withoutConstant(term)), number.subtract(offset));
    } else if (quotient != null) {
      return likewise.apply(times(withoutConstant(term)), quotient);
    } else if (grain == null) {
      return Expr.node(Kind.LESS, List.of(low, high));
    } else if (floor != null) {
      return not(less(term, Expr.of(rounded(number, grain, RoundingMode.FLOOR).add(grain))));
    }
    return belowStep(term, rounded(number, grain, RoundingMode.CEILING));
  }

  static BigDecimal rounded(BigDecimal number, BigDecimal grain, RoundingMode mode) {
    return number.divide(grain, 0, mode).multiply(grain);
  }

  private static Expr belowStep(Expr term, BigDecimal step) {
    if (Folds.isCount(term) && step.compareTo(BigDecimal.ONE) <= 0) {
      return step.signum() > 0 ? not(Folds.anyRow(term.parts)) : FALSE;
    }
    BigDecimal threshold =
        term.head instanceof Symbol symbol && symbol.stairs() != null
            ? symbol.stairs().threshold(step)
            : null;
    return threshold != null
        ? less(term.part(0), Expr.of(threshold))
        : Expr.node(Kind.LESS, List.of(term, Expr.of(step)));
  }

  /** Whether it is whole and certainly not NULL. */
  private static boolean isInteger(Expr term) {
    return isWhole(term) && isNull(term).equals(FALSE);
  }

  /** The year of an infinite date is infinite, though all other years are whole. */
  private static boolean stairsAreFinite(Expr term) {
    return !Encoding.YEAR.equals(term.head);
  }

  private static @Nullable BigDecimal declaredGrain(Expr term) {
    Type type = Encoding.declaredType(term).type();
    return type.isInteger() ? BigDecimal.ONE : type.equals(Type.DATE) ? Encoding.DAY : null;
  }

  /** The number over the term's constant factor, if that is positive and the quotient exact. */
  private static @Nullable BigDecimal divided(BigDecimal number, Expr term) {
    BigDecimal factor = constantOf(term, Kind.TIMES, BigDecimal.ZERO);
    if (factor.signum() <= 0) {
      return null;
    }
    BigDecimal quotient = number.divide(factor, MathContext.DECIMAL128);
    return quotient.multiply(factor).compareTo(number) == 0 ? quotient : null;
  }

  private static BigDecimal constantOf(Expr term, Kind kind, BigDecimal otherwise) {
    return term.is(kind) ? Objects.requireNonNullElse(term.part(0).number(), otherwise) : otherwise;
  }

  private static List<Expr> withoutConstant(Expr term) {
    return term.parts.stream().filter(part -> part.number() == null).toList();
  }

  private static List<Expr> flattened(Kind kind, List<Expr> terms) {
    List<Expr> flat = new ArrayList<>();
    terms.forEach(term -> flat.addAll(term.is(kind) ? term.parts : List.of(term)));
    return flat;
  }

  private static Expr joined(Kind kind, BigDecimal constant, BigDecimal neutral, List<Expr> parts) {
    parts.removeIf(Expr.of(neutral)::equals);
    if (constant.compareTo(neutral) != 0 || parts.isEmpty()) {
      parts.add(Expr.of(constant));
    }
    Collections.sort(parts);
    return parts.size() == 1 ? parts.get(0) : Expr.node(kind, parts);
  }
}
