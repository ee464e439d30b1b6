package dev.queryarena.engine.h2.dialect;

import static dev.queryarena.engine.h2.dialect.H2Types.cast;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.eval.ValueCasts;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayOf;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Condition;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.RowComparison;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.WholeRow;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.syntax.QueryLimits;
import dev.queryarena.sql.syntax.SqlText;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes the expressions of a lowered model, each so that it can be any operator's operand. */
final class ExpressionWriter {
  private final RelationWriter relations;
  private final RoutineCalls routines;
  private final CallWriter calls;
  private final AggregateWriter aggregates;
  private int written;

  ExpressionWriter(RelationWriter relations, RoutineCalls routines) {
    this.relations = relations;
    this.routines = routines;
    calls = new CallWriter(this, routines);
    aggregates = new AggregateWriter(this, routines);
  }

  String write(Expression expression) {
    BeyondH2.unless(++written <= QueryLimits.NODES, "room for so long a query");
    if (expression instanceof Column column) {
      return relations.column(column);
    } else if (expression instanceof Literal literal) {
      return literal(literal);
    } else if (expression instanceof Subquery subquery) {
      return relations.correlated(() -> subquery(subquery));
    } else if (expression instanceof Condition condition) {
      return "(" + condition(condition) + ")";
    } else if (expression instanceof Case choice) {
      return choice.branches().stream()
          .map(when -> "WHEN " + write(when.condition()) + " THEN " + write(when.result()))
          .collect(joining(" ", "CASE ", " ELSE " + write(choice.otherwise()) + " END"));
    } else if (expression instanceof Cast cast) {
      return calls.conversion(cast);
    } else if (expression instanceof Call call) {
      return call.is(Memberships.LET)
          ? relations.let(
              (Column) call.argument(0), write(call.argument(1)), () -> write(call.argument(2)))
          : calls.call(call);
    } else if (expression instanceof Aggregate aggregate) {
      return aggregates.aggregate(aggregate, "");
    } else if (expression instanceof WindowCall call) {
      return aggregates.window(call);
    }
    throw new BeyondH2(expression instanceof WholeRow ? "whole rows as values" : "parameters");
  }

  /** With the padding that a {@code char(n)} has in PostgreSQL. */
  String padded(Expression value) {
    if (!value.type().equals(Type.CHAR)) {
      return write(value);
    } else if (value instanceof Literal literal) {
      return SqlText.literal(literal.value());
    }
    BeyondH2.unless(value.sizedType().isSized(), "the padding of a char of unknown length");
    return "RPAD(" + write(value) + ", " + value.sizedType().precision() + ")";
  }

  String rows(FunctionScan scan) {
    return calls.rows(scan);
  }

  String list(List<Expression> values) {
    return joined(values, ", ");
  }

  /** Values that are tested for equality. */
  String keys(List<Expression> values) {
    return values.stream().map(value -> key(H2Types.identity(value))).collect(joining(", "));
  }

  /** H2 forgets that a constant is of an enum, and would sort what is computed from it as text. */
  String key(Expression key) {
    return key.type().kind() == ColumnType.Kind.ENUM && !(key instanceof Column)
        ? cast(write(key), key.type())
        : write(key);
  }

  static String sortKeys(List<SortKey> keys, Function<Expression, String> write) {
    return keys.stream()
        .map(
            key ->
                write.apply(H2Types.key(key.value()))
                    + (key.descending() ? " DESC" : "")
                    + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
        .collect(joining(", "));
  }

  String comparison(Expression left, String operator, Expression right) {
    List<Expression> sides = H2Types.compared(List.of(left, right));
    return key(sides.get(0)) + " " + operator + " " + key(sides.get(1));
  }

  private String joined(List<Expression> values, String separator) {
    return values.stream().map(this::write).collect(joining(separator));
  }

  private String literal(Literal literal) {
    Type type = literal.type();
    Object value = literal.value();
    if (value == null) {
      return cast("NULL", type.equals(Type.NUMERIC) ? Type.INTEGER : type);
    } else if (value instanceof BigDecimal number) {
      int scale = Math.max(number.scale(), 0);
      String digits = number.toPlainString();
      return "CAST('%s' AS NUMERIC(%d, %d))".formatted(digits, digits.length(), scale);
    }
    String text = SqlText.literal(type.equals(Type.CHAR) ? ValueCasts.toRow(value, type) : value);
    return switch (type.kind()) {
      case INTEGER, BOOLEAN, CHAR, TEXT -> text;
      case OTHER -> routines.canonical(text, type);
      default -> cast(text, type);
    };
  }

  private String condition(Condition condition) {
    if (condition instanceof And and) {
      return joined(and.operands(), " AND ");
    } else if (condition instanceof Or or) {
      return joined(or.operands(), " OR ");
    } else if (condition instanceof Not not) {
      return "NOT " + write(not.operand());
    } else if (condition instanceof Is is) {
      return write(is.operand()) + " IS " + is.test().name().replace('_', ' ');
    } else if (condition instanceof DistinctFrom test) {
      return comparison(test.left(), "IS DISTINCT FROM", test.right());
    } else if (condition instanceof InList in) {
      List<Expression> all =
          H2Types.compared(Stream.concat(Stream.of(in.operand()), in.values().stream()).toList());
      return key(all.get(0)) + " IN (" + list(all.subList(1, all.size())) + ")";
    }
    RowComparison rows = (RowComparison) condition;
    List<List<Expression>> pairs =
        Streams.zip(rows.left().stream(), rows.right().stream(), List::of)
            .map(H2Types::compared)
            .toList();
    return "ROW(%s) %s ROW(%s)"
        .formatted(
            keys(Lists.transform(pairs, pair -> pair.get(0))),
            rows.symbol(),
            keys(Lists.transform(pairs, pair -> pair.get(1))));
  }

  private String subquery(Subquery subquery) {
    String query = "(" + relations.query(subquery.query()) + ")";
    if (subquery instanceof Quantified test) {
      String operator = test.isIn() ? "IN" : test.symbol() + (test.all() ? " ALL" : " ANY");
      return "((" + keys(test.operands()) + ") " + operator + " " + query + ")";
    } else if (subquery instanceof ArrayOf) {
      return routines.array("ARRAY" + query, subquery.query().columns().get(0).type());
    }
    return subquery instanceof Exists ? "(EXISTS " + query + ")" : query;
  }
}
