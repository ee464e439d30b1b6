package dev.queryarena.engine.h2.dialect;

import static dev.queryarena.engine.h2.dialect.H2Types.cast;

import com.google.common.collect.Lists;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.value.Interval;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes calls and casts. The few listed here mean the same in H2; all others go to {@link
 * PostgresRoutines}.
 */
final class CallWriter {
  private static final Set<String> DATE_FIELDS = Set.of("year", "quarter", "month", "day");

  private final ExpressionWriter expressions;
  private final RoutineCalls routines;

  CallWriter(ExpressionWriter expressions, RoutineCalls routines) {
    this.expressions = expressions;
    this.routines = routines;
  }

  String call(Call call) {
    String own = call.is(call.routine().name()) ? sameInH2(call) : null;
    return own != null
        ? own
        : routines.call(
            call.routine(), call.arguments().stream().map(expressions::padded).toList());
  }

  /** A function in FROM. */
  String rows(FunctionScan scan) {
    if (!(scan.functions().size() == 1
        && scan.functions().get(0) instanceof Call call
        && call.routine().has(Trait.SET))) {
      throw new BeyondH2("this function in FROM");
    }
    boolean range =
        call.is("generate_series")
            && call.type().isInteger()
            && !scan.ordinality()
            && call.arguments().stream()
                .allMatch(bound -> bound instanceof Literal number && !number.isNull());
    return range
        ? "SYSTEM_RANGE(" + expressions.list(call.arguments()) + ")"
        : "UNNEST(" + call(call) + ")" + (scan.ordinality() ? " WITH ORDINALITY" : "");
  }

  private @Nullable String sameInH2(Call call) {
    String name = call.routine().name();
    List<Expression> arguments = call.arguments();
    List<Type> types = call.routine().parameters();
    if (Expressions.isComparison(call) && types.stream().allMatch(H2Types::hasKey)) {
      return "(" + expressions.comparison(call.argument(0), name, call.argument(1)) + ")";
    }
    return switch (name) {
      case "+", "-", "*", "/" -> types.size() == 2 ? arithmetic(call) : null;
      case "||" -> types.equals(List.of(Type.TEXT, Type.TEXT)) ? infix(call, name) : null;
      case "~~", "!~~" -> like(call);
      case "span", "identity" -> routines.write(call.routine(), List.of(write(call.argument(0))));
      case "length", "char_length", "character_length" ->
          routines.call(call.routine(), arguments.stream().map(this::write).toList());
      case "coalesce" -> "COALESCE(" + expressions.list(arguments) + ")";
      case "nullif", "greatest", "least" ->
          H2Types.isOrdered(call.type()) && !call.type().isFloat()
              ? name + "(" + expressions.keys(arguments) + ")"
              : null;
      case "extract" ->
          call.argument(0) instanceof Literal field
                  && DATE_FIELDS.contains(String.valueOf(field.value()))
                  && (types.contains(Type.DATE) || types.contains(Type.TIMESTAMP))
              ? "CAST(EXTRACT(%s FROM %s) AS NUMERIC(10))"
                  .formatted(field.value(), write(call.argument(1)))
              : null;
      case "now",
          "transaction_timestamp",
          "current_timestamp",
          "localtimestamp",
          "current_date",
          "localtime" ->
          arguments.isEmpty() ? cast("CURRENT_TIMESTAMP(6)", call.type()) : null;
      default -> null;
    };
  }

  /** H2 rounds a quotient of numerics otherwise, and lets floats overflow in silence. */
  private @Nullable String arithmetic(Call call) {
    String name = call.routine().name();
    Type left = call.argument(0).type();
    Expression right = call.argument(1);
    if ((left.isInteger() && call.type().isInteger())
        || (left.equals(Type.NUMERIC) && call.type().equals(left) && !name.equals("/"))) {
      return infix(call, name);
    } else if (left.equals(Type.DATE) && right.type().equals(Type.DATE)) {
      return cast(
          "DATEDIFF(DAY, " + expressions.list(Lists.reverse(call.arguments())) + ")", Type.INTEGER);
    } else if (left.equals(Type.DATE) && right.type().isInteger()) {
      return "DATEADD(DAY, 0 %s %s, %s)".formatted(name, write(right), write(call.argument(0)));
    } else if (!(right instanceof Literal literal
        && literal.type().equals(Type.INTERVAL)
        && literal.value() instanceof String text
        && left.category() == Type.Category.DATETIME
        && List.of(Type.TIMESTAMP, Type.TIMESTAMPTZ).contains(call.type()))) {
      return null;
    } else {
      Interval span = name.equals("-") ? Interval.parse(text).negated() : Interval.parse(text);
      String moment = cast(write(call.argument(0)), call.type());
      moment = plus(plus(moment, span.months(), "MONTH"), span.days(), "DAY");
      return plus(moment, span.micros(), "MICROSECOND");
    }
  }

  private static String plus(String moment, long count, String unit) {
    return count == 0 ? moment : "DATEADD(%s, %d, %s)".formatted(unit, count, moment);
  }

  /** H2's own LIKE can use an index. A prefix without blanks is the same with padding or none. */
  private @Nullable String like(Call call) {
    Expression subject = call.argument(0);
    if (!(H2Types.isOrdered(subject.type())
        && call.argument(1) instanceof Literal literal
        && literal.value() instanceof String pattern
        && !pattern.contains("\\"))) {
      return null;
    }
    boolean blind = pattern.endsWith("%") && !pattern.contains(" ") && !pattern.contains("_");
    return "(%s %s %s)"
        .formatted(
            blind ? write(subject) : expressions.padded(subject),
            call.is("~~") ? "LIKE" : "NOT LIKE",
            write(literal));
  }

  private String infix(Call call, String operator) {
    return "(" + write(call.argument(0)) + " " + operator + " " + write(call.argument(1)) + ")";
  }

  String conversion(Cast cast) {
    Type from = cast.operand().type();
    Type to = cast.type();
    String value = write(cast.operand());
    if (cast.operand() instanceof Literal label
        && to.labels().contains(String.valueOf(label.value()))) {
      return cast(value, to);
    }
    if (cast.sizedType().isSized() || from.isUnknown()) {
      return routines.conversion(value, from, cast.sizedType());
    } else if (H2Types.widens(from, to)) {
      return !from.isInteger()
          ? value
          : to.isInteger() ? cast(value, to) : "CAST(" + value + " AS NUMERIC(19))";
    }
    boolean same =
        (to.kind() == ColumnType.Kind.TEXT
                && (from.isString() || from.kind() == ColumnType.Kind.ENUM))
            || (from.isInteger() && to.equals(Type.DOUBLE))
            || List.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ).containsAll(List.of(from, to));
    return same ? cast(value, to) : routines.conversion(value, from, cast.sizedType());
  }

  private String write(Expression expression) {
    return expressions.write(expression);
  }
}
