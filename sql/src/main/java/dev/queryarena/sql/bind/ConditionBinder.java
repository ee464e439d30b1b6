package dev.queryarena.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Term;
import dev.queryarena.sql.syntax.Term.AnyOrAll;
import dev.queryarena.sql.syntax.Term.Construct;
import dev.queryarena.sql.syntax.Term.Form;
import dev.queryarena.sql.syntax.Term.Nested;
import dev.queryarena.sql.syntax.Term.Operation;
import dev.queryarena.sql.syntax.Term.Use;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds operators and conditions, and writes their shorthands out. */
final class ConditionBinder {
  private ConditionBinder() {}

  static Expression operation(Operation operation, Scope scope) {
    String symbol = operation.symbol();
    List<Term> terms = operation.operands();
    if (terms.size() == 1) {
      return CallBinder.operator(symbol, TermBinder.bindAll(terms, scope), scope);
    }
    Side left = side(terms.get(0), scope);
    if (left.fields() != null
        && terms.get(1) instanceof Nested nested
        && nested.use() == Use.VALUE) {
      return rowAgainstQuery(
          left.fields(), symbol, RelationBinder.typed(nested.query(), scope), scope);
    }
    // NOT LIKE and NOT ILIKE.
    boolean negated = symbol.equals("!~~") || symbol.equals("!~~*");
    Expression result =
        left.compare(negated ? symbol.substring(1) : symbol, side(terms.get(1), scope), scope);
    return negated ? new Not(result) : result;
  }

  static Expression construct(Construct construct, Scope scope) {
    List<Term> terms = construct.parts();
    Form form = construct.form();
    Term first = terms.get(0);
    return switch (form) {
      case AND -> new And(conditions(terms, scope, "AND"));
      case OR -> new Or(conditions(terms, scope, "OR"));
      case NOT -> new Not(TermBinder.condition(first, scope, "NOT"));
      case IS_NULL, IS_NOT_NULL ->
          new Is(Conversions.typed(TermBinder.bind(first, scope)), test(form));
      case IS_JSON ->
          jsonTest(Conversions.typed(TermBinder.bind(first, scope)), construct.detail());
      case DISTINCT_FROM -> distinct(side(first, scope), side(terms.get(1), scope));
      case NOT_DISTINCT_FROM -> new Not(distinct(side(first, scope), side(terms.get(1), scope)));
      case BETWEEN, BETWEEN_SYMMETRIC ->
          between(
              terms.stream().map(term -> side(term, scope)).toList(),
              form == Form.BETWEEN_SYMMETRIC,
              scope);
      case IN -> in(side(first, scope), terms.subList(1, terms.size()), scope);
      default ->
          new Is(TermBinder.condition(first, scope, form.name().replace('_', ' ')), test(form));
    };
  }

  static Expression anyOrAll(AnyOrAll comparison, Scope scope) {
    // NOT IN is defined as <> ALL.
    boolean notIn = comparison.all() && comparison.symbol().equals("<>");
    String symbol = notIn ? "=" : comparison.symbol();
    boolean all = comparison.all() && !notIn;
    Side left = side(comparison.operand(), scope);
    Expression test =
        comparison.query() != null
            ? quantified(
                left.fields() != null ? left.fields() : List.of(left.value()),
                symbol,
                all,
                RelationBinder.typed(comparison.query(), scope))
            : arrayTest(
                left.value(),
                symbol,
                all,
                TermBinder.bind(requireNonNull(comparison.array()), scope),
                scope);
    return notIn ? new Not(test) : test;
  }

  /** An operand, with its fields if it is a row that is written out. */
  private record Side(Expression value, @Nullable List<Expression> fields) {
    Expression compare(String symbol, Side other, Scope scope) {
      return fields != null && other.fields != null
          ? Expressions.compareRows(fields, symbol, other.fields)
          : CallBinder.operator(symbol, List.of(value, other.value), scope);
    }
  }

  private static Side side(Term term, Scope scope) {
    List<Expression> fields = TermBinder.fields(term, scope);
    return new Side(
        fields == null ? TermBinder.bind(term, scope) : Expressions.row(fields), fields);
  }

  private static List<Expression> conditions(List<Term> terms, Scope scope, String construct) {
    return terms.stream().map(term -> TermBinder.condition(term, scope, construct)).toList();
  }

  private static Is.Test test(Form form) {
    return Is.Test.valueOf(form.name().substring("IS_".length()).replace("UNKNOWN", "NULL"));
  }

  private static Expression jsonTest(Expression operand, String kind) {
    Type type = operand.type();
    if (!type.isString() && !List.of(Type.JSON, Type.JSONB, Type.BYTEA).contains(type)) {
      throw SqlError.invalid("cannot use type " + type + " in IS JSON predicate");
    }
    return new Call(
        Routine.syntactic(kind, Notation.JSON_TEST, List.of(type), Type.BOOLEAN, Trait.STRICT),
        List.of(operand));
  }

