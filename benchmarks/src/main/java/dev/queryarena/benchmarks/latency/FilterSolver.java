package dev.queryarena.benchmarks.latency;

import static java.util.stream.Collectors.joining;

import dev.queryarena.HarnessFault;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * Finds values that pass one table's filters: it guesses from the literals, and an engine checks.
 */
final class FilterSolver {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  private final Database scratch;

  /** Rows of values for the columns, any of which passes. */
  record Solutions(List<String> columns, List<List<@Nullable Object>> rows) {}

  FilterSolver(Database scratch) {
    this.scratch = scratch;
  }

  Solutions solve(TableDef table, String alias, List<Expression> filters) {
    Map<String, List<Expression>> testsByColumn = new LinkedHashMap<>();
    filters.forEach(filter -> collect(filter, testsByColumn));
    if (testsByColumn.isEmpty()) {
      return new Solutions(List.of(), List.of(List.of()));
    }
    List<String> guesses = new ArrayList<>();
    testsByColumn.forEach(
        (column, tests) -> {
          String rows =
              guesses(table.column(column).orElseThrow(), tests).stream()
                  .map(value -> "(" + SqlText.literal(value) + ")")
                  .collect(joining(", "));
          guesses.add(
              "(VALUES %s) AS g%d (%s)"
                  .formatted(rows, guesses.size(), SqlText.identifier(column)));
        });
    String sql =
        "SELECT * FROM (SELECT * FROM %s) AS %s WHERE %s"
            .formatted(
                String.join(", ", guesses),
                alias,
                filters.stream().map(filter -> "(" + filter + ")").collect(joining(" AND ")));
    Outcome outcome = scratch.query(Query.trusted(sql), TIMEOUT);
    if (!(outcome instanceof ResultTable passing)) {
      throw new HarnessFault("cannot make rows for " + filters + ": " + outcome);
    }
    return new Solutions(
        List.copyOf(testsByColumn.keySet()),
        passing.rows().stream().sorted(Comparator.comparing(Object::toString)).toList());
  }

  private static void collect(Expression filter, Map<String, List<Expression>> testsByColumn) {
    Expression test = SqlTree.unwrap(filter);
    if (test instanceof AndExpression || test instanceof OrExpression) {
      SqlTree.children(test).forEach(side -> collect((Expression) side, testsByColumn));
    } else {
      for (Column column : SqlTree.descendants(test, Column.class)) {
        testsByColumn
            .computeIfAbsent(SqlText.name(column.getColumnName()), c -> new ArrayList<>())
            .add(test);
      }
    }
  }

  private static Set<@Nullable Object> guesses(ColumnDef column, List<Expression> tests) {
    Set<@Nullable Object> values = new LinkedHashSet<>();
    if (column.nullable()) {
      values.add(null);
    }
    if (column.type().kind().isInteger()) {
      values.add(1L);
      tests.stream()
          .flatMap(test -> SqlTree.descendants(test, LongValue.class).stream())
          .forEach(
              number ->
                  values.addAll(
                      List.of(number.getValue() - 1, number.getValue(), number.getValue() + 1)));
    } else {
      int length = column.type().precision();
      texts(tests).stream()
          .filter(text -> length == 0 || text.length() <= length)
          .forEach(values::add);
    }
    return values;
  }

  private static List<String> texts(List<Expression> tests) {
    List<String> texts = new ArrayList<>(List.of("0"));
    StringBuilder everyPattern = new StringBuilder();
    for (Expression test : tests) {
      for (StringValue literal : SqlTree.descendants(test, StringValue.class)) {
        String text = literal.getNotExcapedValue();
        if (test instanceof LikeExpression like) {
          text = text.replace("%", "");
          everyPattern.append(like.isNot() ? "" : text);
        }
        texts.addAll(List.of(text, text + "1"));
      }
    }
    if (!everyPattern.isEmpty()) {
      texts.add(everyPattern.toString());
    }
    return texts;
  }
}
