package dev.queryarena.engine.support;

import static dev.queryarena.sql.syntax.SqlText.identifier;
import static java.util.stream.Collectors.joining;

import dev.queryarena.InputException;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The parts of a schema's DDL that the engines share. The schema's owner runs it, and a program may
 * have built the schema, so every expression is bound and printed anew.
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
                        SqlPrinter.print(query(view))))
        .toList();
  }

  private Relation query(Schema.View view) {
    return vetted("the view " + view.name(), () -> Binder.bind(view.query(), schema).root());
  }

  /** A check, or a key or the predicate of an index. */
  public String expression(TableDef table, String text) {
    Expression bound =
        vetted(
            "a constraint or index of " + table.name(),
            () ->
                Binder.expression(text, schema, table.name(), Scan.of(table, "", false).columns()));
    return SqlPrinter.print(bound);
  }

  /** The index with its expressions printed anew. */
  public TableDef.Index index(TableDef table, TableDef.Index index) {
    return new TableDef.Index(
        index.columns(),
        index.unique(),
        index.keys().stream().map(key -> expression(table, key)).toList(),
        index.predicate().isEmpty() ? "" : expression(table, index.predicate()));
  }

  private static <T extends Node> T vetted(String what, Supplier<T> bind) {
    try {
      T bound = bind.get();
      for (Call call : bound.all(Call.class)) {
        // The engine lacks it, and would call any function of its own that has the name.
        if (call.routine().has(Routine.Trait.USER_DEFINED)) {
          throw SqlError.refused("the body of " + call.routine().name() + "() is not known");
        }
      }
      return bound;
    } catch (SqlError e) {
      throw new InputException(what + " cannot be used: " + e.cause(), e);
    }
  }

  public static String definition(
      TableDef table, Function<ColumnDef, String> typeName, boolean withKey) {
    List<String> parts = new ArrayList<>();
    for (ColumnDef column : table.columns()) {
      parts.add(
          identifier(column.name())
              + " "
              + typeName.apply(column)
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
