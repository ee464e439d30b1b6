package dev.queryarena.sql.bind;

import com.google.common.collect.Streams;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SetOperation.Operator;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.With;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Statement;
import dev.queryarena.sql.syntax.Statement.Block;
import dev.queryarena.sql.syntax.Statement.Combination;
import dev.queryarena.sql.syntax.Statement.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Binds a query: its WITH, and a set operation or VALUES. {@link SelectBinder} has the rest. */
final class RelationBinder {
  private RelationBinder() {}

  /** A query whose columns all have types. */
  static Relation typed(Statement statement, Scope outer) {
    return typed(statement, outer, left -> {});
  }

  /** If the query is a set operation, {@code afterLeft} sees its left side before the right. */
  static Relation typed(Statement statement, Scope outer, Consumer<Relation> afterLeft) {
    return outer
        .binding()
        .at(
            statement.at(),
            () -> resolveUnknowns(bind(statement, outer, afterLeft), column -> Type.TEXT));
  }

  /** A constant in its select list may still lack a type, which a UNION around it will give. */
  private static Relation bind(Statement statement, Scope outer, Consumer<Relation> afterLeft) {
    return outer
        .binding()
        .at(
            statement.at(),
            () -> {
              if (statement.with().isEmpty()) {
                return body(statement, outer, afterLeft);
              }
              WithBinder with = new WithBinder(statement, outer);
              return new With(with.ctes(), body(statement, with.scope(), afterLeft));
            });
  }

  private static Relation body(Statement statement, Scope outer, Consumer<Relation> afterLeft) {
    if (statement.body() instanceof Block block) {
      return SelectBinder.bind(block, statement, outer);
    }
    Relation rows =
        statement.body() instanceof Combination combination
            ? combination(combination, outer, afterLeft)
            : values((Rows) statement.body(), outer);
    if (!statement.hasTail()) {
      return rows;
    }
    Select sorted = SelectBinder.sorted(rows, statement, outer);
    if (rows instanceof SetOperation
        && !sorted.order().stream().allMatch(key -> sorted.values().contains(key.value()))) {
      throw SqlError.invalid(
          "the ORDER BY of a UNION, INTERSECT or EXCEPT may only name its columns");
    }
    return sorted;
  }

  private static Relation combination(
      Combination written, Scope outer, Consumer<Relation> afterLeft) {
    Relation left = bind(written.left(), outer, unused -> {});
    afterLeft.accept(left);
    Relation right = bind(written.right(), outer, unused -> {});
    if (left.columns().size() != right.columns().size()) {
      throw SqlError.invalid(
          "each " + written.operator() + " query must have the same number of columns");
    }
    Operator operator = Operator.valueOf(written.operator());
    List<Column> columns = SetOperation.of(operator, written.all(), left, right).columns();
    if (operator != Operator.UNION || !written.all()) {
      columns.forEach(TermBinder::key);
    }
    outer.binding().count(columns.size());
    IntFunction<Type> types = column -> columns.get(column).type();
    return new SetOperation(
        operator,
        written.all(),
        resolveUnknowns(left, types),
        resolveUnknowns(right, types),
        columns);
  }

  private static Relation resolveUnknowns(Relation query, IntFunction<Type> types) {
    if (query.columns().stream().noneMatch(column -> column.type().isUnknown())) {
      return query;
    } else if (query instanceof With with) {
      return new With(with.ctes(), resolveUnknowns(with.body(), types));
    }
    Select select = (Select) query;
    List<Output> outputs = new ArrayList<>();
    for (Output output : select.outputs()) {
      outputs.add(
          output.value().type().isUnknown()
              ? Output.of(
                  output.column().name(),
                  Conversions.convert(output.value(), types.apply(outputs.size())))
              : output);
    }
    return select.withOutputs(outputs);
  }

  private static Values values(Rows written, Scope outer) {
    Scope scope = outer.inner().in(Clause.VALUES);
    List<List<Expression>> rows =
        written.rows().stream()
            .map(
                row ->
                    row.stream()
                        .flatMap(term -> TermBinder.outputs(term, scope).stream())
                        .map(Output::value)
                        .toList())
            .toList();
    if (rows.stream().map(List::size).distinct().count() > 1) {
      throw SqlError.invalid("VALUES lists must all be the same length");
    }
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < rows.get(0).size(); i++) {
      int position = i;
      List<Expression> cells = rows.stream().map(row -> row.get(position)).toList();
      columns.add(
          new Column(
              "column" + (i + 1),
              Expressions.sharedSize(Expressions.commonType("VALUES", cells), cells)));
    }
    return new Values(
        rows.stream()
            .map(
                row ->
                    Streams.zip(
                            row.stream(), columns.stream().map(Column::type), Conversions::convert)
                        .toList())
            .toList(),
        columns);
  }
}
