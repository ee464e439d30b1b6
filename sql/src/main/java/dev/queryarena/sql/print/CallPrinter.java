package dev.queryarena.sql.print;

import static dev.queryarena.sql.print.SqlPrinter.join;
import static java.util.stream.Collectors.joining;

import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.syntax.Precedence;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes calls, each in its notation. */
final class CallPrinter {
  private final ExpressionPrinter printer;

  CallPrinter(ExpressionPrinter printer) {
    this.printer = printer;
  }

  static boolean isLike(Call call) {
    return call.is("~~") || call.is("~~*");
  }

  /** The plainest arguments for which PostgreSQL chooses the same function or operator. */
  static List<Expression> arguments(Call call) {
    Routine routine = call.routine();
    if (routine.has(Trait.SPREAD) || routine.has(Trait.USER_DEFINED)) {
      return call.arguments();
    }
    return ExpressionPrinter.plainest(
        call.arguments(),
        plain -> {
          Call rebuilt = Expressions.call(routine.name(), plain);
          return rebuilt.arguments().equals(call.arguments()) && rebuilt.type().equals(call.type());
        });
  }

  /** Only LIKE can be negated. */
  Printed call(Call call, boolean negated) {
    String name = call.routine().name();
    String upper = name.toUpperCase(Locale.ROOT);
    return switch (call.routine().notation()) {
      case FUNCTION -> function(call);
      case OPERATOR -> isLike(call) ? like(call, negated) : operator(name, arguments(call));
      case CONSTRUCT -> Printed.operand(upper + "(" + construct(call) + ")");
      case KEYWORD ->
          Printed.operand(
              upper + (call.arguments().isEmpty() ? "" : "(" + list(call.arguments()) + ")"));
      case ARRAY ->
          call.arguments().isEmpty()
              ? Constants.cast("ARRAY[]", call.type().sql())
              : Printed.operand(
                  "ARRAY[" + join(printer.ofOneType(call.arguments()).stream()) + "]");
      case SUBSCRIPT, SLICE -> subscript(call);
      case FIELD -> Printed.operand("(" + list(call.arguments()) + ")." + SqlText.identifier(name));
      case COLLATE ->
          new Printed(
              printer.print(call.argument(0)).inside(Precedence.COLLATE)
                  + " COLLATE "
                  + SqlText.identifier(name),
              Precedence.COLLATE);
      case JSON_TEST ->
          new Printed(
              printer.print(call.argument(0)).inside(Precedence.MEMBERSHIP) + " IS JSON " + upper,
              Precedence.IS);
    };
  }

  Printed aggregate(Aggregate aggregate) {
    Routine routine = aggregate.routine();
    String order =
        aggregate.order().isEmpty()
            ? ""
            : "ORDER BY " + ExpressionPrinter.sortKeys(aggregate.order(), printer::exact);
    if (routine.has(Trait.WITHIN_GROUP)) {
      List<Expression> direct = aggregate.arguments();
      List<Expression> shown =
          routine.has(Trait.VARIADIC)
              ? direct
              : direct.stream()
                  .map(
                      fraction ->
                          fraction instanceof Literal number && number.value() instanceof Double
                              ? Constants.plain(number)
                              : fraction)
                  .toList();
      return Printed.operand(
          routine.name()
              + "("
              + list(shown)
              + ") WITHIN GROUP ("
              + order
              + ")"
              + filter(aggregate.filter()));
    }
    // With DISTINCT, the keys must be written as the arguments are.
    List<Expression> arguments =
        aggregate.distinct()
                && aggregate.order().stream()
                    .anyMatch(key -> key.value() instanceof Cast || key.value() instanceof Literal)
            ? aggregate.arguments()
            : arguments(new Call(routine, aggregate.arguments()));
    return Printed.operand(
        routine.name()
            + "("
            + (aggregate.distinct() ? "DISTINCT " : "")
            + (arguments.isEmpty() ? "*" : list(arguments))
            + (order.isEmpty() ? "" : " " + order)
            + ")"
            + filter(aggregate.filter()));
  }

  Printed window(WindowCall call) {
    Window window = call.window();
    List<String> clauses = new ArrayList<>();
    if (!window.partition().isEmpty()) {
      clauses.add("PARTITION BY " + list(window.partition()));
    }
    if (!window.order().isEmpty()) {
      clauses.add("ORDER BY " + ExpressionPrinter.sortKeys(window.order(), printer::exact));
    }
    Frame frame = window.frame();
    if (!frame.equals(Frame.DEFAULT)) {
      clauses.add(
          frame.unit()
              + " BETWEEN "
              + edge(frame.start(), frame.startOffset())
              + " AND "
              + edge(frame.end(), frame.endOffset()));
    }
    if (frame.exclusion() != Frame.Exclusion.NO_OTHERS) {
      clauses.add("EXCLUDE " + frame.exclusion().name().replace('_', ' '));
    }
    String arguments =
        call.arguments().isEmpty() && call.routine().has(Trait.AGGREGATE)
            ? "*"
            : list(arguments(new Call(call.routine(), call.arguments())));
    return Printed.operand(
        call.routine().name()
            + "("
            + arguments
            + ")"
            + filter(call.filter())
            + " OVER ("
            + String.join(" ", clauses)
            + ")");
  }

