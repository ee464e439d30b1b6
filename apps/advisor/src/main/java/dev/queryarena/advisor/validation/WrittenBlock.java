package dev.queryarena.advisor.validation;

import static java.util.stream.Collectors.joining;

import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Bindings;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.SqlFunctions;
import dev.queryarena.sql.SqlTree;
import java.util.ArrayList;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.WithItem;

/** One SELECT ... FROM of a query, lifted out so that variants of it can run by themselves. */
final class WrittenBlock {
  private final PlainSelect select;
  private final Bindings bindings;

  /** The WITH clauses in scope, outermost first. */
  private final List<List<WithItem<?>>> scopes;

  private WrittenBlock(PlainSelect select, Bindings bindings, List<List<WithItem<?>>> scopes) {
    this.select = select;
    this.bindings = bindings;
    this.scopes = scopes;
  }

  /** Every block of the query, at any depth. */
  static List<WrittenBlock> of(Query query, Schema schema) {
    List<WrittenBlock> blocks = new ArrayList<>();
    collect(query.tree(), query.bindings(schema), List.of(), blocks);
    return blocks;
  }

  private static void collect(
      Object node, Bindings bindings, List<List<WithItem<?>>> outer, List<WrittenBlock> blocks) {
    List<WithItem<?>> ctes =
        node instanceof Select query ? SqlTree.orEmpty(query.getWithItemsList()) : List.of();
    List<List<WithItem<?>>> scopes = within(outer, ctes);
    if (node instanceof PlainSelect block) {
      blocks.add(new WrittenBlock(block, bindings, scopes));
    }
    boolean recursive = ctes.stream().anyMatch(WithItem::isRecursive);
    for (Object child : SqlTree.children(node)) {
      // The body of a CTE sees only those before it, and may read a table of its own name.
      int position = child instanceof WithItem<?> cte && !recursive ? ctes.indexOf(cte) : -1;
      collect(
          child,
          bindings,
          position < 0 ? scopes : within(outer, ctes.subList(0, position)),
          blocks);
    }
  }

  private static List<List<WithItem<?>>> within(
      List<List<WithItem<?>>> outer, List<WithItem<?>> ctes) {
    List<List<WithItem<?>>> scopes = new ArrayList<>(outer);
    if (!ctes.isEmpty()) {
      scopes.add(ctes);
    }
    return scopes;
  }

  /** The block in the query's shared tree, which must not be edited. */
  PlainSelect select() {
    return select;
  }

  Bindings bindings() {
    return bindings;
  }

  /** A correlated block cannot run by itself. */
  boolean isCorrelated() {
    return !bindings.outerReferences(select).isEmpty();
  }

  /** Whether it turns rows into groups, by GROUP BY, HAVING or an aggregate. */
  boolean isGrouped() {
    return select.getGroupBy() != null || select.getHaving() != null || !aggregates().isEmpty();
  }

  List<Expression> aggregates() {
    return SqlTree.outsideSubqueries(select, Expression.class).stream()
        .filter(SqlFunctions::isAggregate)
        .toList();
  }

  /** {@code SELECT items FROM} the block's tables and joins {@code WHERE} all the conditions. */
  String selecting(String items, List<?> conditions) {
    StringBuilder sql = new StringBuilder("SELECT ").append(items);
    if (select.getFromItem() != null) {
      sql.append(select.isUsingOnly() ? " FROM ONLY " : " FROM ").append(select.getFromItem());
      SqlTree.orEmpty(select.getJoins())
          .forEach(join -> sql.append(join.isSimple() ? ", " : " ").append(join));
    }
    return conditions.isEmpty() ? sql.toString() : sql + " WHERE " + allOf(conditions);
  }

  /** A statement of its own, from SQL that may read the CTEs that the block can. */
  Query standalone(String sql) {
    String statement = sql;
    for (int i = scopes.size() - 1; i >= 0; i--) {
      if (i < scopes.size() - 1) {
        statement = "SELECT * FROM (" + statement + ") AS scope_" + i;
      }
      String ctes = scopes.get(i).stream().map(Object::toString).collect(joining(", "));
      statement = "WITH " + ctes + " " + statement;
    }
    return Query.trusted(statement);
  }

  static String allOf(List<?> conditions) {
    return conditions.stream().map(condition -> "(" + condition + ")").collect(joining(" AND "));
  }
}
