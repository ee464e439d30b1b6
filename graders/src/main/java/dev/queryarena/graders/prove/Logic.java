package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.TRUE;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Kind;
import dev.queryarena.graders.prove.Expr.Slot;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Builds formulas, tuples and choices, with the simplifications that hold everywhere. */
final class Logic {
  private Logic() {}

  static Expr and(Expr... formulas) {
    if (formulas.length == 2 && (formulas[0].equals(TRUE) || formulas[1].equals(TRUE))) {
      return formulas[formulas[0].equals(TRUE) ? 1 : 0];
    }
    return and(List.of(formulas));
  }

  static Expr and(List<Expr> formulas) {
    List<Expr> all = new ArrayList<>();
    for (Expr formula : formulas) {
      if (formula.is(Kind.AND)) {
        all.addAll(formula.parts);
      } else if (formula.equals(FALSE)) {
        return FALSE;
      } else if (!formula.equals(TRUE)) {
        all.add(formula);
      }
    }
    Collections.sort(all);
    List<Expr> sorted = new ArrayList<>(all.size());
    for (Expr formula : all) {
      int opposite = formula.is(Kind.NOT) ? Collections.binarySearch(all, formula.part(0)) : -1;
      if (opposite >= 0 && all.get(opposite).equals(formula.part(0))) {
        return FALSE;
      } else if (sorted.isEmpty() || !sorted.get(sorted.size() - 1).equals(formula)) {
        sorted.add(formula);
      }
    }
    return sorted.isEmpty()
        ? TRUE
        : sorted.size() == 1 ? sorted.get(0) : Expr.node(Kind.AND, sorted);
  }

  static Expr or(Expr... formulas) {
    return or(List.of(formulas));
  }

  static Expr or(List<Expr> formulas) {
    return not(and(Lists.transform(formulas, Logic::not)));
  }

  static Expr not(Expr formula) {
    if (formula.is(Kind.CONSTANT)) {
      return Expr.of(formula.equals(FALSE));
    }
    return formula.is(Kind.NOT) ? formula.part(0) : Expr.node(Kind.NOT, List.of(formula));
  }

  static List<Expr> conjuncts(Expr formula) {
    return formula.is(Kind.AND)
        ? formula.parts
        : formula.equals(TRUE) ? List.of() : List.of(formula);
  }

  static List<Expr> disjuncts(Expr formula) {
    return conjuncts(not(formula)).stream().map(Logic::not).toList();
  }

  static Expr tuple(Expr... parts) {
    return tuple(List.of(parts));
  }

  static Expr tuple(List<Expr> parts) {
    return Expr.node(Kind.TUPLE, parts);
  }

  /** One of two values. */
  static Expr choose(Expr condition, Expr then, Expr otherwise) {
    if (condition.is(Kind.CONSTANT) || then.equals(otherwise)) {
      return condition.equals(FALSE) ? otherwise : then;
    }
    if (condition.is(Kind.NOT)) {
      return choose(condition.part(0), otherwise, then);
    } else if (then.is(Kind.IF) && then.part(0).equals(condition)) {
      return choose(condition, then.part(1), otherwise);
    } else if (then.is(Kind.TOTAL)
        && otherwise.equals(Expr.ZERO)
        && condition.equals(Folds.anyRow(then.parts))) {
      return then;
    }
    return Expr.node(Kind.IF, List.of(condition, then, otherwise));
  }

  /** One of two formulas. */
  static Expr either(Expr condition, Expr then, Expr otherwise) {
    if (then.equals(otherwise)) {
      return then;
    } else if (otherwise.equals(condition)) {
      return and(condition, then);
    } else if (then.equals(TRUE) || otherwise.equals(TRUE)) {
      return then.equals(TRUE) ? or(condition, otherwise) : or(not(condition), then);
    }
    return or(and(condition, then), and(not(condition), otherwise));
  }

  /** IS NOT DISTINCT FROM. */
  static Expr same(Expr first, Expr second) {
    if (first.equals(second)) {
      return TRUE;
    } else if (first.equals(NULL) || second.equals(NULL)) {
      return isNull(first.equals(NULL) ? second : first);
    } else if (first.compareTo(second) < 0) {
      return same(second, first);
    } else if (first.is(Kind.CONSTANT)) {
      return FALSE;
    } else if (first.is(Kind.TUPLE) || second.is(Kind.TUPLE)) {
      return first.kind != second.kind || first.parts.size() != second.parts.size()
          ? FALSE
          : and(
              IntStream.range(0, first.parts.size())
                  .mapToObj(i -> same(first.part(i), second.part(i)))
                  .toList());
    } else if (first.is(Kind.IF) && second.is(Kind.CONSTANT)) {
      return inEachCase(first, value -> same(value, second));
    }
    BigDecimal number = second.number();
    return number != null
        ? Algebra.equalTo(first, number)
        : Expr.node(Kind.SAME, List.of(first, second));
  }

  /** The strict order of the operands' type, with NULL last. */
  static Expr less(Expr low, Expr high) {
    if (low.equals(high) || low.equals(NULL)) {
      return FALSE;
    } else if (high.equals(NULL)) {
      return notNull(low);
    } else if (low.is(Kind.IF) && high.is(Kind.CONSTANT)) {
      return inEachCase(low, value -> less(value, high));
    } else if (high.is(Kind.IF) && low.is(Kind.CONSTANT)) {
      return inEachCase(high, value -> less(low, value));
    } else if (low.head instanceof Boolean && high.head instanceof Boolean) {
      return high;
    }
    return Algebra.below(low, high);
  }

  static Expr notNull(Expr term) {
    return not(isNull(term));
  }

  static Expr isNull(Expr term) {
    if (term.head instanceof Slot slot && slot.row().table().isNotNull(slot.column())) {
      return FALSE;
    } else if (term.is(Kind.APPLY) && term.head instanceof Symbol symbol && symbol.defined()) {
      return symbol.strict() ? or(Lists.transform(term.parts, Logic::isNull)) : FALSE;
    }
    return switch (term.kind) {
      case CONSTANT -> Expr.of(term.equals(NULL));
      case TUPLE, TOTAL -> FALSE;
      case IF -> inEachCase(term, Logic::isNull);
      case PLUS, TIMES -> or(Lists.transform(term.parts, Logic::isNull));
      case MIN, MAX -> not(Folds.anyRow(term.parts));
      default -> Expr.node(Kind.SAME, List.of(term, NULL));
    };
  }

  /** A term like this one, of other parts. */
  static Expr rebuild(Expr term, List<Expr> parts) {
    return switch (term.kind) {
      case CONSTANT, FIELD -> term;
      case APPLY -> ((Symbol) term.head).of(parts);
      case TUPLE, BRANCH -> new Expr(term.kind, term.head, parts);
      case IF -> choose(parts.get(0), parts.get(1), parts.get(2));
      case PLUS -> Algebra.plus(parts);
      case TIMES -> Algebra.times(parts);
      case AND -> and(parts);
      case NOT -> not(parts.get(0));
      case SAME -> same(parts.get(0), parts.get(1));
      case LESS -> less(parts.get(0), parts.get(1));
      case EXISTS, TOTAL, MIN, MAX, FOLD -> Folds.over(term.kind, term.head, parts);
    };
  }

  private static Expr inEachCase(Expr choice, UnaryOperator<Expr> test) {
    return either(choice.part(0), test.apply(choice.part(1)), test.apply(choice.part(2)));
  }
}
