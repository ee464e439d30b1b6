package dev.queryarena.agents.rules.nesting;

import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.edit.Edits.hasSubquery;
import static dev.queryarena.agents.rules.edit.Edits.readsAny;
import static dev.queryarena.sql.model.Expressions.and;
import static dev.queryarena.sql.model.Expressions.conjuncts;

import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.DerivedBuilder;
import dev.queryarena.agents.rules.edit.EditedQuery;
import dev.queryarena.agents.rules.edit.Edits;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.sql.analysis.Strictness;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.With;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Merges derived tables into what reads them, or with each other. */
final class DerivedTables {
  private DerivedTables() {}

  /** {@code FROM (SELECT ... FROM t WHERE p) x} becomes {@code FROM t WHERE p}. */
  static Optional<FlatSelect> unnest(FlatSelect block) {
    return first(
        block.tables(),
        table ->
            block
                .body(table)
                .filter(body -> body.isSimple() && canUnnest(block, table, body))
                .map(body -> unnested(block, table, body).substitute(body.definitions())));
  }

  private static FlatSelect unnested(FlatSelect block, JoinedTable table, FlatSelect body) {
    if (!table.optional()) {
      return block
          .replaceTable(table, body.tables())
          .withWhere(concat(body.where(), block.where()));
    }
    Source source = body.tables().get(0).source();
    return block.replaceTable(
        table, List.of(JoinedTable.leftJoined(source, concat(body.where(), table.on()))));
  }

  private static boolean canUnnest(FlatSelect block, JoinedTable table, FlatSelect body) {
    if (table.optional() && (body.tables().size() > 1 || hasSubquery(body.select().where()))) {
      return false;
    }
    List<Column> unsortedUses = block.select().withOrder(List.of()).all(Column.class);
    for (Output output : body.select().outputs()) {
      Expression value = output.value();
      // A row without a partner must get NULL, and no value should be worked out more often.
      if ((table.optional() && !Strictness.propagates(value, body.tables().get(0)::owns))
          || (hasSubquery(value) && Collections.frequency(unsortedUses, output.column()) > 1)
          || (!(value instanceof Column || value instanceof Literal)
              && isReadBySubquery(block, List.of(output.column())))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isReadBySubquery(FlatSelect block, List<Column> columns) {
    return Edits.ownNodes(block.select(), Relation.class).stream()
        .anyMatch(query -> readsAny(query, columns));
  }

  /** A SELECT that only filters, sorts or picks from a grouped, ranked or limited one joins it. */
  static Optional<FlatSelect> foldWrapper(FlatSelect block) {
    return block.tables().size() != 1 || block.select().isGrouped()
        ? Optional.empty()
        : block
            .body(block.tables().get(0))
            .filter(body -> !body.isSimple() && canFold(block, body))
            .map(body -> block.with(folded(block.substitute(body.definitions()).select(), body)));
  }

  private static Select folded(Select outer, FlatSelect body) {
    Select inner = body.select();
    Select folded =
        (inner.isGrouped()
                ? inner.withHaving(and(inner.having(), outer.where()))
                : inner.withWhere(and(inner.where(), outer.where())))
            .withOutputs(outer.outputs())
            .withDistinct(outer.distinct() || inner.distinct(), List.of());
    return body.isLimited() ? folded : folded.withOrder(outer.order()).withLimit(outer.limit());
  }

  private static boolean canFold(FlatSelect block, FlatSelect body) {
    Select outer = block.select();
    List<Column> columns = body.select().columns();
    boolean seesAllRows = block.where().isEmpty() && !block.hasWindows();
    boolean keepsLimitedRows =
        seesAllRows && !block.isLimited() && !outer.distinct() && outer.order().isEmpty();
    boolean passesAllOn =
        Set.copyOf(outer.values()).equals(Set.copyOf(columns))
            && outer.order().stream().allMatch(key -> key.value() instanceof Column)
            && block.where().stream().noneMatch(Conditions::splitsGroups);
    return !isReadBySubquery(block, columns)
        && body.values().stream().noneMatch(Edits::hasSubquery)
        && (!body.hasWindows() || seesAllRows)
        && (body.isLimited() ? keepsLimitedRows : body.select().order().isEmpty())
        && (!body.select().distinct() || passesAllOn);
  }

  /** Derived tables that group the same rows in the same way become one entry of WITH. */
  static Optional<Relation> share(EditedQuery query) {
    Map<Source, FlatSelect> bodies = new LinkedHashMap<>();
    for (FlatSelect block : query.selects()) {
      for (JoinedTable table : block.tables()) {
        block
            .body(table)
            .filter(DerivedTables::canBeShared)
            .ifPresent(body -> bodies.put(table.source(), body));
      }
    }
    return first(
        bodies.values(),
        model -> {
          Map<Source, FlatSelect> copies = new LinkedHashMap<>();
          bodies.forEach(
              (source, body) ->
                  body.alignedTo(model)
                      .filter(aligned -> groupsAlike(aligned.select(), model.select()))
                      .ifPresent(aligned -> copies.put(source, aligned)));
          return copies.size() > 1
              ? Optional.of(shared(query.root(), model, copies))
              : Optional.empty();
        });
  }

  private static Relation shared(Relation root, FlatSelect model, Map<Source, FlatSelect> copies) {
    Cte.Id id = new Cte.Id(model.tables().get(0).nameWith("totals"));
    DerivedBuilder totals = new DerivedBuilder(id.name());
    for (FlatSelect copy : copies.values()) {
      copy.definitions().forEach((column, value) -> totals.expose(value, column.name()));
    }
    Relation query = totals.build(model.select()).query();
    Map<Node, Node> replacements = new HashMap<>();
    copies.forEach(
        (source, copy) -> {
          List<Column> columns = query.columns().stream().map(Column::fresh).toList();
          Map<Column, Column> scanned = Edits.pairs(query.columns(), columns);
          replacements.put(source, new CteScan(id, source.alias(), columns));
          copy.definitions()
              .forEach(
                  (column, value) -> replacements.put(column, scanned.get(totals.expose(value))));
        });
    List<Cte> ctes = List.of(new Cte(id, query, false, null));
    Relation rest = Nodes.replace(root, replacements);
    return rest instanceof With with
        ? new With(concat(ctes, with.ctes()), with.body())
        : new With(ctes, rest);
  }

  /** The new entry comes first, where it can read only tables. */
  private static boolean canBeShared(FlatSelect body) {
    return body.hasGroupKeys()
        && !body.isCorrelated()
        && !body.isLimited()
        && !body.select().distinct()
        && body.select().order().isEmpty()
        && body.select().all(CteScan.class).isEmpty()
        && !body.canFail(body.select().aggregates());
  }

  private static boolean groupsAlike(Select one, Select other) {
    return Conditions.same(conjuncts(one.where()), conjuncts(other.where()))
        && Conditions.same(conjuncts(one.having()), conjuncts(other.having()))
        && Conditions.same(one.groupKeys(), other.groupKeys());
  }
}
