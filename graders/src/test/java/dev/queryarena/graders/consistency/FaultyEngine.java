package dev.queryarena.graders.consistency;

import dev.queryarena.engine.Outcome;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Select;
import java.util.function.Function;

/** An engine with a bug, made by editing each query on its way to a real one. */
record FaultyEngine(Function<Query, Outcome> real, Schema schema, Fault fault)
    implements Function<Query, Outcome> {
  enum Fault {
    /** As a corrupt index would. */
    FILTER_LOSES_A_ROW,
    FILTER_KEEPS_UNKNOWN,
    HAVING_KEEPS_UNKNOWN,
    NOT_UNKNOWN_IS_TRUE
  }

  @Override
  public Outcome apply(Query query) {
    return real.apply(Query.of(Nodes.transform(query.model(schema), this::inject), schema));
  }

  private Node inject(Node node) {
    if (!(node instanceof Select block)) {
      return node instanceof Not not && fault == Fault.NOT_UNKNOWN_IS_TRUE ? orTrue(not) : node;
    }
    return switch (fault) {
      case FILTER_LOSES_A_ROW ->
          block.where().equals(Literal.TRUE)
              ? block
              : block.withWhere(
                  Expressions.and(
                      block.where(), Expressions.call("<>", block.inputs().get(0), Literal.of(3))));
      case FILTER_KEEPS_UNKNOWN -> block.withWhere(orTrue(block.where()));
      case HAVING_KEEPS_UNKNOWN -> block.withHaving(orTrue(block.having()));
      case NOT_UNKNOWN_IS_TRUE -> block;
    };
  }

  private static Expression orTrue(Expression condition) {
    return condition.equals(Literal.TRUE)
        ? condition
        : Expressions.coalesce(condition, Literal.TRUE);
  }
}
