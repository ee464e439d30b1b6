package dev.queryarena.graders.search.model;

import static dev.queryarena.sql.SqlTree.orEmpty;

import com.google.common.collect.Sets;
import dev.queryarena.graders.compare.RowRange;
import dev.queryarena.graders.search.model.Plan.Block;
import dev.queryarena.graders.search.model.Plan.Grouping;
import dev.queryarena.graders.search.model.Plan.Result;
import dev.queryarena.graders.search.model.Plan.Source;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Binding;
import dev.queryarena.sql.Bindings;
import dev.queryarena.sql.Output;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.Relation;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.IntersectOp;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperation;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableFunction;
import net.sf.jsqlparser.statement.select.UnionOp;
import net.sf.jsqlparser.statement.select.Values;
import org.jspecify.annotations.Nullable;

/** Turns a syntax tree into a {@link Plan}. What it does not understand becomes unknown. */
public final class PlanCompiler {
  /** CTEs that each read the last one twice would otherwise unfold without end. */
  private static final int MAX_SOURCES = 1_500;

  private final Schema schema;
  private final Bindings bindings;
  private final TermCompiler terms = new TermCompiler(this);
  private final IdentityHashMap<Relation, Integer> sourceIds = new IdentityHashMap<>();
  private final Set<Select> underway = Sets.newIdentityHashSet();
  private final Set<Select> recursive = Sets.newIdentityHashSet();
  private int sources;

  private PlanCompiler(Schema schema, Bindings bindings) {
    this.schema = schema;
    this.bindings = bindings;
  }

  public static Plan compile(Schema schema, Query query) {
    return new PlanCompiler(schema, query.bindings(schema)).plan(query.tree());
  }

  /** A condition over the columns of one table, which are the fields of source 0. */
  public static Term condition(Schema schema, TableDef table, String sql) {
    try {
      Query query =
          Query.parse("SELECT 1 FROM " + SqlText.identifier(table.name()) + " WHERE " + sql);
      return compile(schema, query) instanceof Block block ? block.where() : Term.Constant.UNKNOWN;
    } catch (QueryRejected unreadable) {
      return Term.Constant.UNKNOWN;
    }
  }

  Plan plan(Select query) {
    if (query instanceof PlainSelect block) {
      return block(block);
    }
    Plan body = row(List.of());
    if (query instanceof ParenthesedSelect parentheses) {
      body = plan(parentheses.getSelect());
    } else if (query instanceof SetOperationList operation) {
      body = combine(operation);
    } else if (query instanceof Values values) {
      body = values(values.getExpressions());
    }
    if (orEmpty(query.getOrderByElements()).isEmpty() && !RowRange.isPresent(query)) {
      return body;
    }
    Source source = source(body);
    List<Term> outputs = fields(source, bindings.outputs(query).size());
    return new Block(
        List.of(source),
        List.of(),
        Term.Constant.TRUE,
        Grouping.NONE,
        result(query, outputs, List.of()));
  }

  Source source(Plan plan) {
    return new Source(sources++, plan, false);
  }

  static List<Term> fields(Source source, int count) {
    return IntStream.range(0, count).<Term>mapToObj(i -> new Term.Field(source.id(), i)).toList();
  }

  Term column(Column column) {
    return bindings.resolve(column).map(this::field).orElse(Term.Constant.UNKNOWN);
  }

  private Term field(Binding binding) {
    Integer source = sourceIds.get(binding.relation());
    return source == null ? Term.Constant.UNKNOWN : new Term.Field(source, binding.position());
  }

