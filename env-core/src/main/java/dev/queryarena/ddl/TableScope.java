package dev.queryarena.ddl;

import static java.util.stream.Collectors.joining;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import net.sf.jsqlparser.schema.Column;

/** Checks the names and expressions that a table's constraints use. */
final class TableScope {
  private final SchemaDraft schema;
  private final TableDraft table;
  private final Schema alone;

  TableScope(SchemaDraft schema, TableDraft table, List<ColumnDef> columns) {
    this.schema = schema;
    this.table = table;
    TableDef bare =
        new TableDef(table.name, columns, List.of(), List.of(), List.of(), List.of(), List.of());
    this.alone = new Schema(List.of(bare), List.of());
  }

  static String list(List<String> columns) {
    return columns.stream().map(SqlText::identifier).collect(joining(", ", "(", ")"));
  }

  boolean isNullable(String expression) {
    return alone.tables().get(0).columns().stream()
        .noneMatch(c -> !c.nullable() && SqlText.identifier(c.name()).equals(expression));
  }

  /** Whether the engines can run the expression; if they cannot, that is noted as a caveat. */
  boolean admits(String expression, int line, String what) {
    Query query;
    try {
      query =
          QueryGate.admit(
              "SELECT (" + expression + ") FROM " + SqlText.identifier(table.name), alone);
    } catch (QueryRejected e) {
      notEnforced(
          line, what, e.isRefused() ? String.valueOf(e.getMessage()) : "cannot read " + expression);
      return false;
    }
    for (Column unknown : query.bindings(alone).unresolved()) {
      requireColumns(table, List.of(SqlText.name(unknown.getColumnName())), line);
    }
    return true;
  }

  void notEnforced(int line, String what, String reason) {
    schema.caveat(line, what + " of " + table.name + " is not enforced: " + reason);
  }

  void requireColumns(TableDraft owner, List<String> columns, int line) {
    for (String column : columns) {
      if (!owner.columns.containsKey(column)) {
        throw schema.error(line, "the table " + owner.name + " has no column " + column);
      }
    }
  }
}
