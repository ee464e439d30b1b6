package dev.queryarena.sql;

import static dev.queryarena.sql.SqlTree.orEmpty;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Distinct;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableFunction;
import net.sf.jsqlparser.statement.select.TableStatement;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Walks a tree once and fills its {@link Bindings}. */
final class Binder {
  /** PostgreSQL's limit. Without one, a few nested {@code SELECT *, *} would fill the heap. */
  private static final int MAX_COLUMNS = 1664;

  private final Schema schema;
  private final Bindings bindings;
  private final Map<String, Select> views = new HashMap<>();

  Binder(Schema schema, Bindings bindings) {
    this.schema = schema;
    this.bindings = bindings;
  }

  void bindRoot(Select root) {
    bind(root, new Scope(null));
  }

  private List<Output> bind(Select query, Scope outer) {
    Scope withCtes = bindCtes(orEmpty(query.getWithItemsList()), outer);
    Scope scope = new Scope(withCtes);
    List<Object> rest = SqlTree.children(query);
    rest.removeIf(child -> child instanceof WithItem<?>);
    List<Output> outputs = List.of();
    if (query instanceof PlainSelect block) {
      if (block.getFromItem() != null) {
        new FromClause(block, scope, withCtes).join(block.getFromItem(), block.getJoins());
      }
      bindings.relations.put(block, List.copyOf(scope.relations));
      outputs = bindSelectList(block, scope);
      rest.removeIf(c -> c == block.getFromItem() || c instanceof Join || c instanceof SelectItem);
    } else if (query instanceof ParenthesedSelect parentheses) {
      outputs = bind(parentheses.getSelect(), withCtes);
      rest.removeIf(child -> child instanceof Select);
    } else if (query instanceof SetOperationList operation) {
      operation.getSelects().forEach(branch -> bind(branch, withCtes));
      outputs = opaque(columnNames(operation));
      rest.removeIf(child -> child instanceof Select);
    } else if (query instanceof Values values) {
      outputs = opaque(valuesColumns(values.getExpressions()));
    } else if (query instanceof TableStatement statement) {
      FromClause from = new FromClause(new PlainSelect(), scope, withCtes);
      from.join(statement.getTable(), null);
      outputs = scope.star.stream().map(Binder::passOn).toList();
    }
    bindings.outputs.put(query, outputs);
    for (Object clause : rest) {
      bindClause(clause, scope, outputs);
    }
    return outputs;
  }

  private Scope bindCtes(List<WithItem<?>> items, Scope outer) {
    if (items.isEmpty()) {
      return outer;
    }
    Scope scope = new Scope(outer);
    if (items.stream().anyMatch(WithItem::isRecursive)) {
      items.forEach(item -> scope.ctes.put(SqlText.name(item.getAliasName()), item));
    }
    for (WithItem<?> item : items) {
      if (item.getParenthesedStatement() instanceof Select body) {
        bind(body, scope);
      }
      scope.ctes.put(SqlText.name(item.getAliasName()), item);
    }
    return scope;
  }

  private List<Output> bindSelectList(PlainSelect block, Scope scope) {
    List<Output> outputs = new ArrayList<>();
    for (SelectItem<?> item : orEmpty(block.getSelectItems())) {
      Expression expression = item.getExpression();
      bindExpression(expression, scope);
      if (expression instanceof AllTableColumns star) {
        scope
            .relation(SqlText.name(star.getTable().getName()))
            .ifPresent(relation -> columnsOf(relation).forEach(c -> outputs.add(passOn(c))));
      } else if (expression instanceof AllColumns) {
        scope.star.forEach(column -> outputs.add(passOn(column)));
      } else {
        Alias alias = item.getAlias();
        outputs.add(
            new Output(
                alias == null ? defaultName(expression) : SqlText.name(alias.getName()),
                expression,
                SqlTree.unwrap(expression) instanceof Column c ? bindings.columns.get(c) : null));
      }
      if (outputs.size() > MAX_COLUMNS) {
        throw QueryRejected.refused("a select list has more than " + MAX_COLUMNS + " columns");
      }
    }
    return outputs;
  }

