package dev.queryarena.advisor.sql;

import dev.queryarena.sql.Binding;
import dev.queryarena.sql.Bindings;
import dev.queryarena.sql.Relation;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;

/** How one block ties its relations together, whether by WHERE, ON, USING or NATURAL. */
public record JoinGraph(PlainSelect block, Bindings bindings) {
  /** Two columns that the block requires to be equal. */
  public record Equality(Binding left, Binding right) {
    @Override
    public String toString() {
      return left + " = " + right;
    }
  }

  public List<Relation> relations() {
    return bindings.relations(block);
  }

  public List<Join> joins() {
    return SqlTree.outsideSubqueries(block, Join.class);
  }

  /** The conjuncts of WHERE and of every ON. */
  public List<Expression> conditions() {
    List<Expression> conditions = new ArrayList<>(SqlTree.conjuncts(block.getWhere()));
    for (Join join : joins()) {
      join.getOnExpressions().forEach(on -> conditions.addAll(SqlTree.conjuncts(on)));
    }
    return conditions;
  }

  public List<Equality> equalities() {
    List<Equality> equalities = new ArrayList<>(impliedEqualities());
    conditions().forEach(condition -> equality(condition).ifPresent(equalities::add));
    return equalities;
  }

  /** Those that USING and NATURAL stand for. */
  public List<Equality> impliedEqualities() {
    Set<String> names = new LinkedHashSet<>();
    for (Join join : joins()) {
      SqlTree.orEmpty(join.getUsingColumns())
          .forEach(column -> names.add(SqlText.name(column.getColumnName())));
      if (join.isNatural()) {
        relationsIn(join.getFromItem()).forEach(relation -> names.addAll(relation.columns()));
      }
    }
    List<Equality> equalities = new ArrayList<>();
    for (String name : names) {
      List<Binding> sharing =
          relations().stream()
              .filter(relation -> relation.columns().contains(name))
              .map(relation -> new Binding(relation, name))
              .toList();
      sharing.stream()
          .skip(1)
          .forEach(other -> equalities.add(new Equality(sharing.get(0), other)));
    }
    return equalities;
  }

  public Optional<Equality> equality(Expression condition) {
    if (!(condition instanceof EqualsTo equals)) {
      return Optional.empty();
    }
    return column(equals.getLeftExpression())
        .flatMap(left -> column(equals.getRightExpression()).map(r -> new Equality(left, r)));
  }

  /** The column that the expression is, if it is no more than one. */
  public Optional<Binding> column(Expression expression) {
    return SqlTree.unwrap(expression) instanceof Column column
        ? bindings.resolve(column)
        : Optional.empty();
  }

  /** Every column that the node reads, in its subqueries too. */
  public List<Binding> columnsIn(Object node) {
    return SqlTree.descendants(node, Column.class).stream()
        .flatMap(column -> bindings.resolve(column).stream())
        .toList();
  }

  /** The block's own relations whose columns the node reads. */
  public List<Relation> relationsReadBy(Object node) {
    return columnsIn(node).stream()
        .map(Binding::relation)
        .filter(relations()::contains)
        .distinct()
        .toList();
  }

  /** The block's own relations that stand in this part of its FROM clause. */
  public List<Relation> relationsIn(Object fromItem) {
    List<Object> nodes = SqlTree.outsideSubqueries(fromItem, Object.class);
    return relations().stream()
        .filter(relation -> nodes.stream().anyMatch(node -> node == relation.node()))
        .toList();
  }

  /** The column as the block would write it. */
  public static String reference(Binding column) {
    String relation = column.relation().name();
    return (relation.isEmpty() ? "" : SqlText.identifier(relation) + ".")
        + SqlText.identifier(column.column());
  }
}