  private static Expression distinct(Side left, Side right) {
    for (List<Side> pair : List.of(List.of(left, right), List.of(right, left))) {
      // PostgreSQL needs no equality for this, so any type will do.
      if (pair.get(1).value().equals(Literal.untyped(null))
          && !pair.get(0).value().type().equals(Type.RECORD)) {
        return new Is(Conversions.typed(pair.get(0).value()), Is.Test.NOT_NULL);
      }
    }
    if (left.fields() == null || right.fields() == null) {
      return Expressions.distinctFrom(left.value(), right.value());
    } else if (left.fields().size() != right.fields().size()) {
      throw SqlError.invalid("unequal number of entries in row expressions");
    }
    List<DistinctFrom> pairs =
        Streams.zip(left.fields().stream(), right.fields().stream(), Expressions::distinctFrom)
            .toList();
    // An OR cannot hold a set, so such rows stay rows.
    return pairs.stream().anyMatch(Expressions::returnsSet)
        ? new DistinctFrom(
            Expressions.row(pairs.stream().map(DistinctFrom::left).toList()),
            Expressions.row(pairs.stream().map(DistinctFrom::right).toList()))
        : Expressions.or(pairs);
  }

  private static Expression between(List<Side> sides, boolean symmetric, Scope scope) {
    Side operand = sides.get(0);
    scope.binding().repeated(operand.value(), 1);
    Expression inside =
        new And(
            List.of(
                operand.compare(">=", sides.get(1), scope),
                operand.compare("<=", sides.get(2), scope)));
    TermBinder.single(Expressions.row(sides.stream().map(Side::value).toList()), "BETWEEN");
    return symmetric
        ? new Or(
            List.of(
                scope.binding().repeated(inside, 1),
                between(List.of(operand, sides.get(2), sides.get(1)), false, scope)))
        : inside;
  }

  private static Expression in(Side operand, List<Term> terms, Scope scope) {
    if (operand.fields() != null) {
      scope.binding().repeated(operand.value(), terms.size());
      return Expressions.or(
          terms.stream().map(term -> operand.compare("=", side(term, scope), scope)).toList());
    }
    Expression test = Expressions.in(operand.value(), TermBinder.bindAll(terms, scope));
    scope.binding().repeated(operand.value(), test instanceof InList ? 0 : terms.size());
    return test;
  }

  private static Quantified quantified(
      List<Expression> operands, String symbol, boolean all, Relation query) {
    List<Column> columns = query.columns();
    if (columns.size() != operands.size()) {
      throw SqlError.invalid(
          "subquery has too " + (columns.size() > operands.size() ? "many" : "few") + " columns");
    }
    List<Expression> typed =
        Streams.zip(
                operands.stream(),
                columns.stream(),
                (operand, column) ->
                    operand.type().isUnknown()
                        ? Expressions.call(symbol, operand, column).argument(0)
                        : operand)
            .toList();
    Expressions.compareRows(typed, symbol, List.copyOf(columns));
    return new Quantified(typed, symbol, all, query);
  }

  /** {@code (a, b) = (SELECT x, y ...)} is {@code (SELECT (a, b) = (x, y) FROM (...))}. */
  private static Expression rowAgainstQuery(
      List<Expression> fields, String symbol, Relation query, Scope scope) {
    Call row = Expressions.row(fields);
    if (scope.level().aggregated
        || !row.all(WindowCall.class).isEmpty()
        || Expressions.returnsSet(row)) {
      throw SqlError.refused(
          "beside aggregates or windows, compare a row with a subquery by IN or ANY");
    }
    Expression test = quantified(fields, symbol, false, query).test();
    return new Scalar(
        Select.of(List.of(Output.of(Column.UNNAMED, test)), List.of(new Derived(query, ""))));
  }

  private static Expression arrayTest(
      Expression operand, String symbol, boolean all, Expression array, Scope scope) {
    if (!array.type().isArray() && !array.type().isUnknown()) {
      throw SqlError.invalid("op ANY/ALL (array) requires array on right side");
    }
    Call sample =
        CallBinder.operator(
            symbol,
            List.of(
                operand,
                Literal.nullOf(array.type().isArray() ? array.type().element() : Type.UNKNOWN)),
            scope);
    Type element = sample.argument(1).type();
    if (!sample.type().equals(Type.BOOLEAN) || element.isArray()) {
      throw SqlError.invalid(
          "op ANY/ALL (array) requires operator to yield boolean from single values");
    } else if (symbol.equals("=")
        && !all
        && array instanceof Call list
        && list.routine().notation() == Notation.ARRAY
        && !list.arguments().isEmpty()
        && !list.argument(0).type().isArray()) {
      return new InList(
          sample.argument(0),
          list.arguments().stream().map(value -> Conversions.convert(value, element)).toList());
    }
    return new ArrayTest(
        sample.argument(0), sample.routine(), all, Conversions.convert(array, element.array()));
  }
}
