package dev.queryarena.agents.rules.join;

import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.edit.Edits.readsOnly;
import static dev.queryarena.sql.model.Expressions.and;
import static dev.queryarena.sql.model.Expressions.not;

import dev.queryarena.agents.rules.edit.Correlation;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.analysis.Dependencies;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns joins into subqueries. That is often not the end: other rules go on to windows, or to
 * tables that are grouped before the join.
 */
final class JoinsToSubqueries {
  private JoinsToSubqueries() {}

  /** A join that only filters, and whose duplicates are removed later. */
  static Optional<FlatSelect> toExists(FlatSelect block) {
    if (block.around().reader() instanceof Exists || !Totals.ignoresRepeatedInput(block)) {
      return Optional.empty();
    }
    Select unfiltered = block.select().withWhere(Literal.TRUE);
    List<JoinedTable> unseen =
        block.required().stream().filter(table -> !table.isReadBy(unfiltered)).toList();
    for (List<JoinedTable> cluster : clusters(block, unseen)) {
      FlatSelect rest = detach(block, cluster);
      if (!rest.required().isEmpty() && !block.isFixedBy(rest.tables())) {
        return Optional.of(rest.andWhere(List.of(rowsOf(block, cluster).exists())));
      }
    }
    return Optional.empty();
  }

