package dev.queryarena.sql.analysis;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Casts;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.WindowCall;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What evaluating a node may do besides giving a value for its rows. */
public final class Effects {
  private static final Pattern NOW = Pattern.compile("(?i)\\b(now|today|tomorrow|yesterday)\\b");

  private Effects() {}

  /** Whether its result can depend on when it runs. */
  public static boolean readsClock(Node root) {
    return root.all(Expression.class).stream()
        .anyMatch(
            part -> part instanceof Call call ? call.routine().has(Trait.CLOCK) : namesNow(part));
  }

  /**
   * Whether it can raise an error on some database, so that it may not be moved ahead of a filter
   * that guards it. Arithmetic counts, since it can overflow.
   */
  public static boolean canFail(Node root, Facts facts) {
    return root.all(Node.class).stream().anyMatch(node -> fails(node, facts));
  }

  /** A word such as 'today' is read when it becomes a date. */
  private static boolean namesNow(Expression expression) {
    Type type = expression.type();
    boolean moment =
        (type.inner() == null ? type : type.element()).category() == Type.Category.DATETIME;
    return moment
        && (expression instanceof Literal
            || (expression instanceof Cast cast
                && cast.operand().type().category() != Type.Category.DATETIME))
        && expression.all(Literal.class).stream()
            .anyMatch(
                literal -> literal.value() instanceof String text && NOW.matcher(text).find());
  }

  /** Whether a call, cast or test can fail on some values, once its operands have been computed. */
  public static boolean failsOnItsOperands(Expression node) {
    if (node instanceof Call call) {
      // A pattern fails only by ending in its escape character.
      boolean plainPattern =
          (call.is("~~") || call.is("~~*"))
              && call.argument(1) instanceof Literal pattern
              && !String.valueOf(pattern.value()).endsWith("\\");
      return !call.routine().has(Trait.TOTAL) && !plainPattern;
    } else if (node instanceof Cast cast) {
      Type from = cast.operand().type();
      return !cast.type().isString()
          && (cast.sizedType().isSized()
              || from.isUnknown()
              || !(Casts.isImplicit(from, cast.type())
                  || (cast.type().equals(Type.DATE) && from.category() == Type.Category.DATETIME)));
    }
    return (node instanceof Aggregate aggregate && !aggregate.routine().has(Trait.TOTAL))
        || (node instanceof WindowCall window && !window.routine().has(Trait.TOTAL))
        || (node instanceof ArrayTest test && !test.operator().has(Trait.TOTAL));
  }

  private static boolean fails(Node node, Facts facts) {
    if (node instanceof Select select) {
      return Stream.of(select.limit().count(), select.limit().offset())
          .anyMatch(
              bound ->
                  bound != null
                      && !(bound instanceof Literal rows
                          && rows.value() instanceof Long count
                          && count >= 0));
    }
    return (node instanceof Scalar scalar && facts.maxRows(scalar.query()) > 1)
        || (node instanceof Expression expression && failsOnItsOperands(expression));
  }
}