  private String edge(Frame.Edge edge, @Nullable Expression offset) {
    return (offset == null ? "" : printer.count(offset) + " ") + edge.name().replace('_', ' ');
  }

  private String filter(Expression filter) {
    return filter.equals(Literal.TRUE) ? "" : " FILTER (WHERE " + printer.exact(filter) + ")";
  }

  private Printed function(Call call) {
    List<Expression> arguments = arguments(call);
    if (call.is("extract")
        && arguments.get(0) instanceof Literal field
        && field.value() instanceof String unit
        && unit.matches("(?i)year|quarter|month|week|day|hour|minute|second|dow|doy|epoch")) {
      return Printed.operand(
          "extract("
              + (unit.equals(unit.toLowerCase(Locale.ROOT)) ? unit : SqlText.literal(unit))
              + " FROM "
              + printer.exact(arguments.get(1))
              + ")");
    } else if (call.is("timezone") && arguments.size() == 2) {
      return new Printed(
          printer.print(arguments.get(1)).inside(Precedence.AT_TIME_ZONE)
              + " AT TIME ZONE "
              + printer.print(arguments.get(0)).inside(Precedence.AT_TIME_ZONE),
          Precedence.AT_TIME_ZONE);
    } else if (call.is("position")) {
      return Printed.operand(
          "position("
              + printer.print(arguments.get(1)).inside(Precedence.COLLATE)
              + " IN "
              + printer.print(arguments.get(0)).inside(Precedence.COLLATE)
              + ")");
    }
    List<String> texts = new ArrayList<>(arguments.stream().map(printer::exact).toList());
    if (call.routine().has(Trait.SPREAD)) {
      texts.add("VARIADIC " + texts.remove(texts.size() - 1));
    }
    return Printed.operand(
        (call.is("substring") ? "substring" : SqlText.functionName(call.routine().name()))
            + "("
            + join(texts.stream())
            + ")");
  }

  private Printed operator(String symbol, List<Expression> operands) {
    if (operands.size() == 1) {
      // A minus straight before a number would be part of it.
      String operand = printer.print(operands.get(0)).inside(Precedence.SIGN);
      boolean sign = Precedence.of(symbol) == Precedence.SUM;
      return new Printed(
          symbol
              + (sign ? "" : " ")
              + (operands.get(0) instanceof Literal number ? printer.key(number) : operand),
          sign ? Precedence.SIGN : Precedence.COMPARISON);
    }
    Precedence level = Precedence.of(symbol);
    Printed left = printer.single(operands.get(0));
    boolean chained =
        operands.get(0) instanceof Call earlier
            && earlier.is(symbol)
            && earlier.arguments().size() == 2
            && level == Precedence.OTHER_OPERATOR;
    // Parentheses around a LIKE or an IN that is compared are for the reader.
    Precedence around = level == Precedence.COMPARISON ? Precedence.MEMBERSHIP : level;
    return new Printed(
        (chained ? left.text() : left.leftOf(around))
            + " "
            + symbol
            + " "
            + printer.print(operands.get(1)).inside(around),
        level);
  }

  private Printed like(Call call, boolean negated) {
    List<Expression> operands = arguments(call);
    List<Expression> pattern =
        operands.get(1) instanceof Call escaped && escaped.is("like_escape")
            ? arguments(escaped)
            : operands.subList(1, 2);
    return new Printed(
        printer.print(operands.get(0)).inside(Precedence.MEMBERSHIP)
            + (negated ? " NOT" : "")
            + (call.is("~~") ? " LIKE " : " ILIKE ")
            + pattern.stream()
                .map(part -> printer.print(part).inside(Precedence.MEMBERSHIP))
                .collect(joining(" ESCAPE ")),
        Precedence.MEMBERSHIP);
  }

  private String construct(Call call) {
    return switch (call.routine().name()) {
      case "grouping" -> list(call.arguments());
      case "row" -> join(call.arguments().stream().map(printer::output));
      case "nullif" ->
          list(
              ExpressionPrinter.plainest(
                  call.arguments(),
                  plain -> Expressions.nullIf(plain.get(0), plain.get(1)).equals(call)));
      default -> join(printer.ofOneType(call.arguments()).stream());
    };
  }

  private Printed subscript(Call call) {
    String array = printer.exact(call.argument(0));
    StringBuilder text =
        new StringBuilder(call.argument(0) instanceof Column ? array : "(" + array + ")");
    boolean slice = call.routine().notation() == Notation.SLICE;
    for (int i = 1; i < call.arguments().size(); i += slice ? 2 : 1) {
      text.append('[')
          .append(
              slice
                  ? bound(call.argument(i), Integer.MIN_VALUE)
                      + ":"
                      + bound(call.argument(i + 1), Integer.MAX_VALUE)
                  : printer.output(call.argument(i)))
          .append(']');
    }
    return Printed.operand(text.toString());
  }

  private String bound(Expression bound, int extreme) {
    return bound.equals(Literal.of(extreme)) ? "" : printer.exact(bound);
  }

  private String list(List<Expression> expressions) {
    return join(expressions.stream().map(printer::exact));
  }
}
