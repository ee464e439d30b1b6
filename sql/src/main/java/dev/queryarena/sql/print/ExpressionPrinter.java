package dev.queryarena.sql.print;

import static dev.queryarena.sql.print.SqlPrinter.join;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayOf;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Condition;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Parameter;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.RowComparison;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.WholeRow;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.syntax.Precedence;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Writes the expressions of one SELECT. It leaves out a cast or a constant's type only where
 * building the expression without them gives the very same one.
 */
final class ExpressionPrinter {
  private final Names names;
  private final Set<Column> unqualified;
  private final Function<Relation, String> subqueries;

  ExpressionPrinter(Names names, Set<Column> unqualified, Function<Relation, String> subqueries) {
    this.names = names;
    this.unqualified = unqualified;
    this.subqueries = subqueries;
  }

  /** Text with the expression's type wherever it stands. */
  String exact(Expression expression) {
    return print(expression).text();
  }

  /** For a place where a quoted constant becomes text. */
  String output(Expression expression) {
    return exact(
        expression instanceof Literal literal && literal.type().equals(Type.TEXT)
            ? Constants.plain(literal)
            : expression);
  }

  /** For ORDER BY and GROUP BY, where a bare constant would be a position. */
  String key(Expression expression) {
    return expression instanceof Literal literal
        ? Constants.cast(exact(Constants.plain(literal)), literal.type().sql()).text()
        : expression instanceof WholeRow ? exact(expression) + ".*" : exact(expression);
  }

  /** For LIMIT and a frame's offset, which convert any integer. */
  String count(Expression count) {
    Expression plain = plain(count);
    return exact(plain.type().isInteger() ? plain : count);
  }

  /** FROM takes a call, and a cast is one. */
  String tableFunction(Expression function) {
    boolean call =
        function instanceof Cast
            || (function instanceof Call named
                && (named.routine().notation() == Notation.FUNCTION
                    || named.routine().notation() == Notation.KEYWORD)
                && !named.is("timezone"));
    return call
        ? exact(function)
        : Constants.cast(exact(function), function.sizedType().sql()).text();
  }

  /** For values that SQL brings to one type, which they all have. */
  List<String> ofOneType(List<Expression> values) {
    Type type = values.get(0).type();
    return plainest(
            values,
            plain ->
                Expressions.commonType("", plain).equals(type)
                    && Streams.zip(
                            plain.stream(),
                            values.stream(),
                            (one, original) -> Conversions.convert(one, type).equals(original))
                        .allMatch(same -> same))
        .stream()
        .map(this::exact)
        .toList();
  }

  /** The texts to join with AND. */
  List<String> conjuncts(Expression condition) {
    return condition instanceof And and && !isBetween(and)
        ? and.operands().stream().map(part -> print(part).inside(Precedence.AND)).toList()
        : List.of(exact(condition));
  }

  String qualified(Column column) {
    String alias = names.alias(column);
    return (alias.isEmpty() ? "" : SqlText.identifier(alias) + ".")
        + SqlText.identifier(names.name(column));
  }

  /** The name that an output has without an AS, where that is simple to tell. */
  String naturalName(Expression value) {
    if (value instanceof Column column) {
      return names.name(column);
    } else if (value instanceof Aggregate aggregate) {
      return aggregate.routine().name();
    } else if (value instanceof Literal literal) {
      return literal.value() instanceof Long && Constants.plain(literal).equals(literal)
          ? Column.UNNAMED
          : "";
    }
    return (value instanceof Condition && !(value instanceof Exists))
            || (value instanceof Call call && call.routine().notation() == Notation.OPERATOR)
        ? Column.UNNAMED
        : "";
  }