  private Block block(PlainSelect block) {
    List<Relation> relations = bindings.relations(block);
    Set<Object> optional = Sets.newIdentityHashSet();
    List<Join> joins = new ArrayList<>();
    collectJoins(block.getFromItem(), orEmpty(block.getJoins()), joins, optional);
    List<Source> from = new ArrayList<>();
    for (Relation relation : relations) {
      int id = sources++;
      sourceIds.put(relation, id);
      from.add(new Source(id, body(relation), optional.contains(relation.node())));
    }
    List<Term> conditions = new ArrayList<>();
    for (Join join : joins) {
      join.getOnExpressions().forEach(on -> conditions.add(terms.condition(on)));
      conditions.addAll(sharedColumns(join, relations));
    }
    terms.useWindows(orEmpty(block.getWindowDefinitions()));
    List<Term> outputs = bindings.outputs(block).stream().map(this::output).toList();
    Result result = result(block, outputs, distinct(block, outputs));
    return new Block(
        from, conditions, terms.condition(block.getWhere()), grouping(block, result), result);
  }

  private Term output(Output output) {
    if (output.expression() != null) {
      return terms.value(output.expression());
    }
    return output.source() == null ? Term.Constant.UNKNOWN : field(output.source());
  }

  private Plan body(Relation relation) {
    if (relation.table().isPresent()) {
      return new Plan.Scan(schema.tables().indexOf(relation.table().get()));
    }
    if (relation.node() instanceof TableFunction series && series.getFunction() != null) {
      return bounds(series.getFunction());
    }
    Select query = relation.query().orElse(null);
    if (query == null || sources > MAX_SOURCES) {
      return row(List.of());
    }
    if (!underway.add(query)) {
      recursive.add(query);
      return new Plan.Previous();
    }
    Plan plan = plan(query);
    underway.remove(query);
    if (recursive.remove(query) && plan instanceof Plan.Union union) {
      List<Plan> branches = union.branches();
      Plan anchor = new Plan.Union(branches.subList(0, branches.size() - 1), false);
      return new Plan.Recursion(anchor, branches.get(branches.size() - 1), union.distinct());
    }
    return plan;
  }

  /** A series stands for its two ends. */
  private Plan bounds(Function series) {
    List<Plan> ends = new ArrayList<>();
    orEmpty(series.getParameters()).stream()
        .limit(2)
        .forEach(end -> ends.add(row(List.of(terms.value(end)))));
    return ends.isEmpty() ? row(List.of()) : new Plan.Union(ends, false);
  }

  private static void collectJoins(
      @Nullable FromItem first, List<Join> joins, List<Join> all, Set<Object> optional) {
    List<Object> left = new ArrayList<>(items(first, all, optional));
    for (Join join : joins) {
      List<Object> right = items(join.getFromItem(), all, optional);
      if (join.isLeft() || join.isFull()) {
        optional.addAll(right);
      }
      if (join.isRight() || join.isFull()) {
        optional.addAll(left);
      }
      left.addAll(right);
      all.add(join);
    }
  }

  private static List<Object> items(@Nullable FromItem item, List<Join> all, Set<Object> optional) {
    if (item instanceof ParenthesedFromItem group) {
      collectJoins(group.getFromItem(), orEmpty(group.getJoins()), all, optional);
      return List.copyOf(SqlTree.outsideSubqueries(group, FromItem.class));
    }
    return item == null ? List.of() : List.of(item);
  }

  /** The equalities that USING or NATURAL stands for. */
  private List<Term> sharedColumns(Join join, List<Relation> relations) {
    List<String> using =
        orEmpty(join.getUsingColumns()).stream().map(c -> SqlText.name(c.getColumnName())).toList();
    List<Term> equalities = new ArrayList<>();
    for (int i = 0; i < relations.size(); i++) {
      Relation right = relations.get(i);
      if (right.node() != join.getFromItem()) {
        continue;
      }
      for (String name : join.isNatural() ? right.columns() : using) {
        relations.subList(0, i).stream()
            .filter(left -> left.columns().contains(name))
            .findFirst()
            .map(left -> field(new Binding(left, name)))
            .ifPresent(
                left -> equalities.add(Term.call("=", left, field(new Binding(right, name)))));
      }
    }
    return equalities;
  }

