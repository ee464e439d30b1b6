package dev.queryarena.sql.model;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Casts;
import dev.queryarena.sql.function.Catalog;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.syntax.Precedence;
import dev.queryarena.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds expressions as PostgreSQL would read them: it chooses each routine by its arguments'
 * types, and converts the arguments. Where PostgreSQL would reject one, it throws {@link SqlError}.
 */
public final class Expressions {
  private Expressions() {}

  /** A call of PostgreSQL's function or operator of this name. */
  public static Call call(String name, Expression... arguments) {
    return call(name, List.of(arguments));
  }

  public static Call call(String name, List<Expression> arguments) {
    return call(Catalog.resolve(name, types(arguments)), arguments);
  }

  public static Call call(Routine routine, List<Expression> arguments) {
    List<Expression> converted = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      converted.add(Conversions.convert(arguments.get(i), routine.parameters().get(i)));
    }
    return new Call(routine, converted);
  }

  /** An aggregate with no DISTINCT, ORDER BY or FILTER. With no argument, count is count(*). */
  public static Aggregate aggregate(String name, Expression... arguments) {
    Call call = call(name, arguments);
    return new Aggregate(call.routine(), call.arguments(), false, List.of(), Literal.TRUE);
  }

  public static WindowCall over(Window window, String name, Expression... arguments) {
    Call call = call(name, arguments);
    return new WindowCall(call.routine(), call.arguments(), Literal.TRUE, window);
  }

  public static Expression and(Expression... conditions) {
    return and(List.of(conditions));
  }

  /** All the conditions, flattened and without any TRUE; TRUE if none is left. */
  public static Expression and(List<? extends Expression> conditions) {
    List<Expression> parts = conditions.stream().flatMap(part -> conjuncts(part).stream()).toList();
    return parts.isEmpty() ? Literal.TRUE : parts.size() == 1 ? parts.get(0) : new And(parts);
  }

  public static Expression or(Expression... conditions) {
    return or(List.of(conditions));
  }

  /** Any of the conditions, flattened and without any FALSE; FALSE if none is left. */
  public static Expression or(List<? extends Expression> conditions) {
    List<Expression> parts = conditions.stream().flatMap(part -> disjuncts(part).stream()).toList();
    return parts.isEmpty() ? Literal.FALSE : parts.size() == 1 ? parts.get(0) : new Or(parts);
  }

  public static Expression not(Expression condition) {
    return condition instanceof Not not ? not.operand() : new Not(condition);
  }

  /** The conditions that must all hold; none for TRUE. */
  public static List<Expression> conjuncts(Expression condition) {
    if (condition instanceof And and) {
      return and.operands().stream().flatMap(part -> conjuncts(part).stream()).toList();
    }
    return Literal.TRUE.equals(condition) ? List.of() : List.of(condition);
  }

  /** The conditions of which one must hold; none for FALSE. */
  public static List<Expression> disjuncts(Expression condition) {
    if (condition instanceof Or or) {
      return or.operands().stream().flatMap(part -> disjuncts(part).stream()).toList();
    }
    return Literal.FALSE.equals(condition) ? List.of() : List.of(condition);
  }

  /** Whether it is {@code =}, {@code <>}, {@code <}, {@code <=}, {@code >} or {@code >=}. */
  public static boolean isComparison(Expression expression) {
    return expression instanceof Call call
        && call.is(call.routine().name())
        && Precedence.of(call.routine().name()) == Precedence.COMPARISON;
  }

  /** The function, operator, aggregate or window function that it applies, if any. */
  public static Optional<Routine> routine(Expression expression) {
    if (expression instanceof Call call) {
      return Optional.of(call.routine());
    } else if (expression instanceof Aggregate aggregate) {
      return Optional.of(aggregate.routine());
    } else if (expression instanceof WindowCall window) {
      return Optional.of(window.routine());
    }
    return expression instanceof ArrayTest test ? Optional.of(test.operator()) : Optional.empty();
  }

  /** The comparison that says the same with its operands swapped. */
  public static String mirrored(String symbol) {
    return switch (symbol) {
      case "<" -> ">";
      case "<=" -> ">=";
      case ">" -> "<";
      case ">=" -> "<=";
      default -> symbol;
    };
  }

  /** Whether it has a function that returns a set, outside any subquery. */
  public static boolean returnsSet(Expression expression) {
    return Nodes.outsideSubqueries(expression, Call.class).stream()
        .anyMatch(call -> call.routine().has(Trait.SET));
  }

  public static DistinctFrom distinctFrom(Expression left, Expression right) {
    Call equality = call("=", left, right);
    return new DistinctFrom(equality.argument(0), equality.argument(1));
  }

  /** {@code operand IN (values)}. Several constants among the values first take one type. */
  public static Expression in(Expression operand, List<Expression> values) {
    List<Boolean> constant =
        values.stream()
            .map(value -> value instanceof Literal || Nodes.freeColumns(value).isEmpty())
            .toList();
    List<Type> types = new ArrayList<>(List.of(operand.type()));
    IntStream.range(0, values.size())
        .filter(constant::get)
        .forEach(i -> types.add(values.get(i).type()));
    Type common = types.size() > 2 ? Casts.commonOrNull(types) : null;
    List<Call> tests = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      tests.add(
          call(
              "=",
              operand,
              common != null && !common.isArray() && constant.get(i)
                  ? Conversions.convert(values.get(i), common)
                  : values.get(i)));
    }
    Expression first = tests.get(0).argument(0);
    return tests.stream().allMatch(test -> test.argument(0).equals(first))
        ? new InList(first, tests.stream().map(test -> test.argument(1)).toList())
        : or(tests);
  }

  /** Compares two rows of one length, field by field. */
  public static Expression compareRows(
      List<Expression> left, String symbol, List<Expression> right) {
    if (left.size() != right.size() || left.isEmpty()) {
      throw SqlError.invalid("rows that are compared must have the same number of entries");
    }
    List<Call> pairs = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      pairs.add(call(symbol, left.get(i), right.get(i)));
      if (returnsSet(pairs.get(i))) {
        throw SqlError.invalid("row comparison operator must not return a set");
      }
    }
    if (pairs.size() == 1 && pairs.get(0).type().equals(Type.BOOLEAN)) {
      return pairs.get(0);
    } else if (Precedence.of(symbol) != Precedence.COMPARISON) {
      throw SqlError.invalid("rows cannot be compared with " + symbol);
    }
    return switch (symbol) {
      case "=" -> and(pairs);
      case "<>" -> or(pairs);
      default ->
          new RowComparison(
              pairs.stream().map(pair -> pair.argument(0)).toList(),
              symbol,
              pairs.stream().map(pair -> pair.argument(1)).toList());
    };
  }

  /** COALESCE, GREATEST or LEAST, by its name in lower case. */
  public static Call choice(String name, List<Expression> arguments) {
    Type type = commonType(name.toUpperCase(Locale.ROOT), arguments);
    return call(
        Routine.syntactic(
            name,
            Notation.CONSTRUCT,
            Collections.nCopies(arguments.size(), type),
            type,
            Trait.TOTAL),
        arguments);
  }

  public static Call coalesce(Expression... arguments) {
    return choice("coalesce", List.of(arguments));
  }

  public static Call nullIf(Expression value, Expression other) {
    Call equality = call("=", value, other);
    return new Call(
        Routine.syntactic(
            "nullif",
            Notation.CONSTRUCT,
            equality.routine().parameters(),
            equality.argument(0).type(),
            Trait.TOTAL),
        equality.arguments());
  }

  /** CASE, with its results converted to one type. */
  public static Case caseOf(List<Case.When> branches, Expression otherwise) {
    // PostgreSQL gives ELSE the first say.
    Type type =
        commonType(
            "CASE",
            Stream.concat(Stream.of(otherwise), branches.stream().map(Case.When::result)).toList());
    return new Case(
        branches.stream()
            .map(when -> new Case.When(when.condition(), Conversions.convert(when.result(), type)))
            .toList(),
        Conversions.convert(otherwise, type));
  }

  /** {@code ARRAY[...]} of elements, or of arrays. */
  public static Call array(Type member, List<Expression> members) {
    return call(
        Routine.syntactic(
            "array",
            Notation.ARRAY,
            Collections.nCopies(members.size(), member),
            member.array(),
            member.isArray() ? new Trait[0] : new Trait[] {Trait.TOTAL}),
        members);
  }

  public static Call row(List<Expression> fields) {
    List<Type> types = fields.stream().map(field -> Conversions.typed(field).type()).toList();
    return call(
        Routine.syntactic("row", Notation.CONSTRUCT, types, Type.RECORD, Trait.TOTAL), fields);
  }

  public static Type commonType(String construct, List<Expression> expressions) {
    return Casts.common(construct, types(expressions));
  }

  /** The type, with a size if all the expressions have that very one. */
  public static ColumnType sharedSize(Type type, List<Expression> expressions) {
    List<ColumnType> sizes = expressions.stream().map(Expression::sizedType).distinct().toList();
    return sizes.size() == 1 && sizes.get(0).type().equals(type)
        ? sizes.get(0)
        : ColumnType.of(type);
  }

  public static List<Type> types(List<? extends Expression> expressions) {
    List<Type> types = new ArrayList<>(expressions.size());
    expressions.forEach(expression -> types.add(expression.type()));
    return types;
  }
}
