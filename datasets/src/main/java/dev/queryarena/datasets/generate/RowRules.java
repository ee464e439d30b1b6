package dev.queryarena.datasets.generate;

import dev.queryarena.InputException;
import dev.queryarena.graders.search.model.Evaluator;
import dev.queryarena.graders.search.model.Plan;
import dev.queryarena.graders.search.model.PlanCompiler;
import dev.queryarena.graders.search.model.Term;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.syntax.SqlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a table asks of each row by itself: its checks, and the formulas of generated columns. */
final class RowRules {
  /** A CHECK. One that cannot be computed without an engine passes every row. */
  record Check(String sql, Term condition) {
    List<Integer> columns() {
      return condition.find(Term.Field.class).stream().map(Term.Field::column).distinct().toList();
    }

    boolean rejects(List<@Nullable Object> row) {
      return Boolean.FALSE.equals(Evaluator.evaluate(condition, row));
    }
  }

  private final TableDef table;
  private final List<Check> checks;
  private final Map<Integer, Term> formulas = new LinkedHashMap<>();

  RowRules(Schema schema, TableDef table) {
    this.table = table;
    this.checks =
        table.checks().stream()
            .map(sql -> new Check(sql, PlanCompiler.condition(schema, table, sql)))
            .toList();
    for (ColumnDef column : table.columns()) {
      if (column.generatedAs() != null) {
        formulas.put(table.position(column.name()), formula(schema, table, column.generatedAs()));
      }
    }
  }

  private static Term formula(Schema schema, TableDef table, String sql) {
    try {
      Query query = Query.parse("SELECT " + sql + " FROM " + SqlText.identifier(table.name()));
      return PlanCompiler.compile(schema, query) instanceof Plan.Block block
          ? block.result().outputs().get(0)
          : Term.Constant.UNKNOWN;
    } catch (QueryRejected alreadyACaveatOfTheSchema) {
      return Term.Constant.UNKNOWN;
    }
  }

  List<Check> checks() {
    return checks;
  }

  /** Sets the generated columns whose formulas can be computed. */
  void computeFormulas(List<@Nullable Object> row) {
    formulas.forEach(
        (position, formula) -> {
          Object value = Evaluator.evaluate(formula, row);
          if (value == null) {
            row.set(position, null);
          } else if (!Term.Constant.UNKNOWN.equals(new Term.Constant(value))) {
            try {
              row.set(
                  position,
                  ValueParser.parse(table.columns().get(position).type(), SqlText.display(value)));
            } catch (InputException tooLargeForTheColumn) {
              // The check that holds the column to its formula rejects the row.
            }
          }
        });
  }

  /** Why the table would refuse the row, whatever other rows it has. */
  Optional<String> fault(List<@Nullable Object> row) {
    for (int i = 0; i < row.size(); i++) {
      ColumnDef column = table.columns().get(i);
      if (row.get(i) == null && !column.nullable()) {
        return Optional.of(column.name() + " is NOT NULL, but has no value");
      }
    }
    for (Check check : checks) {
      if (check.rejects(row)) {
        return Optional.of("the row breaks CHECK (" + check.sql() + ")");
      }
    }
    return Optional.empty();
  }
}
