package dev.queryarena.ddl;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Parameter;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.WholeRow;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlError;
import java.util.List;

/**
 * Makes the texts of a finished schema. Each is bound against that schema and printed from the
 * model, so none is the user's own. The methods throw {@link SqlError} for what does not bind.
 */
final class Rewording {
  private Rewording() {}

  /** An expression over one row. */
  static Expression expression(String text, Schema schema, String alias, List<ColumnDef> row) {
    List<Column> columns = row.stream().map(c -> new Column(c.name(), c.type())).toList();
    return Nodes.transform(
        overColumns(Binder.expression(text, schema, alias, columns)), Rewording::plain);
  }

  static Expression overColumns(Expression bound) {
    if (bound.all(Node.class).stream()
        .anyMatch(node -> node instanceof WholeRow || node instanceof Parameter)) {
      throw SqlError.refused("it reads more than columns");
    }
    return bound;
  }

  static String condition(String text, Schema schema, List<ColumnDef> row) {
    Expression condition = expression(text, schema, "", row);
    if (!condition.type().isUnknown() && !condition.type().equals(Type.BOOLEAN)) {
      throw SqlError.invalid("it is of type " + condition.type() + ", not boolean");
    }
    return SqlPrinter.print(Conversions.convert(condition, Type.BOOLEAN));
  }

  static Relation query(String text, Schema schema) {
    return Nodes.transform(Binder.bind(text, schema).root(), Rewording::plain);
  }

  /** Takes out collations, which engines lack, and the casts, nesting and ANY that pg_dump adds. */
  private static Node plain(Node node) {
    if (node instanceof Call call && call.routine().notation() == Routine.Notation.COLLATE) {
      return call.argument(0);
    } else if (node instanceof Cast cast
        && cast.sizedType().equals(ColumnType.of(cast.operand().type()))) {
      return cast.operand();
    } else if (node instanceof And and) {
      return Expressions.and(and.operands());
    } else if (node instanceof Or or) {
      return Expressions.or(or.operands());
    } else if (node instanceof ArrayTest test
        && test.operator().is(test.all() ? "<>" : "=")
        && (test.array() instanceof Cast cast && !cast.sizedType().isSized()
                ? cast.operand()
                : test.array())
            instanceof Call array
        && array.routine().notation() == Routine.Notation.ARRAY
        && !array.arguments().isEmpty()
        && !array.argument(0).type().isArray()) {
      Type element = test.array().type().element();
      Expression in =
          Expressions.in(
              test.operand(),
              array.arguments().stream()
                  .map(value -> Conversions.convert(value, element))
                  .toList());
      return test.all() ? Expressions.not(in) : in;
    }
    return node;
  }

  /** A function may be declared IMMUTABLE over a body that PostgreSQL would refuse in an index. */
  static boolean mayVary(Expression value) {
    return value.all(Node.class).stream()
        .anyMatch(
            node ->
                (node instanceof Call call && call.routine().has(Routine.Trait.STABLE))
                    || (node instanceof Cast cast
                        && !(isSteady(cast) && isSteady(cast.operand()))));
  }

  private static boolean isSteady(Expression value) {
    return value.type().isNumeric() || value.type().isString();
  }
}
