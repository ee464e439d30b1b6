package dev.queryarena.engine.support;

import static dev.queryarena.sql.syntax.SqlText.identifier;
import static java.util.stream.Collectors.joining;

import dev.queryarena.InputException;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The parts of a schema's DDL that the engines share. The schema's owner runs it, so every
 * expression in them passes the gate first.
 */
public final class DdlWriter {
  private final Schema schema;

  public DdlWriter(Schema schema) {
    this.schema = schema;
  }

  public List<String> views() {
    return schema.views().stream()
        .map(
            view ->
                "CREATE VIEW %s %s AS %s"
                    .formatted(
                        identifier(view.name()),
                        view.columns().isEmpty() ? "" : names(view.columns()),
                        admit(view.query(), "the view " + view.name()).unqualifiedText()))
        .toList();
  }

  public Query rowsThatBreak(TableDef table, String check) {
    return admit(
        "SELECT 1 FROM " + identifier(table.name()) + " WHERE NOT (" + check + "\n)",
        "a CHECK of " + table.name());
  }

  /** After SELECT, {@code (lower(email)) WHERE active} reads as a query. */
  public Query indexQuery(TableDef table, TableDef.Index index) {
    return admit("SELECT " + index.definition(), "an index of " + table.name());
  }

  private Query admit(String sql, String what) {
    try {
      return QueryGate.admit(sql, schema);
    } catch (QueryRejected e) {
      throw new InputException(what + " cannot be used: " + e.getMessage(), e);
    }
  }

  public static String definition(
      TableDef table, Function<ColumnType, String> typeName, boolean withKey) {
    List<String> parts = new ArrayList<>();
    for (ColumnDef column : table.columns()) {
      parts.add(
          identifier(column.name())
              + " "
              + typeName.apply(column.type())
              + (column.nullable() ? "" : " NOT NULL"));
    }
    if (withKey && !table.primaryKey().isEmpty()) {
      parts.add("PRIMARY KEY " + names(table.primaryKey()));
    }
    return identifier(table.name()) + " (" + String.join(", ", parts) + ")";
  }

  public static String enumOf(ColumnType type) {
    return type.labels().stream().map(SqlText::literal).collect(joining(", ", "ENUM (", ")"));
  }

  public static String index(TableDef table, boolean unique, String definition) {
    return "CREATE %sINDEX ON %s %s"
        .formatted(unique ? "UNIQUE " : "", identifier(table.name()), definition);
  }

  public static String names(List<String> columns) {
    return columns.stream().map(SqlText::identifier).collect(joining(", ", "(", ")"));
  }
}