  static String sortKeys(List<SortKey> keys, Function<Expression, String> print) {
    return join(
        keys.stream()
            .map(
                key ->
                    print.apply(key.value())
                        + (key.descending() ? " DESC" : "")
                        + (key.nullsFirst() == key.descending()
                            ? ""
                            : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST")));
  }

  Printed print(Expression expression) {
    if (expression instanceof Column column) {
      return Printed.operand(
          unqualified.contains(column)
              ? SqlText.identifier(names.name(column))
              : qualified(column));
    } else if (expression instanceof Literal literal) {
      return Constants.print(literal);
    } else if (expression instanceof Call call) {
      return new CallPrinter(this).call(call, false);
    } else if (expression instanceof Condition condition) {
      return condition(condition, false);
    } else if (expression instanceof Cast cast) {
      return cast(cast);
    } else if (expression instanceof Aggregate aggregate) {
      return new CallPrinter(this).aggregate(aggregate);
    } else if (expression instanceof WindowCall call) {
      return new CallPrinter(this).window(call);
    } else if (expression instanceof Case choice) {
      return choice(choice);
    } else if (expression instanceof Subquery subquery) {
      return Printed.operand(
          (subquery instanceof ArrayOf ? "ARRAY" : "") + subqueries.apply(subquery.query()));
    } else if (expression instanceof Parameter parameter) {
      return parameter.type().isUnknown()
          ? Printed.operand("$" + parameter.number())
          : Constants.cast("$" + parameter.number(), parameter.type().sql());
    }
    return Printed.operand(
        SqlText.identifier(names.alias(((WholeRow) expression).columns().get(0))));
  }

  /** The operands without implied casts and types, as far as they mean the same that way. */
  static List<Expression> plainest(
      List<Expression> operands, Predicate<List<Expression>> meansTheSame) {
    List<Expression> plain = operands.stream().map(ExpressionPrinter::plain).toList();
    if (plain.equals(operands) || holds(meansTheSame, plain)) {
      return plain;
    }
    List<Expression> plainConstants =
        operands.stream()
            .map(operand -> operand instanceof Literal ? plain(operand) : operand)
            .toList();
    return holds(meansTheSame, plainConstants) ? plainConstants : operands;
  }

  private static boolean holds(
      Predicate<List<Expression>> meansTheSame, List<Expression> operands) {
    try {
      return meansTheSame.test(operands);
    } catch (SqlError e) {
      return false;
    }
  }

  private static Expression plain(Expression operand) {
    if (operand instanceof Literal literal) {
      return Constants.plain(literal);
    } else if (operand instanceof Parameter parameter) {
      return new Parameter(parameter.number(), Type.UNKNOWN);
    }
    return isLocalTimestamp(operand) ? operand : Conversions.withoutImplicitCasts(operand);
  }

  private static boolean isLocalTimestamp(Expression expression) {
    return expression instanceof Cast cast
        && cast.sizedType().equals(ColumnType.of(Type.TIMESTAMPTZ))
        && cast.operand() instanceof Literal local
        && local.type().equals(Type.TIMESTAMP)
        && !local.isNull();
  }

  private Printed cast(Cast cast) {
    Expression operand = cast.operand();
    if (isLocalTimestamp(cast)) {
      return Constants.typed(Type.TIMESTAMPTZ, Constants.text((Literal) operand));
    } else if (operand instanceof Literal) {
      operand =
          plainest(
                  List.of(operand),
                  plain -> Conversions.cast(plain.get(0), cast.sizedType()).equals(cast))
              .get(0);
    }
    return Constants.cast(exact(operand), cast.sizedType().sql());
  }

  private Printed choice(Case choice) {
    List<Expression> results = new ArrayList<>(choice.results());
    // PostgreSQL gives ELSE the first say.
    Collections.rotate(results, 1);
    List<String> texts = ofOneType(results);
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i < choice.branches().size(); i++) {
      text.append(" WHEN ")
          .append(exact(choice.branches().get(i).condition()))
          .append(" THEN ")
          .append(texts.get(i + 1));
    }
    return Printed.operand(
        text + (texts.get(0).equals("NULL") ? "" : " ELSE " + texts.get(0)) + " END");
  }

  private Printed condition(Condition condition, boolean negated) {
    String not = negated ? "NOT " : "";
    if (condition instanceof Not negation) {
      return negation(negation.operand());
    } else if (condition instanceof And and && isBetween(and)) {
      List<Expression> low = CallPrinter.arguments((Call) and.operands().get(0));
      List<Expression> high = CallPrinter.arguments((Call) and.operands().get(1));
      // Before BETWEEN's AND, these two need parentheses.
      boolean keyworded =
          Nodes.outsideSubqueries(low.get(1), Call.class).stream()
              .anyMatch(
                  call -> call.is("timezone") || call.routine().notation() == Notation.COLLATE);
      return membership(
          low.get(0),
          not
              + "BETWEEN "
              + print(low.get(1)).inside(keyworded ? Precedence.COLLATE : Precedence.MEMBERSHIP)
              + " AND "
              + print(high.get(1)).inside(Precedence.MEMBERSHIP));
    } else if (condition instanceof And) {
      return new Printed(String.join(" AND ", conjuncts(condition)), Precedence.AND);
    } else if (condition instanceof Or or) {
      // Parentheses around each AND are for the reader.
      return new Printed(
          or.operands().stream()
              .map(part -> print(part).inside(Precedence.AND))
              .collect(joining(" OR ")),
          Precedence.OR);
    } else if (condition instanceof Is is) {
      boolean ofCondition = is.operand().type().equals(Type.BOOLEAN);
      return new Printed(
          print(is.operand())
                  .inside(ofCondition ? Precedence.OTHER_OPERATOR : Precedence.MEMBERSHIP)
              + " IS "
              + is.test().name().replace('_', ' '),
          Precedence.IS);
    } else if (condition instanceof DistinctFrom test) {
      List<Expression> sides =
          plainest(
              List.of(test.left(), test.right()),
              plain ->
                  !plain.contains(Literal.untyped(null))
                      && Expressions.distinctFrom(plain.get(0), plain.get(1)).equals(test));
      return new Printed(
          single(sides.get(0)).inside(Precedence.MEMBERSHIP)
              + " IS "
              + not
              + "DISTINCT FROM "
              + print(sides.get(1)).inside(Precedence.MEMBERSHIP),
          Precedence.IS);
    } else if (condition instanceof InList in) {
      List<Expression> all =
          plainest(
              Stream.concat(Stream.of(in.operand()), in.values().stream()).toList(),
              plain -> Expressions.in(plain.get(0), plain.subList(1, plain.size())).equals(in));
      return membership(
          all.get(0), not + "IN (" + join(all.stream().skip(1).map(this::exact)) + ")");
    } else if (condition instanceof ArrayTest test) {
      Expression operand =
          plainest(
                  List.of(test.operand()),
                  plain ->
                      Expressions.call(
                              test.operator().name(),
                              plain.get(0),
                              Literal.nullOf(test.array().type().element()))
                          .argument(0)
                          .equals(test.operand()))
              .get(0);
      return anyOrAll(
          print(operand),
          test.operator().name(),
          test.all(),
          "("
              + exact(
                  test.array() instanceof Scalar
                      ? new Cast(test.array(), test.array().sizedType())
                      : test.array())
              + ")");
    } else if (condition instanceof RowComparison rows) {
      List<List<Expression>> pairs =
          Streams.zip(
                  rows.left().stream(),
                  rows.right().stream(),
                  (left, right) ->
                      CallPrinter.arguments(Expressions.call(rows.symbol(), left, right)))
              .toList();
      return new Printed(
          row(pairs.stream().map(pair -> pair.get(0)).toList()).text()
              + " "
              + rows.symbol()
              + " "
              + row(pairs.stream().map(pair -> pair.get(1)).toList()).text(),
          Precedence.COMPARISON);
    } else if (condition instanceof Quantified test) {
      Printed operands = row(test.operands());
      String query = subqueries.apply(test.query());
      return test.isIn()
          ? new Printed(
              operands.inside(Precedence.MEMBERSHIP) + " " + not + "IN " + query,
              Precedence.MEMBERSHIP)
          : anyOrAll(operands, test.symbol(), test.all(), query);
    }
    return Printed.operand("EXISTS " + subqueries.apply(((Exists) condition).query()));
  }

  private Printed negation(Expression operand) {
    if (operand instanceof InList
        || operand instanceof DistinctFrom
        || (operand instanceof Quantified test && test.isIn())
        || (operand instanceof And and && isBetween(and))) {
      return condition((Condition) operand, true);
    } else if (operand instanceof Call like && CallPrinter.isLike(like)) {
      return new CallPrinter(this).call(like, true);
    }
    return new Printed("NOT " + print(operand).inside(Precedence.MEMBERSHIP), Precedence.NOT);
  }

  private static boolean isBetween(And and) {
    return and.operands().size() == 2
        && and.operands().get(0) instanceof Call low
        && low.is(">=")
        && and.operands().get(1) instanceof Call high
        && high.is("<=")
        && CallPrinter.arguments(low).get(0).equals(CallPrinter.arguments(high).get(0));
  }

  private Printed membership(Expression operand, String rest) {
    return new Printed(
        single(operand).inside(Precedence.MEMBERSHIP) + " " + rest, Precedence.MEMBERSHIP);
  }

  private static Printed anyOrAll(Printed operand, String symbol, boolean all, String right) {
    String spelled =
        Map.of("~~", "LIKE", "~~*", "ILIKE", "!~~", "NOT LIKE", "!~~*", "NOT ILIKE")
            .getOrDefault(symbol, symbol);
    return new Printed(
        operand.inside(Precedence.OTHER_OPERATOR)
            + " "
            + spelled
            + (all ? " ALL " : " ANY ")
            + right,
        Precedence.COMPARISON);
  }

  private Printed row(List<Expression> fields) {
    return fields.size() == 1
        ? single(fields.get(0))
        : Printed.operand("(" + join(fields.stream().map(this::exact)) + ")");
  }

  /** On the left of a comparison, a row that is written out would be compared field by field. */
  Printed single(Expression operand) {
    return operand instanceof Call row && row.is("row")
        ? Constants.cast(exact(operand), "record")
        : print(operand);
  }
}
