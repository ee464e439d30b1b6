package dev.queryarena.datasets.join;

import static java.util.stream.Collectors.joining;

import dev.queryarena.InputException;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinShape;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Binding;
import dev.queryarena.sql.Bindings;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.Relation;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/**
 * A query of inner joins taken apart into tables and predicates, from which SQL for any set of its
 * relations can be put together. Relations are numbered in the order of the FROM clause.
 */
public final class JoinSql {
  /**
   * One of the conditions that AND joins in WHERE and ON.
   *
   * @param relations the set that it reads: one relation for a filter, none for a constant
   */
  public record Predicate(String sql, int relations) {}

  private final Bindings bindings;
  private final List<Relation> relations;
  private final List<Table> tables = new ArrayList<>();
  private final List<Predicate> predicates = new ArrayList<>();
  private final List<JoinShape.Condition> equalities = new ArrayList<>();

  /**
   * Takes a query apart.
   *
   * @throws InputException unless it is one SELECT that joins tables or views by inner joins
   */
  public JoinSql(Query query, Schema schema) {
    PlainSelect block = block(query);
    bindings = Bindings.of(block, schema);
    relations = bindings.relations(block);
    JoinGraph.checkSize(relations.size());
    addFrom(block.getFromItem(), block.getJoins());
    addPredicates(block.getWhere());
  }

  static PlainSelect block(Query query) {
    if (query.tree() instanceof PlainSelect block
        && SqlTree.orEmpty(block.getWithItemsList()).isEmpty()) {
      return block;
    }
    throw new InputException("only one plain SELECT has a join order, not WITH, UNION or VALUES");
  }

  private void addFrom(FromItem first, @Nullable List<Join> joins) {
    addItem(first);
    for (Join join : SqlTree.orEmpty(joins)) {
      if (join.isLeft() || join.isRight() || join.isFull() || join.isOuter()) {
        throw new InputException("an outer join cannot be reordered freely: " + join);
      }
      if (join.isNatural() || !SqlTree.orEmpty(join.getUsingColumns()).isEmpty()) {
        throw new InputException("write this join's condition with ON: " + join);
      }
      addItem(join.getFromItem());
      join.getOnExpressions().forEach(this::addPredicates);
    }
  }

  private void addItem(FromItem item) {
    if (item instanceof Table table) {
      tables.add(table);
    } else if (item instanceof ParenthesedFromItem nested && nested.getAlias() == null) {
      addFrom(nested.getFromItem(), nested.getJoins());
    } else {
      throw new InputException("FROM may list only tables and views; make a view of " + item);
    }
  }

  private void addPredicates(@Nullable Expression condition) {
    for (Expression conjunct : SqlTree.conjuncts(condition)) {
      int read =
          SqlTree.descendants(conjunct, Column.class).stream()
              .flatMap(column -> joinColumn(column).stream())
              .mapToInt(column -> 1 << column.relation())
              .reduce(0, (set, relation) -> set | relation);
      predicates.add(new Predicate("(" + conjunct + ")", read));
      if (Integer.bitCount(read) == 2 && conjunct instanceof EqualsTo equality) {
        Optional<JoinShape.Column> left = joinColumn(equality.getLeftExpression());
        Optional<JoinShape.Column> right = joinColumn(equality.getRightExpression());
        if (left.isPresent() && right.isPresent()) {
          equalities.add(new JoinShape.Condition(left.get(), right.get()));
        }
      }
    }
  }

  /** Empty for anything but a column of one of the joined relations. */
  private Optional<JoinShape.Column> joinColumn(Expression expression) {
    Optional<Binding> binding =
        SqlTree.unwrap(expression) instanceof Column column
            ? bindings.resolve(column)
            : Optional.empty();
    return binding
        .filter(found -> relations.contains(found.relation()))
        .map(found -> new JoinShape.Column(relations.indexOf(found.relation()), found.column()));
  }

  /** The name of each relation's table. */
  public List<String> tableNames() {
    return tables.stream().map(table -> SqlText.name(table.getName())).toList();
  }

  /** A relation as it stands in a FROM clause, with its alias. */
  public String fromItem(int relation) {
    return tables.get(relation).toString();
  }

  public List<Predicate> predicates() {
    return List.copyOf(predicates);
  }

  /** Counts the rows of a set of relations, under every predicate that reads no others. */
  public String countSql(int set) {
    String from =
        IntStream.range(0, tables.size())
            .filter(relation -> (set & (1 << relation)) != 0)
            .mapToObj(this::fromItem)
            .collect(joining(", "));
    String where =
        predicates.stream()
            .filter(predicate -> (predicate.relations() & ~set) == 0)
            .map(Predicate::sql)
            .collect(joining(" AND "));
    return "SELECT COUNT(*) FROM " + from + (where.isEmpty() ? "" : " WHERE " + where);
  }

  String unfilteredCountSql(int relation) {
    return "SELECT COUNT(*) FROM " + tables.get(relation).getFullyQualifiedName();
  }

  /** Any predicate on two relations is an edge; an equality of columns is also a condition. */
  JoinShape shape(List<String> slots) {
    List<String> names = tableNames();
    return new JoinShape(
        IntStream.range(0, tables.size())
            .mapToObj(
                i -> new JoinShape.Relation(relations.get(i).name(), slots.get(i), names.get(i)))
            .toList(),
        predicates.stream()
            .map(Predicate::relations)
            .filter(set -> Integer.bitCount(set) == 2)
            .toList(),
        equalities);
  }
}
