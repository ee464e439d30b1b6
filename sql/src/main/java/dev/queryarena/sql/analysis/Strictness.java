package dev.queryarena.sql.analysis;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.RowComparison;
import java.util.List;
import java.util.function.Predicate;

/** What becomes of an expression once some values in it are NULL. When in doubt, anything. */
public final class Strictness {
  private static final int TRUE = 1;
  private static final int FALSE = 2;
  private static final int NULL = 4;

  private Strictness() {}

  /** Whether the value is certainly NULL. */
  public static boolean propagates(Expression value, Predicate<Expression> isNull) {
    return outcomes(value, isNull) == NULL;
  }

  /** Whether the condition cannot be true. */
  public static boolean rejects(Expression condition, Predicate<Expression> isNull) {
    return (outcomes(condition, isNull) & TRUE) == 0;
  }

  /** The possible results, as bits. Any value of another type than boolean has the first two. */
  private static int outcomes(Expression expression, Predicate<Expression> isNull) {
    Predicate<Expression> nulled = part -> propagates(part, isNull);
    if (isNull.test(expression)) {
      return NULL;
    } else if (expression instanceof Literal literal) {
      return literal.isNull()
          ? NULL
          : literal.equals(Literal.TRUE)
              ? TRUE
              : literal.equals(Literal.FALSE) ? FALSE : TRUE | FALSE;
    } else if (expression instanceof And and) {
      return and.operands().stream()
          .mapToInt(part -> outcomes(part, isNull))
          .reduce(TRUE, Strictness::and);
    } else if (expression instanceof Or or) {
      return not(
          or.operands().stream()
              .mapToInt(part -> not(outcomes(part, isNull)))
              .reduce(TRUE, Strictness::and));
    } else if (expression instanceof Not not) {
      return not(outcomes(not.operand(), isNull));
    } else if (expression instanceof Is is) {
      return test(is, outcomes(is.operand(), isNull));
    } else if (expression instanceof Quantified test && test.operands().stream().allMatch(nulled)) {
      // Over no rows, even a NULL has an answer.
      return NULL | (test.all() ? TRUE : FALSE);
    } else if (expression instanceof ArrayTest test
        && test.operator().has(Trait.STRICT)
        && nulled.test(test.operand())) {
      return NULL | (test.all() ? TRUE : FALSE);
    } else if (expression instanceof Case choice) {
      int results = outcomes(choice.otherwise(), isNull);
      for (Case.When when : choice.branches()) {
        results |= rejects(when.condition(), isNull) ? 0 : outcomes(when.result(), isNull);
      }
      return results;
    } else if (expression instanceof Call call && call.is("coalesce")) {
      int results = NULL;
      for (Expression argument : call.arguments()) {
        results = (results & NULL) == 0 ? results : (results & ~NULL) | outcomes(argument, isNull);
      }
      return results;
    }
    return strictOperands(expression).stream().anyMatch(nulled) ? NULL : TRUE | FALSE | NULL;
  }

  /** The operands of which any one, if NULL, makes the expression NULL. */
  private static List<Expression> strictOperands(Expression expression) {
    if (expression instanceof Call call) {
      return call.is("nullif")
          ? call.arguments().subList(0, 1)
          : call.routine().has(Trait.STRICT) ? call.arguments() : List.of();
    } else if (expression instanceof RowComparison rows) {
      return List.of(rows.left().get(0), rows.right().get(0));
    }
    return expression instanceof Cast cast
        ? List.of(cast.operand())
        : expression instanceof InList in ? List.of(in.operand()) : List.of();
  }

  private static int test(Is is, int operand) {
    if (is.operand().type().equals(Type.RECORD) && operand != NULL) {
      return TRUE | FALSE;
    }
    int passing =
        switch (is.test()) {
          case NULL -> NULL;
          case NOT_NULL -> TRUE | FALSE;
          case TRUE -> TRUE;
          case NOT_TRUE -> FALSE | NULL;
          case FALSE -> FALSE;
          case NOT_FALSE -> TRUE | NULL;
        };
    return ((operand & passing) != 0 ? TRUE : 0) | ((operand & ~passing) != 0 ? FALSE : 0);
  }

  private static int and(int left, int right) {
    boolean unknown = ((left | right) & NULL) != 0 && left != FALSE && right != FALSE;
    return (left & right & TRUE) | ((left | right) & FALSE) | (unknown ? NULL : 0);
  }

  private static int not(int outcomes) {
    return (outcomes & NULL) | ((outcomes & TRUE) << 1) | ((outcomes & FALSE) >> 1);
  }
}
