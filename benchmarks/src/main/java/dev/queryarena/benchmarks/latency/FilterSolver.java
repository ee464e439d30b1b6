package dev.queryarena.benchmarks.latency;

import com.google.common.collect.Lists;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.eval.Evaluator;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Scan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds values that pass one table's filters: it guesses from the literals, and tries each. */
final class FilterSolver {
  /** Rows of values for the columns, any of which passes. */
  record Solutions(List<String> columns, List<List<@Nullable Object>> rows) {}

  private FilterSolver() {}

  static Solutions solve(Scan scan, Expression filter, Schema schema) {
    List<Column> columns = List.copyOf(Nodes.freeColumns(filter));
    Evaluator.Formula passes = Evaluator.exact(schema).formula(filter, columns);
    Snapshot none = Snapshot.empty(schema);
    List<List<Literal>> guesses =
        columns.stream().map(column -> guesses(column, scan, filter)).toList();
    return new Solutions(
        columns.stream().map(Column::name).toList(),
        Lists.cartesianProduct(guesses).stream()
            .map(row -> values(row))
            .filter(row -> Boolean.TRUE.equals(passes.value(none, row)))
            .sorted(Comparator.comparing(Object::toString))
            .toList());
  }

  private static List<@Nullable Object> values(List<Literal> row) {
    List<@Nullable Object> values = new ArrayList<>();
    row.forEach(literal -> values.add(literal.value()));
    return values;
  }

  private static List<Literal> guesses(Column column, Scan scan, Expression filter) {
    Set<@Nullable Object> values = new LinkedHashSet<>();
    values.add(column.type().isInteger() ? (Object) 1L : "0");
    if (scan.table().column(column.name()).orElseThrow().nullable()) {
      values.add(null);
    }
    StringBuilder everyPattern = new StringBuilder();
    for (Expression test :
        tests(filter).filter(one -> Nodes.freeColumns(one).contains(column)).toList()) {
      boolean like = test.all(Call.class).stream().anyMatch(call -> call.is("~~"));
      for (Literal literal : test.all(Literal.class)) {
        if (literal.value() instanceof Long number) {
          values.addAll(List.of(number - 1, number, number + 1));
        } else if (literal.value() instanceof String written) {
          String text = like ? written.replace("%", "") : written;
          everyPattern.append(like && !(test instanceof Not) ? text : "");
          values.addAll(List.of(text, text + "1"));
        }
      }
    }
    if (!everyPattern.isEmpty()) {
      values.add(everyPattern.toString());
    }
    int length = column.sizedType().precision();
    return values.stream()
        .filter(value -> !(value instanceof String text) || length == 0 || text.length() <= length)
        .map(value -> new Literal(column.type(), value))
        .toList();
  }

  private static Stream<Expression> tests(Expression filter) {
    return filter instanceof And || filter instanceof Or
        ? Nodes.children(filter).stream().flatMap(part -> tests((Expression) part))
        : Stream.of(filter);
  }
}
