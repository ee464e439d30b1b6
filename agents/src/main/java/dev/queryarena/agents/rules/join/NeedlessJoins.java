package dev.queryarena.agents.rules.join;

import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.sql.model.Expressions.and;
import static dev.queryarena.sql.model.Expressions.conjuncts;

import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.analysis.Equality;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.Strictness;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Drops joins, or the outer part of them, where the result stays the same. */
final class NeedlessJoins {
  private NeedlessJoins() {}

  static Optional<FlatSelect> outerToInner(FlatSelect block) {
    return block.tables().stream()
        .filter(
            table -> table.optional() && Strictness.rejects(block.select().where(), table::owns))
        .findFirst()
        .map(
            table ->
                block
                    .replaceTable(table, List.of(JoinedTable.required(table.source())))
                    .withWhere(concat(table.on(), block.where())));
  }

  /** Merges two readings of a table that always stand for the same row. */
  static Optional<FlatSelect> mergeRepeated(FlatSelect block) {
    List<JoinedTable> tables = block.tables();
    for (JoinedTable repeat : tables) {
      List<Expression> conditions = block.conditionsOn(repeat);
      for (JoinedTable earlier : tables.subList(0, tables.indexOf(repeat))) {
        Map<Column, Column> columns = repeat.columnsIn(earlier, block.facts()).orElse(null);
        if (columns != null
            && (earlier.optional()
                ? isSameLookup(block, earlier, repeat, columns)
                : isSameKey(block.facts(), repeat, conditions, columns))) {
          return Optional.of(block.without(List.of(repeat)).substitute(columns));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isSameLookup(
      FlatSelect block, JoinedTable earlier, JoinedTable repeat, Map<Column, Column> columns) {
    return Conditions.same(earlier.on(), conjuncts(Nodes.replace(and(repeat.on()), columns)))
        && !earlier.isReadBy(and(repeat.on()))
        && block.rowsOf(List.of(repeat), repeat.on()).given(List.of()).fixesRow();
  }

  private static boolean isSameKey(
      Facts facts, JoinedTable repeat, List<Expression> conditions, Map<Column, Column> columns) {
    List<Column> shared = new ArrayList<>();
    for (Comparison equality : Comparison.equalities(conditions)) {
      if (equality.left() instanceof Column own && equality.right().equals(columns.get(own))) {
        shared.add(own);
      }
    }
    boolean alwaysMatches =
        shared.size() == conditions.size()
            && shared.stream().allMatch(column -> facts.neverNullIn(repeat.source(), column));
    return (!repeat.optional() || alwaysMatches)
        && facts.isKey(repeat.source(), shared, column -> true);
  }

  /** Drops a join that adds no columns, repeats no rows that matter, and loses none. */
  static Optional<FlatSelect> drop(FlatSelect block) {
    return first(
        block.tables(),
        table -> {
          FlatSelect rest = block.without(List.of(table));
          if (!table.optional()) {
            return first(ParentLink.to(block, table), link -> withoutParent(rest, table, link));
          }
          return !table.isReadBy(rest.select())
                  && (block.isFixedBy(rest.tables()) || Totals.ignoresRepeatedInput(block))
              ? Optional.of(rest)
              : Optional.empty();
        });
  }

  /** The foreign key promises the parent's row wherever the child's columns have values. */
  private static Optional<FlatSelect> withoutParent(
      FlatSelect rest, JoinedTable parent, ParentLink link) {
    if (rest.required().isEmpty()
        || (link.child().optional() && parent.isReadBy(rest.select().from().get(0)))) {
      return Optional.empty();
    }
    Map<Column, Column> interchangeable = new HashMap<>(link.childColumns());
    interchangeable
        .entrySet()
        .removeIf(pair -> !areInterchangeable(pair.getKey(), pair.getValue()));
    FlatSelect child =
        rest.withoutWhere(link.conditions())
            .andWhere(link.childColumns().values().stream().map(Conditions::isNotNull).toList())
            .substitute(interchangeable);
    return parent.isReadBy(child.select()) ? Optional.empty() : Optional.of(child);
  }

  private static boolean areInterchangeable(Column one, Column other) {
    return Equality.isIdentity(one.sizedType())
        && (one.type().equals(Type.VARCHAR)
            ? other.type().equals(Type.VARCHAR)
            : one.sizedType().equals(other.sizedType()));
  }
}
