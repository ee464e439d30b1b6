package dev.queryarena.agents.rules.tree;

import static dev.queryarena.sql.SqlTree.orEmpty;

import dev.queryarena.sql.SqlFunctions;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** One SELECT of a {@link Draft}, clause by clause. It is a view: edits go to the tree. */
public record Block(Draft draft, PlainSelect select) {

  /** A new block, which is not part of the draft's tree until it is put there. */
  public static Block of(
      Draft draft, Expression output, List<Source> from, List<Expression> where) {
    Block block = new Block(draft, new PlainSelect());
    block.setOutput(output);
    block.setSources(from);
    block.setWhere(where);
    return block;
  }

  public List<Source> sources() {
    List<Source> sources = new ArrayList<>();
    if (select.getFromItem() != null) {
      sources.add(Source.inner(select.getFromItem()));
    }
    for (Join join : orEmpty(select.getJoins())) {
      List<Expression> on =
          join.getOnExpressions().stream().flatMap(c -> SqlTree.conjuncts(c).stream()).toList();
      sources.add(new Source(join.getFromItem(), join.isLeft(), on));
    }
    return sources;
  }

  public List<String> sourceNames() {
    return sources().stream().map(Source::name).toList();
  }

  public Optional<Source> source(String name) {
    return sources().stream().filter(source -> source.name().equals(name)).findFirst();
  }

  public List<Source> sourcesBesides(Source excluded) {
    return sources().stream().filter(source -> !source.name().equals(excluded.name())).toList();
  }

  /** Puts them in an order in which every ON clause sees what it reads. */
  public void setSources(List<Source> sources) {
    List<Source> ordered = JoinOrder.of(sources, List.of());
    List<Join> joins = new ArrayList<>();
    for (Source source : ordered.subList(1, ordered.size())) {
      Join join = new Join().setFromItem(source.item());
      joins.add(
          source.optional()
              ? join.withLeft(true).addOnExpression(Sql.all(source.on()))
              : join.withCross(true));
    }
    select.setFromItem(ordered.get(0).item());
    select.setJoins(joins);
  }

  public void addSource(Source source) {
    setSources(Sql.concat(sources(), List.of(source)));
  }

  public void replaceSource(Source old, List<Source> replacements) {
    List<Source> sources = sources();
    int position = sourceNames().indexOf(old.name());
    sources.remove(position);
    sources.addAll(position, replacements);
    setSources(sources);
  }

  /** Reads the derived table, which has the source's columns by their names, in its place. */
  public void wrap(Source source, Projection derived) {
    // The derived table shares nodes with this block, so it is copied before the renaming.
    FromItem item = Source.derived(Sql.query("%s", derived.toSelect()), derived.name()).item();
    Names.rename(select, Map.of(source.name(), derived.name()));
    SqlTree.replace(select, source.item(), item);
    completeGrouping();
  }

  public List<Expression> where() {
    return SqlTree.conjuncts(select.getWhere());
  }

  public void setWhere(List<Expression> conditions) {
    select.setWhere(Sql.and(conditions));
  }

  public void addWhere(List<Expression> conditions) {
    setWhere(Sql.concat(where(), conditions));
  }

  public void removeWhere(List<Expression> conditions) {
    setWhere(Sql.without(where(), conditions));
  }

  /** What decides which rows of the source join: its ON clause, or else WHERE. */
  public List<Expression> conditionsOn(Source source) {
    return source.optional() ? source.on() : where().stream().filter(source::isReadBy).toList();
  }

  public List<Expression> having() {
    return SqlTree.conjuncts(select.getHaving());
  }

  public void setHaving(List<Expression> conditions) {
    select.setHaving(Sql.and(conditions));
  }

  public List<Expression> groupKeys() {
    List<Expression> keys = new ArrayList<>();
    if (select.getGroupBy() != null) {
      for (Object key : select.getGroupBy().getGroupByExpressionList()) {
        keys.add(SqlTree.unwrap((Expression) key));
      }
    }
    return keys;
  }

  public void setGroupKeys(List<Expression> keys) {
    GroupByElement clause = new GroupByElement();
    clause.setGroupByExpressions(new ExpressionList<>(keys));
    select.setGroupByElement(keys.isEmpty() ? null : clause);
  }

  /** Removes GROUP BY from a block that no longer aggregates; HAVING then filters rows. */
  public void ungroup() {
    addWhere(having());
    setHaving(List.of());
    setGroupKeys(List.of());
  }

  /**
   * Adds to GROUP BY the columns that are read for each group. The caller knows that they depend on
   * the keys; PostgreSQL sees that only for a table's own primary key.
   */
  public void completeGrouping() {
    if (!isGrouped()) {
      return;
    }
    List<Expression> keys = groupKeys();
    List<String> local = sourceNames();
    for (Expression clause : resultClauses()) {
      SqlTree.walk(
          clause,
          node -> {
            if (node instanceof Expression part && Names.contains(keys, part)) {
              return false;
            }
            if (node instanceof Column column && local.contains(Names.qualifier(column))) {
              keys.add(Sql.copy(column));
            }
            return !SqlFunctions.isAggregate(node);
          });
    }
    setGroupKeys(keys);
  }

