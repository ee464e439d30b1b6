package dev.queryarena.agents.rules.join;

import static dev.queryarena.agents.rules.edit.Conditions.minus;
import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.edit.Edits.hasSubquery;
import static dev.queryarena.agents.rules.edit.Edits.readsOnly;

import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.DerivedBuilder;
import dev.queryarena.agents.rules.edit.Edits;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.analysis.Dependencies;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Limits or groups a table before it is joined, so that fewer rows are. */
final class BeforeJoining {
  private BeforeJoining() {}

  /** Takes the top rows of one table before the lookups that cannot change which rows those are. */
  static Optional<FlatSelect> limit(FlatSelect block) {
    Select select = block.select();
    if (!block.isLimited()
        || !block.isRowByRow()
        || select.order().isEmpty()
        || (block.tables().size() == 1 && block.values().stream().noneMatch(Edits::hasSubquery))) {
      return Optional.empty();
    }
    for (JoinedTable table : block.required()) {
      List<Expression> filters = block.filtersOn(table);
      FlatSelect rest = block.with(select.withLimit(Limit.NONE)).withoutWhere(filters);
      if (select.order().stream()
              .allMatch(key -> readsOnly(key.value(), table.columns()) && !hasSubquery(key.value()))
          && block.isFixedBy(List.of(table))
          && losesNoRow(rest, List.of(table), rest.where())) {
        Select top =
            block
                .rowsOf(List.of(table), filters)
                .select()
                .withOrder(select.order())
                .withLimit(select.limit());
        return Optional.of(new DerivedBuilder(table.nameWith("top")).wrap(table, top, rest));
      }
    }
    return Optional.empty();
  }

  /** Whether the links are just foreign keys without NULLs, which lead away from those reached. */
  private static boolean losesNoRow(
      FlatSelect block, List<JoinedTable> reached, List<Expression> links) {
    List<JoinedTable> others = block.without(reached).required();
    for (JoinedTable parent : others) {
      for (ParentLink link : ParentLink.to(block, parent)) {
        if (reached.contains(link.child())
            && link.childColumns().values().stream()
                .allMatch(block.withWhere(List.of())::neverNull)) {
          return losesNoRow(
              block, concat(reached, List.of(parent)), minus(links, link.conditions()));
        }
      }
    }
    return others.isEmpty() && links.isEmpty();
  }

  /** Groups the table that is being summed. */
  static Optional<FlatSelect> aggregate(FlatSelect block) {
    List<Aggregate> calls = block.select().aggregates().stream().distinct().toList();
    return block.hasGroupKeys()
            && block.tables().size() > 1
            && !calls.isEmpty()
            && !block.canFail(calls)
        ? first(block.tables(), table -> aggregate(block, table, calls))
        : Optional.empty();
  }

  private static Optional<FlatSelect> aggregate(
      FlatSelect block, JoinedTable table, List<Aggregate> calls) {
    if (!(table.source() instanceof Scan)
        || !calls.stream().allMatch(call -> isAbout(call, table))) {
      return Optional.empty();
    }
    DerivedBuilder totals = new DerivedBuilder(table.nameWith("totals"));
    List<Expression> filters = block.filtersOn(table);
    FlatSelect rest =
        table.optional()
            ? block.replaceTable(
                table, List.of(JoinedTable.leftJoined(table.source(), minus(table.on(), filters))))
            : block.withoutWhere(filters);
    // Which columns are read apart from the aggregates.
    List<Column> keys =
        rest
            .replace(
                Edits.pairs(
                    calls, calls.stream().map(call -> Literal.nullOf(call.type())).toList()))
            .select()
            .all(Column.class)
            .stream()
            .filter(table::owns)
            .distinct()
            .toList();
    // If each partial group is a whole group, even averages and distinct counts can be taken early.
    Dependencies group = block.given(block.select().groupKeys());
    boolean isWhole =
        block.without(List.of(table)).tables().stream()
                .allMatch(other -> group.fixes(other.source()))
            && keys.stream()
                .allMatch(key -> table.optional() ? isMatched(table, key) : group.fixes(key));
    if (keys.isEmpty()
        || !Conditions.areIdentities(keys)
        || block.facts().isKey(table.source(), keys, column -> true)
        || !(isWhole || calls.stream().allMatch(call -> Totals.combiner(call).isPresent()))) {
      return Optional.empty();
    }
    keys.forEach(totals::expose);
    Map<Aggregate, Expression> values = new HashMap<>();
    for (Aggregate call : calls) {
      Column partial = totals.expose(call, block, call);
      Expression total =
          isWhole ? partial : Expressions.aggregate(Totals.combiner(call).orElseThrow(), partial);
      values.put(call, table.optional() ? Totals.orZero(call, total) : total);
    }
    Select body =
        block.rowsOf(List.of(table), filters).select().withGroupingSets(List.of(List.copyOf(keys)));
    FlatSelect combined = rest.replace(values);
    return Optional.of(totals.wrap(table, body, isWhole ? Totals.ungrouped(combined) : combined));
  }

  private static boolean isAbout(Aggregate call, JoinedTable table) {
    return Totals.isPlain(call)
        && table.columns().containsAll(Nodes.freeColumns(call))
        && Totals.skipsPadding(call, table);
  }

  private static boolean isMatched(JoinedTable table, Column key) {
    return Comparison.equalities(table.on()).stream()
        .anyMatch(link -> link.left().equals(key) && !table.isReadBy(link.right()));
  }
}