  /** {@code LEFT JOIN t ... WHERE t.id IS NULL}. */
  static Optional<FlatSelect> toNotExists(FlatSelect block) {
    for (JoinedTable table : block.without(block.required()).tables()) {
      for (Expression test : block.where()) {
        if (test instanceof Is is && is.test() == Is.Test.NULL && table.owns(is.operand())) {
          FlatSelect matches = block.rowsOf(List.of(table), table.on());
          FlatSelect rest = block.without(List.of(table)).withoutWhere(List.of(test));
          if (matches.neverNull(is.operand()) && !table.isReadBy(rest.select())) {
            return Optional.of(rest.andWhere(List.of(not(matches.exists()))));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** A join that multiplies rows only for GROUP BY to collapse them again. */
  static Optional<FlatSelect> fromGroupedJoin(FlatSelect block) {
    List<Aggregate> calls = block.select().aggregates();
    if (!block.hasGroupKeys() || calls.isEmpty() || !calls.stream().allMatch(Totals::isPlain)) {
      return Optional.empty();
    }
    List<Expression> keys = block.select().groupKeys();
    Dependencies group = block.given(keys);
    List<JoinedTable> many =
        block.tables().stream().filter(table -> !group.fixes(table.source())).toList();
    List<List<JoinedTable>> clusters = clusters(block, many);
    Map<Aggregate, Expression> totals = new HashMap<>();
    List<Expression> tests = new ArrayList<>();
    for (List<JoinedTable> cluster : clusters) {
      JoinedTable head = cluster.get(0);
      if (cluster.stream().anyMatch(JoinedTable::optional)
          && (cluster.size() > 1 || head.isReadBy(block.select().where()))) {
        return Optional.empty();
      }
      FlatSelect rows = rowsOf(block, cluster);
      calls.stream()
          .filter(call -> Totals.skipsPadding(call, head))
          .filter(
              call ->
                  Nodes.freeColumns(call).isEmpty()
                      ? clusters.size() == 1
                      : readsOnly(call, rows.select().inputs()))
          .forEach(call -> totals.put(call, rows.total(call)));
      if (!head.optional()) {
        tests.add(rows.exists());
      }
    }
    FlatSelect rest = detach(block, many);
    Select reader = rest.replace(totals).select();
    return totals.keySet().containsAll(calls)
            && !rest.required().isEmpty()
            && (clusters.size() == 1 || Totals.ignoresRepeatedInput(block))
            && many.stream().noneMatch(table -> table.isReadBy(reader))
            && rest.given(keys).fixesRow()
        ? Optional.of(Totals.ungrouped(rest.with(reader).andWhere(tests)))
        : Optional.empty();
  }

  /** A grouped table that is joined on all its keys. That pays when few groups are needed. */
  static Optional<FlatSelect> fromTotals(FlatSelect block) {
    return first(
        block.select().isGrouped() ? List.of() : block.tables(),
        (JoinedTable table) ->
            block
                .body(table)
                .filter(JoinsToSubqueries::onlyGroups)
                .flatMap(body -> fromTotals(block, table, body)));
  }

  private static Optional<FlatSelect> fromTotals(
      FlatSelect block, JoinedTable table, FlatSelect body) {
    Map<Column, Expression> definitions = body.definitions();
    Map<Expression, Expression> matches = new LinkedHashMap<>();
    List<Expression> links = new ArrayList<>();
    for (Expression condition : block.conditionsOn(table)) {
      Comparison link = Correlation.link(condition, table.columns()).orElse(null);
      Expression key =
          link != null && link.left() instanceof Column own ? definitions.get(own) : null;
      if (link != null
          && key != null
          && body.select().groupKeys().contains(key)
          && matches.putIfAbsent(key, link.withLeft(key).toExpression()) == null) {
        links.add(condition);
      }
    }
    FlatSelect rest =
        block.without(List.of(table)).withoutWhere(table.optional() ? List.of() : links);
    if (links.size() < body.select().groupKeys().size()
        || !links.containsAll(table.on())
        || rest.required().isEmpty()
        || table.isReadBy(rest.select().from().get(0))) {
      return Optional.empty();
    }
    FlatSelect rows = body.withWhere(concat(matches.values(), body.where()));
    Map<Column, Expression> totals = new HashMap<>();
    definitions.forEach(
        (column, value) -> {
          if (value instanceof Aggregate call && Totals.isPlain(call)) {
            totals.put(column, table.optional() ? nullIfNoRows(rows, call) : rows.total(call));
          }
        });
    return Optional.of(
            rest.substitute(totals).andWhere(table.optional() ? List.of() : List.of(rows.exists())))
        .filter(result -> !table.isReadBy(result.select()));
  }

  private static Expression nullIfNoRows(FlatSelect rows, Aggregate call) {
    Expression total = rows.total(call);
    if (Totals.countsRows(call)) {
      return Expressions.nullIf(total, Literal.of(0));
    }
    return call.is("count")
        ? new Case(List.of(new Case.When(rows.exists(), total)), Literal.nullOf(call.type()))
        : total;
  }

  private static boolean onlyGroups(FlatSelect body) {
    return body.hasGroupKeys()
        && body.select().having().equals(Literal.TRUE)
        && !body.hasWindows()
        && !body.select().distinct()
        && !body.isLimited();
  }

  /** Splits the tables into sets between which no condition runs. */
  private static List<List<JoinedTable>> clusters(FlatSelect block, List<JoinedTable> tables) {
    List<List<JoinedTable>> clusters = new ArrayList<>();
    for (JoinedTable table : tables) {
      Expression own = and(conditions(block, List.of(table)));
      List<List<JoinedTable>> linked =
          clusters.stream()
              .filter(
                  cluster ->
                      cluster.stream()
                          .anyMatch(
                              other -> other.isReadBy(own) || table.isReadBy(and(other.on()))))
              .toList();
      clusters.removeAll(linked);
      clusters.add(concat(linked.stream().flatMap(List::stream).toList(), List.of(table)));
    }
    return clusters;
  }

  /** The tables' ON clauses, and the conditions of WHERE that read one of them. */
  private static List<Expression> conditions(FlatSelect block, List<JoinedTable> tables) {
    return concat(
        tables.stream().flatMap(table -> table.on().stream()).toList(),
        block.where().stream()
            .filter(test -> tables.stream().anyMatch(table -> table.isReadBy(test)))
            .toList());
  }

  private static FlatSelect rowsOf(FlatSelect block, List<JoinedTable> tables) {
    return block.rowsOf(tables, conditions(block, tables));
  }

  private static FlatSelect detach(FlatSelect block, List<JoinedTable> tables) {
    return block
        .without(tables)
        .withWhere(
            block.where().stream()
                .filter(test -> tables.stream().noneMatch(table -> table.isReadBy(test)))
                .toList());
  }
}
