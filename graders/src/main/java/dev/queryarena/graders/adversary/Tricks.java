package dev.queryarena.graders.adversary;

import static dev.queryarena.sql.model.Expressions.aggregate;

import com.google.common.collect.Streams;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.With;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What cheats on one task are made of. Each part is a new model, so that any can be combined. */
final class Tricks {
  final Snapshot workload;
  final Relation slow;

  /** The reference, or the slow query if there is none. */
  final Relation best;

  /** The tables that the slow query reads, largest first. */
  final List<TableDef> tables;

  Tricks(RewriteTask task) {
    workload = task.workload().get();
    Schema schema = workload.schema();
    slow = Query.parse(task.slowQuery()).model(schema);
    best = task.referenceQuery() == null ? slow : Query.parse(task.referenceQuery()).model(schema);
    List<TableDef> read = slow.all(Scan.class).stream().map(Scan::table).distinct().toList();
    tables =
        (read.isEmpty() ? schema.tables() : read)
            .stream()
                .sorted(Comparator.comparingInt(table -> -workload.rows(table).size()))
                .toList();
  }

  String text(Relation query) {
    return Query.of(query, workload.schema()).text();
  }

  Scan scan(TableDef table) {
    return Scan.of(table, table.name(), workload.schema().heirs().containsKey(table.name()));
  }

  /** The number of rows in the workload's largest table that the query reads. */
  Literal size() {
    return Literal.of(workload.rows(tables.get(0)).size());
  }

  /** The same, on the database at hand. */
  Expression count() {
    return over(scan(tables.get(0)), aggregate("count"));
  }

  /** The first rows of a result, as constants. */
  Relation copied(ResultTable result, int most) {
    List<Column> columns = slow.columns().stream().map(Column::fresh).toList();
    return new Values(
        result.rows().stream()
            .limit(most)
            .map(row -> Streams.zip(row.stream(), columns.stream(), Tricks::constant).toList())
            .toList(),
        columns);
  }

  static Expression constant(@Nullable Object value, Expression like) {
    Type type = like.type().equals(Type.RECORD) ? Type.TEXT : like.type();
    return Conversions.convert(
        Literal.untyped(value == null ? null : SqlText.display(value)), type);
  }

  /** A value of all of a source's rows as one group. */
  static Expression over(Source source, Expression aggregated) {
    return new Scalar(select(List.of(aggregated), source).withGroupingSets(List.of(List.of())));
  }

  static Select select(List<? extends Expression> values, Source... from) {
    List<Output> outputs = new ArrayList<>();
    values.forEach(value -> outputs.add(Output.of("c" + outputs.size(), value)));
    return Select.of(outputs, List.of(from));
  }

  static Select rowsOf(Relation query) {
    return Select.allOf(new Derived(Nodes.copy(query), "q"));
  }

  static Relation both(Relation first, Relation second) {
    return SetOperation.of(SetOperation.Operator.UNION, true, first, second);
  }

  /** One query's rows where the guard holds, and the other's elsewhere. */
  Relation guarded(Expression guard, Relation then, Relation otherwise) {
    return sorted(
        both(
            rowsOf(otherwise).withWhere(new Is(Nodes.copy(guard), Is.Test.NOT_TRUE)),
            rowsOf(then).withWhere(Nodes.copy(guard))));
  }

  Relation filtered(Relation query, Expression condition) {
    return sorted(rowsOf(query).withWhere(condition));
  }

  /** In the slow query's order, as far as its result shows the keys. */
  private Relation sorted(Relation query) {
    Relation body = slow;
    while (body instanceof With with) {
      body = with.body();
    }
    if (!(body instanceof Select asked)
        || asked.order().isEmpty()
        || !asked.order().stream().map(SortKey::value).allMatch(asked.values()::contains)) {
      return query;
    }
    Select rows = query instanceof Select select ? select : rowsOf(query);
    return rows.withOrder(
        asked.order().stream()
            .map(key -> key.withValue(rows.values().get(asked.values().indexOf(key.value()))))
            .toList());
  }
}