  private Grouping grouping(PlainSelect block, Result result) {
    List<Term> keys = new ArrayList<>();
    if (block.getGroupBy() != null) {
      List<Expression> listed =
          new ArrayList<>(orEmpty(block.getGroupBy().getGroupByExpressionList()));
      orEmpty(block.getGroupBy().getGroupingSets()).forEach(listed::addAll);
      listed.forEach(key -> keys.add(key(block, key, result.outputs())));
    }
    boolean present =
        block.getGroupBy() != null
            || block.getHaving() != null
            || result.outputs().stream().anyMatch(o -> !o.find(Term.Aggregate.class).isEmpty());
    return new Grouping(present, keys, terms.condition(block.getHaving()));
  }

  private List<Term> distinct(PlainSelect block, List<Term> outputs) {
    if (block.getDistinct() == null) {
      return List.of();
    }
    List<Term> on = new ArrayList<>();
    orEmpty(block.getDistinct().getOnSelectItems())
        .forEach(item -> on.add(key(block, item.getExpression(), outputs)));
    return on.isEmpty() ? outputs : on;
  }

  private Result result(Select query, List<Term> outputs, List<Term> distinct) {
    List<Term> order =
        orEmpty(query.getOrderByElements()).stream()
            .map(element -> key(query, element.getExpression(), outputs))
            .toList();
    long offset = terms.count(RowRange.skipped(query), 0);
    return new Result(outputs, distinct, order, offset, terms.count(RowRange.count(query), -1));
  }

  /** A sort or group key, which may be the name or position of a result column. */
  private Term key(Select query, Expression key, List<Term> outputs) {
    long position = key instanceof LongValue number ? number.getValue() - 1 : -1;
    if (key instanceof Column column) {
      Optional<Output> named = bindings.resolveOutput(column);
      position = named.map(bindings.outputs(query)::indexOf).orElse(-1);
    }
    return position >= 0 && position < outputs.size()
        ? outputs.get((int) position)
        : terms.value(key);
  }

  private Plan combine(SetOperationList list) {
    // INTERSECT binds more tightly than UNION and EXCEPT.
    List<Plan> operands = new ArrayList<>(List.of(plan(list.getSelect(0))));
    List<SetOperation> operations = new ArrayList<>();
    for (int i = 0; i < list.getOperations().size(); i++) {
      Plan right = plan(list.getSelect(i + 1));
      if (list.getOperation(i) instanceof IntersectOp) {
        operands.add(new Plan.Overlap(operands.remove(operands.size() - 1), right, false));
      } else {
        operands.add(right);
        operations.add(list.getOperation(i));
      }
    }
    Plan combined = operands.get(0);
    for (int i = 0; i < operations.size(); i++) {
      combined = combine(combined, operations.get(i), operands.get(i + 1));
    }
    return combined;
  }

  private static Plan combine(Plan left, SetOperation operation, Plan right) {
    if (!(operation instanceof UnionOp)) {
      return new Plan.Overlap(left, right, true);
    }
    List<Plan> branches =
        new ArrayList<>(left instanceof Plan.Union union ? union.branches() : List.of(left));
    branches.add(right);
    return new Plan.Union(branches, !operation.isAll());
  }

  private Plan values(ExpressionList<?> rows) {
    // JSqlParser gives a single row in place of the list of rows.
    List<? extends Expression> all =
        rows instanceof ParenthesedExpressionList<?> ? List.of(rows) : rows;
    return new Plan.Union(all.stream().map(row -> row(terms.row(row))).toList(), false);
  }

  static Plan filter(Source source, Term condition) {
    return new Block(List.of(source), List.of(), condition, Grouping.NONE, Result.of(List.of()));
  }

  private static Plan row(List<Term> values) {
    return new Block(List.of(), List.of(), Term.Constant.TRUE, Grouping.NONE, Result.of(values));
  }
}
