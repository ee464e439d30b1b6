package dev.queryarena.datasets.join;

import static java.util.Objects.requireNonNull;

import dev.queryarena.InputException;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.env.join.JoinShape;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.print.SqlPrinter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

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
  private record Conjunct(Expression condition, int relations) {}

  private final Schema schema;
  private final Select select;
  private final List<Scan> scans = new ArrayList<>();
  private final Map<Column, JoinShape.Column> columns = new HashMap<>();
  private final List<Conjunct> conjuncts = new ArrayList<>();

  /**
   * Takes a query apart. The schema must have its views as tables.
   *
   * @throws InputException unless it is one SELECT that joins tables or views by inner joins
   */
  public JoinSql(Query query, Schema schema) {
    this(query.model(schema), schema);
  }

  /** The same for a query that is already bound. */
  public JoinSql(Relation query, Schema schema) {
    if (!(query instanceof Select block)) {
      throw new InputException("only one plain SELECT has a join order, not WITH, UNION or VALUES");
    }
    this.schema = schema;
    this.select = block;
    JoinedRows rows = JoinedRows.of(block);
    if (!rows.outerJoins().isEmpty()) {
      throw new InputException("an outer join cannot be reordered freely");
    }
    for (Source leaf : rows.leaves()) {
      if (!(leaf instanceof Scan scan)) {
        throw new InputException(
            "FROM may list only tables and views; make a view of "
                + (leaf.alias().isEmpty() ? "the subquery" : leaf.alias()));
      }
      scan.table()
          .columns()
          .forEach(
              column ->
                  columns.put(
                      scan.column(column.name()),
                      new JoinShape.Column(scans.size(), column.name())));
      scans.add(scan);
    }
    JoinGraph.checkSize(scans.size());
    for (Expression condition : rows.conditions()) {
      conjuncts.add(
          new Conjunct(
              condition,
              Nodes.freeColumns(condition).stream()
                  .mapToInt(column -> 1 << requireNonNull(columns.get(column)).relation())
                  .reduce(0, (set, relation) -> set | relation)));
    }
  }

  /** Each relation's table. */
  public List<Scan> scans() {
    return List.copyOf(scans);
  }

  /** The conditions whose sets of relations pass a test. */
  public List<Expression> conditions(IntPredicate relations) {
    return conjuncts.stream()
        .filter(one -> relations.test(one.relations()))
        .map(Conjunct::condition)
        .toList();
  }

  /** The equalities between columns of two relations. */
  public List<JoinShape.Condition> equalities() {
    List<JoinShape.Condition> equalities = new ArrayList<>();
    for (Expression condition : conditions(set -> Integer.bitCount(set) == 2)) {
      if (condition instanceof Call call
          && call.is("=")
          && Conversions.withoutImplicitCasts(call.argument(0)) instanceof Column left
          && Conversions.withoutImplicitCasts(call.argument(1)) instanceof Column right) {
        equalities.add(
            new JoinShape.Condition(
                requireNonNull(columns.get(left)), requireNonNull(columns.get(right))));
      }
    }
    return equalities;
  }

  /** The query with the plan as nested JOINs. */
  public String inOrder(JoinPlan plan) {
    return print(
        select
            .withFrom(List.of(joined(plan)))
            .withWhere(Expressions.and(conditions(set -> Integer.bitCount(set) < 2))));
  }

  /** Counts the rows of a set of relations, under every predicate that reads no others. */
  public String countSql(int set) {
    return print(count(set).withWhere(Expressions.and(conditions(read -> (read & ~set) == 0))));
  }

  String unfilteredCountSql(int relation) {
    return print(count(1 << relation));
  }

  /** The name of each relation's table, without its namespace. */
  List<String> tableNames() {
    return scans.stream().map(scan -> schema.origin(scan.table().name()).name()).toList();
  }

  /** Any predicate on two relations is an edge; an equality of columns is also a condition. */
  JoinShape shape(List<String> slots) {
    List<String> names = tableNames();
    return new JoinShape(
        IntStream.range(0, scans.size())
            .mapToObj(i -> new JoinShape.Relation(scans.get(i).alias(), slots.get(i), names.get(i)))
            .toList(),
        conjuncts.stream()
            .map(Conjunct::relations)
            .filter(set -> Integer.bitCount(set) == 2)
            .toList(),
        equalities());
  }

  private Source joined(JoinPlan plan) {
    if (!(plan instanceof JoinPlan.Join join)) {
      return scans.get(JoinGraph.first(plan.relations()));
    }
    int left = join.left().relations();
    int right = join.right().relations();
    return new Join(
        Join.Kind.INNER,
        joined(join.left()),
        joined(join.right()),
        Expressions.and(
            conditions(
                set -> (set & ~(left | right)) == 0 && (set & left) != 0 && (set & right) != 0)));
  }

  private Select count(int set) {
    List<Source> from =
        IntStream.range(0, scans.size())
            .filter(relation -> (set & (1 << relation)) != 0)
            .<Source>mapToObj(scans::get)
            .toList();
    return Select.of(List.of(Output.of("count", Expressions.aggregate("count"))), from)
        .withGroupingSets(List.of(List.of()));
  }

  private String print(Select query) {
    return SqlPrinter.print(query, schema.origins());
  }
}
