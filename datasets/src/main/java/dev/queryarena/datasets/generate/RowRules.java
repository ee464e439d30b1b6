package dev.queryarena.datasets.generate;

import dev.queryarena.InputException;
import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.graders.search.generate.RowFormula;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.syntax.SqlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a table asks of each row by itself: its checks, and the formulas of generated columns. */
final class RowRules {
  /** A CHECK. One that cannot be computed without an engine passes every row. */
  record Check(String sql, RowFormula condition) {
    List<Integer> columns() {
      return condition.columns();
    }

    boolean rejects(List<@Nullable Object> row) {
      return condition.on(row).filter(Literal.FALSE::equals).isPresent();
    }
  }

  private final TableDef table;
  private final List<Check> checks;
  private final Map<Integer, RowFormula> formulas = new LinkedHashMap<>();

  RowRules(Schema schema, TableDef table) {
    this.table = table;
    Constraints constraints = new Constraints(schema);
    this.checks =
        table.checks().stream()
            .map(sql -> new Check(sql, constraints.formula(table, sql)))
            .toList();
    for (ColumnDef column : table.columns()) {
      if (column.generatedAs() != null) {
        formulas.put(
            table.position(column.name()), constraints.formula(table, column.generatedAs()));
      }
    }
  }

  List<Check> checks() {
    return checks;
  }

  /** Sets the generated columns whose formulas can be computed. */
  void computeFormulas(List<@Nullable Object> row) {
    formulas.forEach(
        (position, formula) -> {
          Optional<Literal> computed = formula.on(row);
          Object value = computed.map(Literal::value).orElse(null);
          if (computed.isPresent() && value == null) {
            row.set(position, null);
          } else if (value != null) {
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