  /** ORDER BY and DISTINCT ON prefer a result column of that name; GROUP BY, an input column. */
  private void bindClause(Object clause, Scope scope, List<Output> outputs) {
    if (clause instanceof OrderByElement key) {
      bindKey(key.getExpression(), scope, outputs);
    } else if (clause instanceof Distinct distinct) {
      orEmpty(distinct.getOnSelectItems()).forEach(k -> bindKey(k.getExpression(), scope, outputs));
    } else if (clause instanceof GroupByElement) {
      for (Column column : SqlTree.outsideSubqueries(clause, Column.class)) {
        boolean isInput = Scope.find(scope.star, SqlText.name(column.getColumnName())).isPresent();
        bindKey(column, scope, isInput ? List.of() : outputs);
      }
      SqlTree.outsideSubqueries(clause, Select.class).forEach(subquery -> bind(subquery, scope));
    } else {
      bindExpression(clause, scope);
    }
  }

  private void bindKey(Expression key, Scope scope, List<Output> outputs) {
    if (SqlTree.unwrap(key) instanceof Column column && column.getTableName() == null) {
      for (Output output : outputs) {
        if (output.name().equals(SqlText.name(column.getColumnName()))) {
          bindings.outputReferences.put(column, output);
          if (output.source() != null) {
            bindings.columns.put(column, output.source());
          }
          return;
        }
      }
    }
    bindExpression(key, scope);
  }

  private void bindExpression(Object expression, Scope scope) {
    SqlTree.walk(
        expression,
        node -> {
          if (node instanceof Select subquery) {
            if (!bindings.outputs.containsKey(subquery)) {
              bind(subquery, scope);
            }
            return false;
          }
          if (node instanceof Column column && !SqlFunctions.readsClock(column)) {
            scope
                .resolve(column)
                .ifPresentOrElse(
                    found -> bindings.columns.put(column, found),
                    () -> bindings.unresolved.add(column));
          }
          return true;
        });
  }

  /** The names of a query's columns, which for a recursive CTE are needed before it is done. */
  private List<String> columnNames(@Nullable Select query) {
    if (query == null) {
      return List.of();
    }
    if (query instanceof ParenthesedSelect parentheses) {
      return columnNames(parentheses.getSelect());
    }
    if (query instanceof SetOperationList operation) {
      return columnNames(operation.getSelect(0));
    }
    return bindings.outputs(query).stream().map(Output::name).toList();
  }

  private String defaultName(Expression expression) {
    Expression inner = SqlTree.unwrap(expression);
    if (inner instanceof Column column) {
      return SqlText.name(column.getColumnName());
    }
    if (inner instanceof CastExpression cast && cast.getLeftExpression() != null) {
      return defaultName(cast.getLeftExpression());
    }
    if (inner instanceof Select subquery && !columnNames(subquery).isEmpty()) {
      return columnNames(subquery).get(0);
    }
    String function = inner instanceof CaseExpression ? "case" : SqlFunctions.name(inner);
    return function.isEmpty() ? "?column?" : function;
  }

  private static List<String> valuesColumns(ExpressionList<?> rows) {
    // JSqlParser gives a single row in place of the list of rows.
    Object row =
        rows instanceof ParenthesedExpressionList<?> || rows.isEmpty() ? rows : rows.get(0);
    int width = row instanceof ExpressionList<?> cells ? cells.size() : 1;
    return IntStream.rangeClosed(1, width).mapToObj(i -> "column" + i).toList();
  }

  private static List<Output> opaque(List<String> names) {
    return names.stream().map(name -> new Output(name, null, null)).toList();
  }

  private static Output passOn(Binding column) {
    return new Output(column.column(), null, column);
  }

  private static List<Binding> columnsOf(Relation relation) {
    return relation.columns().stream().map(name -> new Binding(relation, name)).toList();
  }

  private static List<String> renamed(List<String> columns, List<String> newNames) {
    List<String> names = new ArrayList<>(newNames);
    names.addAll(columns.subList(Math.min(newNames.size(), columns.size()), columns.size()));
    return names;
  }

  /** Adds one block's FROM items to its scope. */
  private final class FromClause {
    private final PlainSelect block;
    private final Scope scope;
    private final Scope enclosing;

    FromClause(PlainSelect block, Scope scope, Scope enclosing) {
      this.block = block;
      this.scope = scope;
      this.enclosing = enclosing;
    }

    void join(FromItem first, @Nullable List<Join> joins) {
      int leftStart = scope.star.size();
      add(first, first.getAlias());
      for (Join join : orEmpty(joins)) {
        int rightStart = scope.star.size();
        // A comma binds more loosely than JOIN.
        leftStart = join.isSimple() ? rightStart : leftStart;
        add(join.getFromItem(), join.getFromItem().getAlias());
        merge(join, leftStart, rightStart);
        join.getOnExpressions().forEach(condition -> bindExpression(condition, scope));
      }
    }

