package dev.queryarena.agents.rules.tree;

import static dev.queryarena.sql.SqlTree.descendants;
import static dev.queryarena.sql.SqlTree.orEmpty;

import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.WithItem;

/** Takes a query out of {@link NormalForm}, into the form in which a person would write it. */
public final class Presentation {
  private Presentation() {}

  /** This uses the draft up. */
  public static String of(Draft draft) {
    Select root = draft.root();
    draft.blocks().forEach(Presentation::nameKeys);
    draft.blocks().forEach(Presentation::writeJoins);
    nameDerivedTables(draft);
    draft.blocks().stream()
        .filter(Presentation::standsAlone)
        .toList()
        .forEach(Presentation::unqualify);
    Parentheses.dropSpare(root);
    descendants(root, SelectItem.class).forEach(Presentation::dropSpareAlias);
    for (Table table : descendants(root, Table.class)) {
      if (table.getAlias() != null
          && !Sql.renamesColumns(table)
          && Names.of(table).equals(SqlText.name(table.getName()))) {
        table.setAlias(null);
      }
    }
    return Layout.of(root);
  }

  /** A computed key goes by its name in the select list. */
  private static void nameKeys(Block block) {
    for (OrderByElement key : block.orderBy()) {
      key.setExpression(byName(key.getExpression(), block));
    }
    // PostgreSQL does not see that two copies of a subquery are one key.
    block.setGroupKeys(
        block.groupKeys().stream().map(k -> Sql.hasSubquery(k) ? byName(k, block) : k).toList());
  }

  private static Expression byName(Expression key, Block block) {
    int position = Names.indexOf(block.outputs(), key);
    if (position < 0) {
      return key;
    }
    String name = block.outputNames().get(position);
    if (name.isEmpty() || Collections.frequency(block.outputNames(), name) > 1) {
      return Sql.hasSubquery(key) ? Sql.expression("%d", position + 1) : key;
    }
    return SqlTree.unwrap(key) instanceof Column column && Names.of(column).equals(name)
        ? key
        : new Column(SqlText.identifier(name));
  }

  private static void writeJoins(Block block) {
    List<String> local = block.sourceNames();
    if (local.size() < 2) {
      return;
    }
    List<Expression> links =
        block.where().stream()
            .filter(
                c -> !Sql.hasSubquery(c) && Names.readsOnly(c, local) && Names.free(c).size() > 1)
            .toList();
    block.setSources(JoinOrder.of(block.sources(), links));
    List<Source> sources = block.sources();
    List<String> order = block.sourceNames();
    for (int i = 1; i < sources.size(); i++) {
      Source source = sources.get(i);
      List<String> later = order.subList(i, order.size());
      List<Expression> on = links.stream().filter(l -> JoinOrder.joins(l, source, later)).toList();
      if (!source.optional() && !on.isEmpty()) {
        Join join = new Join().setFromItem(source.item()).addOnExpression(Sql.all(on));
        block.select().getJoins().set(i - 1, join);
        block.removeWhere(on);
      }
    }
  }

  /** Moves derived tables into the outermost WITH clause, each before whatever reads it. */
  private static void nameDerivedTables(Draft draft) {
    Select root = draft.root();
    List<WithItem<?>> existing = List.copyOf(orEmpty(root.getWithItemsList()));
    if (descendants(root, WithItem.class).size() > existing.size()
        || existing.stream().anyMatch(WithItem::isRecursive)) {
      return;
    }
    List<WithItem<?>> ctes = new ArrayList<>();
    root.setWithItemsList(null);
    for (WithItem<?> cte : existing) {
      hoist(cte, draft, existing, ctes);
      ctes.add(cte);
    }
    hoist(root, draft, existing, ctes);
    root.setWithItemsList(ctes);
  }

  private static void hoist(
      Object parent, Draft draft, List<WithItem<?>> existing, List<WithItem<?>> ctes) {
    for (Object child : SqlTree.children(parent)) {
      hoist(child, draft, existing, ctes);
      if (child.getClass() == ParenthesedSelect.class && isSelfContained((FromItem) child)) {
        ParenthesedSelect derived = (ParenthesedSelect) child;
        String name = Names.of(derived);
        boolean isTaken =
            draft.schema().table(name).isPresent()
                || draft.schema().view(name).isPresent()
                || existing.stream().anyMatch(cte -> SqlText.name(cte.getAliasName()).equals(name));
        String cteName = isTaken ? draft.freshName(name) : name;
        ctes.add(Sql.cte(cteName, derived.getSelect()));
        SqlTree.replace(
            parent, derived, new Table(SqlText.identifier(cteName)).withAlias(derived.getAlias()));
      }
    }
  }

  private static boolean isSelfContained(FromItem derived) {
    return derived.getAlias() != null
        && !Sql.renamesColumns(derived)
        && Names.free(derived).isEmpty();
  }

  /**
   * Whether it reads one table, and no name in it could be taken for another without qualifiers.
   */
  private static boolean standsAlone(Block block) {
    if (block.sources().size() != 1 || !(block.select().getFromItem() instanceof Table table)) {
      return false;
    }
    List<Column> own = block.nodes(Column.class);
    return !block.isCorrelated()
        && !Sql.renamesColumns(table)
        && own.containsAll(Names.columnsOf(Names.of(table), block.select()))
        && Sql.concat(Sql.concat(block.sortKeys(), block.groupKeys()), block.having()).stream()
            .flatMap(clause -> Names.columnsOf(Names.of(table), clause).stream())
            .noneMatch(column -> isShadowed(column, block));
  }

  // H2 looks for result names first in HAVING and GROUP BY too, not only in ORDER BY.
  private static boolean isShadowed(Column column, Block block) {
    String name = Names.of(column);
    return block.outputNames().contains(name) && !Names.same(block.output(name), column);
  }

  private static void unqualify(Block block) {
    block.nodes(Column.class).forEach(column -> column.setTable(null));
    block.select().getFromItem().setAlias(null);
  }

  private static void dropSpareAlias(SelectItem<?> item) {
    if (item.getAlias() != null
        && item.getExpression() instanceof Column column
        && Names.of(column).equals(SqlText.name(item.getAlias().getName()))) {
      item.setAlias(null);
    }
  }
}
