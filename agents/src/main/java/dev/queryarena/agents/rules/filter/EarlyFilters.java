package dev.queryarena.agents.rules.filter;

import static dev.queryarena.agents.rules.edit.Conditions.minus;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.edit.Edits.hasSubquery;
import static dev.queryarena.agents.rules.edit.Edits.readsAny;
import static dev.queryarena.sql.model.Expressions.and;
import static dev.queryarena.sql.model.Expressions.conjuncts;

import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Drops rows before they are grouped or ranked. */
final class EarlyFilters {
  private EarlyFilters() {}

  /** Moves a condition from HAVING to WHERE, or into the derived table that it is about. */
  static Optional<FlatSelect> move(FlatSelect block) {
    List<Expression> having = conjuncts(block.select().having());
    List<Expression> onKeys =
        having.stream()
            .filter(test -> Nodes.outsideSubqueries(test, Aggregate.class).isEmpty())
            .filter(test -> canComeEarlier(block, test))
            .toList();
    if (block.hasGroupKeys() && !onKeys.isEmpty()) {
      return Optional.of(
          block.with(block.select().withHaving(and(minus(having, onKeys)))).andWhere(onKeys));
    }
    return first(
        block.required(),
        table ->
            block
                .body(table)
                .filter(body -> !body.isLimited() && !body.isTotal())
                .flatMap(
                    body -> first(block.filtersOn(table), test -> push(block, table, body, test))));
  }

  private static Optional<FlatSelect> push(
      FlatSelect block, JoinedTable table, FlatSelect body, Expression test) {
    Select inner = body.select();
    Expression moved = Nodes.replace(test, body.definitions());
    List<Expression> values =
        Nodes.freeColumns(test).stream().map(body.definitions()::get).toList();
    // A window must go on seeing whole partitions.
    if (hasSubquery(moved)
        || block.canFail(List.of(test))
        || ((inner.distinct() || body.hasWindows()) && Conditions.splitsGroups(test))
        || !inner.windowCalls().stream()
            .allMatch(call -> call.window().partition().containsAll(values))) {
      return Optional.empty();
    }
    Select filtered =
        inner.isGrouped()
            ? inner.withHaving(and(inner.having(), moved))
            : inner.withWhere(and(inner.where(), moved));
    return Optional.of(block.withoutWhere(List.of(test)).withBody(table, filtered));
  }

  private static boolean canComeEarlier(FlatSelect block, Expression test) {
    return !block.canFail(List.of(test)) && !Conditions.splitsGroups(test);
  }

  /**
   * Copies a filter on the column that a grouped table is joined to into that table, so that it
   * makes only the groups that can match. Planners do this for equalities alone.
   */
  static Optional<FlatSelect> carry(FlatSelect block) {
    return first(
        block.tables(),
        table ->
            block
                .body(table)
                .filter(body -> body.hasGroupKeys() && !body.isLimited() && !body.hasWindows())
                .flatMap(
                    body ->
                        first(
                            Comparison.equalities(block.conditionsOn(table)),
                            link -> carried(block, body, link)))
                .map(body -> block.withBody(table, body.select())));
  }

  private static Optional<FlatSelect> carried(FlatSelect block, FlatSelect body, Comparison link) {
    if (!(link.left() instanceof Column own)
        || !(body.definitions().get(own) instanceof Column key)
        || !(link.right() instanceof Column other)
        || body.definitions().containsKey(other)
        || !key.type().equals(other.type())
        || !body.select().groupKeys().contains(key)
        || body.tables().stream().noneMatch(t -> t.owns(key) && t.source() instanceof Scan)) {
      return Optional.empty();
    }
    List<Expression> bounds =
        block.where().stream()
            .filter(test -> !(test instanceof Or) && bounds(test, other))
            .map(test -> Nodes.replace(test, Map.of(other, key)))
            .toList();
    List<Expression> missing = minus(bounds, body.where());
    return missing.isEmpty() ? Optional.empty() : Optional.of(body.andWhere(missing));
  }

  private static boolean bounds(Expression condition, Column column) {
    return readsAny(condition, List.of(column))
        && Comparison.alternatives(condition).stream()
            .allMatch(
                part ->
                    Comparison.readings(part).stream()
                        .anyMatch(
                            test -> test.left().equals(column) && test.right() instanceof Literal));
  }
}