  public List<Expression> outputs() {
    return select.getSelectItems().stream().map(i -> SqlTree.unwrap(i.getExpression())).toList();
  }

  public List<String> outputNames() {
    return select.getSelectItems().stream()
        .map(item -> item.getAlias() == null ? "" : SqlText.name(item.getAlias().getName()))
        .toList();
  }

  public Expression output(String name) {
    return outputs().get(outputNames().indexOf(name));
  }

  public void setOutput(Expression only) {
    select.setSelectItems(new ArrayList<>(List.of(new SelectItem<>(only))));
  }

  public List<OrderByElement> orderBy() {
    return orEmpty(select.getOrderByElements());
  }

  public List<Expression> sortKeys() {
    return orderBy().stream().map(key -> SqlTree.unwrap(key.getExpression())).toList();
  }

  /** The expressions that are worked out after grouping: the select list, HAVING and ORDER BY. */
  public List<Expression> resultClauses() {
    return Sql.concat(Sql.concat(outputs(), having()), sortKeys());
  }

  /** The nodes of the type in the result clauses, leaving out the insides of subqueries. */
  private <T> List<T> inResult(Class<T> type) {
    return SqlTree.outsideSubqueries(resultClauses(), type);
  }

  /** The nodes of the type in the block's own clauses, leaving out the insides of subqueries. */
  public <T> List<T> nodes(Class<T> type) {
    return SqlTree.outsideSubqueries(select, type);
  }

  public List<Expression> aggregateCalls() {
    return inResult(Expression.class).stream().filter(SqlFunctions::isAggregate).toList();
  }

  public List<AnalyticExpression> windows() {
    return inResult(AnalyticExpression.class).stream().filter(SqlFunctions::isWindow).toList();
  }

  /** The subqueries in whose place a column of a newly joined table could stand. */
  public List<ParenthesedSelect> subqueries() {
    List<Expression> places =
        Sql.concat(where(), isAggregated() && !isGrouped() ? aggregateCalls() : resultClauses());
    return SqlTree.outsideSubqueries(places, ParenthesedSelect.class).stream()
        .filter(subquery -> groupKeys().stream().noneMatch(Sql::hasSubquery))
        .toList();
  }

  /** Those of {@link #subqueries} that stand for one value. */
  public List<ParenthesedSelect> scalarSubqueries() {
    return subqueries().stream()
        .filter(node -> !(draft.parent(node) instanceof ExistsExpression))
        .filter(node -> !(draft.parent(node) instanceof AnyComparisonExpression))
        .filter(
            node ->
                !(draft.parent(node) instanceof InExpression in)
                    || SqlTree.unwrap(in.getLeftExpression()) == node)
        .filter(
            node ->
                !(draft.parent(draft.parent(node)) instanceof Function call)
                    || !SqlFunctions.name(call).equals("array"))
        .filter(node -> draft.block(node).filter(body -> body.outputs().size() == 1).isPresent())
        .toList();
  }

  /** A name for a column that holds the aggregate: that of the result it stands for, if any. */
  public String nameFor(Expression node, Aggregate aggregate) {
    int position = Names.indexOf(outputs(), node);
    boolean isNamed =
        position >= 0
            && !Set.of("", aggregate.function(), "coalesce").contains(outputNames().get(position))
            && Aggregate.callsIn(draft.block(node).map(Block::outputs).orElse(List.of(node))).size()
                == 1;
    return isNamed ? outputNames().get(position) : aggregate.columnName();
  }

  public boolean isGrouped() {
    return select.getGroupBy() != null;
  }

  public boolean isAggregated() {
    return isGrouped() || select.getHaving() != null || !aggregateCalls().isEmpty();
  }

  public boolean isDistinct() {
    return select.getDistinct() != null;
  }

  public boolean isLimited() {
    return select.getLimit() != null || select.getOffset() != null || select.getFetch() != null;
  }

  /** The constant of a LIMIT that stands alone. */
  public Optional<Integer> limit() {
    return select.getLimit() == null || select.getOffset() != null
        ? Optional.empty()
        : Literals.integer(select.getLimit().getRowCount());
  }

  /** Takes over the other block's LIMIT, OFFSET and FETCH, and leaves it without them. */
  public void takeLimit(Block other) {
    select.setLimit(other.select.getLimit());
    select.setOffset(other.select.getOffset());
    select.setFetch(other.select.getFetch());
    other.select.setLimit(null);
    other.select.setOffset(null);
    other.select.setFetch(null);
  }

  /** Whether it gives one result row for each row that FROM and WHERE give, each by itself. */
  public boolean isRowByRow() {
    return !isAggregated() && windows().isEmpty() && !isDistinct();
  }

  /** Whether it only joins, filters and computes, so that its parts can move elsewhere. */
  public boolean isSimple() {
    return isRowByRow() && !isLimited() && orderBy().isEmpty() && isMovable();
  }

  public boolean isMovable() {
    return select.getFromItem() != null && orEmpty(select.getWithItemsList()).isEmpty();
  }

  public boolean isCorrelated() {
    return !Names.free(select).isEmpty();
  }

  public void replace(Expression node, Expression replacement) {
    Sql.replace(select, node, replacement);
  }
}
