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
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.WindowCall;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What evaluating a node may do besides giving a value for its rows. */
public final class Effects {
  private static final Pattern NOW = Pattern.compile("(?i)\\b(now|today|tomorrow|yesterday)\\b");
  private static final Pattern CALENDAR_UNIT = Pattern.compile("(?i)year|quarter|month|week|day");

  private Effects() {}

  /** Whether its result can depend on when it runs. */
  public static boolean readsClock(Node root) {
    return root.all(Expression.class).stream()
        .anyMatch(
            part -> part instanceof Call call ? call.routine().has(Trait.CLOCK) : namesNow(part));
  }

  /**
   * Whether it can raise an error on some database, so that it may not be moved ahead of a filter
   * that guards it. Arithmetic on integers counts, since it can overflow.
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
      return !call.routine().has(Trait.TOTAL) && !isHarmless(call);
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

  /** Whether its types or its constants rule out the errors that the routine has. */
  private static boolean isHarmless(Call call) {
    if (call.arguments().size() < 2) {
      return false;
    }
    Expression last = call.argument(call.arguments().size() - 1);
    Object constant = last instanceof Literal literal ? literal.value() : null;
    if (call.is("~~") || call.is("~~*")) {
      // A pattern fails only by ending in its escape character.
      return last instanceof Literal && !String.valueOf(constant).endsWith("\\");
    } else if (call.is("/") || call.is("%")) {
      return (call.type().isInteger() || call.type().equals(Type.NUMERIC))
          && constant instanceof Number divisor
          && divisor.doubleValue() > 0;
    } else if (call.is("substring") || call.is("substr") || call.is("round")) {
      return constant instanceof Long length && length >= 0 && length <= 1000;
    } else if (call.is("extract") || call.is("date_part") || call.is("date_trunc")) {
      return call.argument(0) instanceof Literal unit
          && CALENDAR_UNIT.matcher(String.valueOf(unit.value())).matches()
          && List.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ).contains(last.type());
    }
    // A numeric has room for 131,072 digits, and a date that is worked out from constants has no
    // row to fail on.
    return (call.is("+") || call.is("-") || call.is("*"))
        && (call.type().equals(Type.NUMERIC)
            || (call.type().category() == Type.Category.DATETIME
                && Nodes.freeColumns(call).isEmpty()));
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
