package dev.queryarena.graders.consistency;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Select;
import java.util.List;

/**
 * Non-optimising reference engine construction (Rigger and Su, ESEC/FSE 2020): a filter selects as
 * many rows as evaluating it on every row predicts. In the select list, no index can help it.
 */
final class NoRec {
  private NoRec() {}

  static Identity onWhere(QueryBlock block, TestedFilter filter) {
    Expression met =
        new Case(
            List.of(new Case.When(filter.predicate(), Literal.of(1))),
            Literal.nullOf(Type.INTEGER));
    return new Identity(
        count(block, filter.kept(), met),
        count(block, filter.keptAnd(filter.predicate())),
        "the filter selects as many rows as evaluating it on every row predicts",
        false);
  }

  private static Select count(QueryBlock block, Expression where, Expression... counted) {
    return block
        .selecting(List.of(Expressions.aggregate("count", counted)), where)
        .withGroupingSets(List.of(List.of()));
  }
}