    private void merge(Join join, int leftStart, int rightStart) {
      List<Column> using = orEmpty(join.getUsingColumns());
      if (using.isEmpty() && !join.isNatural()) {
        return;
      }
      List<Binding> both = scope.star.subList(leftStart, scope.star.size());
      List<Binding> left = List.copyOf(both.subList(0, rightStart - leftStart));
      List<Binding> right = List.copyOf(both.subList(rightStart - leftStart, both.size()));
      List<String> names =
          join.isNatural()
              ? left.stream()
                  .map(Binding::column)
                  .filter(n -> Scope.find(right, n).isPresent())
                  .toList()
              : using.stream().map(column -> SqlText.name(column.getColumnName())).toList();
      List<Binding> kept = join.isRight() ? right : left;
      both.removeIf(column -> names.contains(column.column()));
      both.addAll(0, names.stream().flatMap(name -> Scope.find(kept, name).stream()).toList());
      for (Column column : using) {
        Scope.find(kept, SqlText.name(column.getColumnName()))
            .ifPresent(found -> bindings.columns.put(column, found));
      }
    }

    private void add(FromItem item, @Nullable Alias alias) {
      if (item instanceof ParenthesedFromItem group) {
        addGroup(group, alias);
      } else if (item instanceof Table table) {
        addNamed(table, alias);
      } else if (item instanceof Select query) {
        bind(query, query instanceof LateralSubSelect ? scope : enclosing);
        register("", item, alias, null, query, columnNames(query));
      } else {
        bindExpression(item, scope);
        String function =
            item instanceof TableFunction call && call.getFunction() != null
                ? SqlFunctions.name(call.getFunction())
                : "";
        String column = alias == null ? function : SqlText.name(alias.getName());
        register(function, item, alias, null, null, List.of(column));
      }
    }

    private void addGroup(ParenthesedFromItem group, @Nullable Alias alias) {
      if (orEmpty(group.getJoins()).isEmpty()) {
        add(group.getFromItem(), alias == null ? group.getFromItem().getAlias() : alias);
        return;
      }
      int start = scope.star.size();
      join(group.getFromItem(), group.getJoins());
      if (alias != null) {
        List<Binding> joined = scope.star.subList(start, scope.star.size());
        List<String> names = joined.stream().map(Binding::column).toList();
        joined.clear();
        register("", group, alias, null, null, names);
      }
    }

    private void addNamed(Table node, @Nullable Alias alias) {
      String name = SqlText.name(node.getName());
      Optional<WithItem<?>> cte = node.getSchemaName() == null ? scope.cte(name) : Optional.empty();
      Optional<TableDef> table = schema.table(name);
      Optional<Schema.View> view = schema.view(name);
      if (cte.isPresent()) {
        Select body = cte.get().getParenthesedStatement() instanceof Select query ? query : null;
        List<String> declared =
            orEmpty(cte.get().getWithItemList()).stream()
                .map(column -> SqlText.name(column.toString()))
                .toList();
        register(name, node, alias, null, body, renamed(columnNames(body), declared));
      } else if (table.isPresent()) {
        List<String> columns = table.get().columns().stream().map(ColumnDef::name).toList();
        register(name, node, alias, table.get(), null, columns);
      } else if (view.isPresent()) {
        Select body = viewBody(view.get());
        register(name, node, alias, null, body, renamed(columnNames(body), view.get().columns()));
      } else {
        bindings.unknownTables.add(node);
        register(name, node, alias, null, null, List.of());
      }
    }

    private Select viewBody(Schema.View view) {
      Select body = views.get(view.name());
      if (body == null) {
        body = Query.parse(view.query()).tree();
        views.put(view.name(), body);
        bindRoot(body);
      }
      return body;
    }

    private void register(
        String ownName,
        FromItem node,
        @Nullable Alias alias,
        @Nullable TableDef table,
        @Nullable Select query,
        List<String> columns) {
      List<String> newNames =
          alias == null
              ? List.of()
              : orEmpty(alias.getAliasColumns()).stream().map(c -> SqlText.name(c.name)).toList();
      String name = alias == null ? ownName : SqlText.name(alias.getName());
      List<String> names = renamed(columns, newNames);
      // Surplus names are the engine's to reject; a table has no column to go with them.
      names = table == null ? names : names.subList(0, columns.size());
      Relation relation = new Relation(name, node, block, table, query, names);
      scope.relations.add(relation);
      scope.star.addAll(columnsOf(relation));
      bindings.allRelations.add(relation);
    }
  }
}
