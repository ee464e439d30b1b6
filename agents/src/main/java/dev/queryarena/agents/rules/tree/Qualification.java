package dev.queryarena.agents.rules.tree;

import static dev.queryarena.sql.SqlTree.descendants;
import static dev.queryarena.sql.SqlTree.orEmpty;
import static java.util.Objects.requireNonNull;

import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Binding;
import dev.queryarena.sql.Bindings;
import dev.queryarena.sql.Output;
import dev.queryarena.sql.Relation;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableFunction;
import net.sf.jsqlparser.statement.select.TableStatement;
import net.sf.jsqlparser.statement.select.WithItem;

/** Gives every relation a name of its own, and writes out every column under that name. */
final class Qualification {
  private final Select root;
  private final Bindings bindings;
  private final Map<Relation, String> names = new LinkedHashMap<>();

  private Qualification(Select root, Schema schema) {
    this.root = root;
    bindings = Bindings.of(root, schema);
    List<Relation> relations =
        descendants(root, PlainSelect.class).stream()
            .flatMap(select -> bindings.relations(select).stream())
            .toList();
    Set<String> wanted = new HashSet<>();
    relations.forEach(relation -> wanted.add(relation.name()));
    for (Relation relation : relations) {
      String name = relation.name().isEmpty() ? "derived" : relation.name();
      if (names.containsValue(name) || relation.name().isEmpty()) {
        name = Names.unused(name, wanted);
        wanted.add(name);
      }
      names.put(relation, name);
    }
  }

  /** False, with the tree perhaps half edited, if some name cannot be pinned down. */
  static boolean apply(Select root, Schema schema) {
    Qualification qualification = new Qualification(root, schema);
    if (!qualification.isPossible(schema)) {
      return false;
    }
    qualification.edit();
    return descendants(root, AllTableColumns.class).isEmpty();
  }

  private boolean isPossible(Schema schema) {
    List<String> ctes =
        descendants(root, WithItem.class).stream()
            .map(c -> SqlText.name(c.getAliasName()))
            .toList();
    return bindings.unresolved().isEmpty()
        && bindings.unknownTables().isEmpty()
        && descendants(root, TableStatement.class).isEmpty()
        && Set.copyOf(ctes).size() == ctes.size()
        && ctes.stream()
            .allMatch(name -> schema.table(name).isEmpty() && schema.view(name).isEmpty())
        && descendants(root, ParenthesedFromItem.class).stream().allMatch(g -> g.getAlias() == null)
        && descendants(root, Join.class).stream().allMatch(Qualification::canBeWrittenWithOn)
        && names.keySet().stream().allMatch(this::canBeNamed);
  }

  private static boolean canBeWrittenWithOn(Join join) {
    return !join.isNatural()
        && (orEmpty(join.getUsingColumns()).isEmpty()
            || !(join.isFull()
                || join.isRight()
                || join.getFromItem() instanceof ParenthesedFromItem));
  }

  // A function's alias also names its column.
  private boolean canBeNamed(Relation relation) {
    return Set.copyOf(relation.columns()).size() == relation.columns().size()
        && !(relation.node() instanceof TableFunction
            && !relation.name().equals(names.get(relation)));
  }

  private void edit() {
    for (Column column : descendants(root, Column.class)) {
      if (bindings.resolveOutput(column).isEmpty()) {
        bindings.resolve(column).ifPresent(binding -> qualify(column, binding));
      }
    }
    names.forEach(
        (relation, name) -> {
          if (relation.node().getAlias() == null) {
            relation.node().setAlias(Sql.alias(name));
          }
          relation.node().getAlias().withUseAs(true).setName(SqlText.identifier(name));
        });
    descendants(root, Join.class).forEach(Qualification::replaceUsing);
    List<Select> named = new ArrayList<>(List.of(firstBlock(root)));
    names.keySet().forEach(relation -> relation.query().ifPresent(q -> named.add(firstBlock(q))));
    descendants(root, SetOperationList.class)
        .forEach(operation -> named.add(firstBlock(operation)));
    for (PlainSelect select : descendants(root, PlainSelect.class)) {
      // A subquery's own result names matter only to its ORDER BY and GROUP BY.
      boolean isNamed =
          named.contains(select)
              || SqlTree.outsideSubqueries(select, Column.class).stream()
                  .anyMatch(column -> bindings.resolveOutput(column).isPresent());
      select.setSelectItems(
          new ArrayList<>(bindings.outputs(select).stream().map(o -> item(o, isNamed)).toList()));
    }
  }

  private static Select firstBlock(Select query) {
    if (query instanceof ParenthesedSelect parentheses) {
      return firstBlock(parentheses.getSelect());
    }
    return query instanceof SetOperationList operation ? firstBlock(operation.getSelect(0)) : query;
  }

  private void qualify(Column column, Binding binding) {
    column.setTable(new Table(SqlText.identifier(requireNonNull(names.get(binding.relation())))));
    column.setColumnName(SqlText.identifier(binding.column()));
  }

  private SelectItem<?> item(Output output, boolean isNamed) {
    Expression value = output.expression();
    if (value == null) {
      Column column = new Column();
      qualify(column, requireNonNull(output.source()));
      value = column;
    }
    boolean isAnonymous = output.name().equals("?column?") || output.name().equals("case");
    return isNamed && !isAnonymous ? Sql.item(value, output.name()) : new SelectItem<>(value);
  }

  private static void replaceUsing(Join join) {
    List<Expression> equalities = new ArrayList<>();
    for (Column left : orEmpty(join.getUsingColumns())) {
      equalities.add(new EqualsTo(left, Sql.column(Names.of(join.getFromItem()), Names.of(left))));
    }
    if (!equalities.isEmpty()) {
      join.setUsingColumns(List.of());
      join.addOnExpression(Sql.all(equalities));
    }
  }
}
