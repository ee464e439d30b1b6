package dev.queryarena.engine.postgres;

import static dev.queryarena.engine.support.DdlWriter.definition;
import static dev.queryarena.engine.support.DdlWriter.enumOf;
import static dev.queryarena.engine.support.DdlWriter.index;
import static dev.queryarena.engine.support.DdlWriter.names;
import static dev.queryarena.sql.syntax.SqlText.identifier;

import dev.queryarena.engine.support.DdlWriter;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The statements that create a schema in PostgreSQL. */
final class PostgresDdl {
  private final Schema schema;
  private final DdlWriter writer;

  PostgresDdl(Schema schema) {
    this.schema = schema;
    this.writer = new DdlWriter(schema);
  }

  /** Unlogged tables with primary keys, which PostgreSQL needs to accept some GROUP BYs. */
  List<String> tables() {
    Set<String> statements = new LinkedHashSet<>();
    Stream.concat(
            schema.types().values().stream(),
            schema.tables().stream()
                .flatMap(table -> table.columns().stream())
                .map(ColumnDef::type))
        .map(type -> type.type().isArray() ? type.type().element() : type.type())
        .filter(type -> !type.isBuiltIn())
        .forEach(type -> statements.add(create(type)));
    for (TableDef table : schema.tables()) {
      // Vacuuming would change plans and the order of rows between one run and the next.
      statements.add(
          "CREATE UNLOGGED TABLE "
              + definition(inheritable(table), column -> typeAndFormula(table, column), true)
              + " WITH (autovacuum_enabled = false)");
    }
    // A table that inherits twice over from another still has its rows read once.
    schema
        .heirs()
        .forEach(
            (table, heirs) ->
                heirs.forEach(
                    heir ->
                        statements.add(
                            "ALTER TABLE " + identifier(heir) + " INHERIT " + identifier(table))));
    statements.addAll(writer.views());
    return List.copyOf(statements);
  }

  private String typeAndFormula(TableDef table, ColumnDef column) {
    return column.isComputed()
        ? "%s GENERATED ALWAYS AS (%s) STORED"
            .formatted(
                column.type().sql(), writer.expression(table, String.valueOf(column.generatedAs())))
        : column.type().sql();
  }

  /** An opaque type is held as its text. */
  private static String create(Type type) {
    return type.isOpaque()
        ? "CREATE DOMAIN " + type.sql() + " AS text"
        : "CREATE TYPE " + type.sql() + " AS " + enumOf(ColumnType.of(type));
  }

  /** INHERIT refuses a table that allows NULL where its parent does not, as a user's may. */
  private TableDef inheritable(TableDef table) {
    List<TableDef> heirs =
        schema.heirs().getOrDefault(table.name(), List.of()).stream()
            .flatMap(heir -> schema.table(heir).stream())
            .toList();
    List<String> nullable =
        heirs.stream()
            .flatMap(heir -> heir.columns().stream())
            .filter(ColumnDef::nullable)
            .map(ColumnDef::name)
            .toList();
    return new TableDef(
        table.name(),
        table.columns().stream()
            .map(
                c ->
                    new ColumnDef(
                        c.name(),
                        c.type(),
                        c.nullable() || nullable.contains(c.name()),
                        false,
                        c.generatedAs()))
            .toList(),
        table.primaryKey().stream().anyMatch(nullable::contains) ? List.of() : table.primaryKey(),
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  List<String> indexedTables() {
    List<String> statements = new ArrayList<>(tables());
    statements.addAll(indexes());
    return statements;
  }

  List<String> indexes() {
    List<String> statements = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      if (!inheritable(table).primaryKey().equals(table.primaryKey())) {
        statements.add(index(table, true, names(table.primaryKey())));
      }
      table.uniqueKeys().forEach(key -> statements.add(index(table, true, names(key))));
      for (TableDef.Index index : table.indexes()) {
        statements.add(index(table, index.unique(), writer.index(table, index).definition()));
      }
    }
    return statements;
  }

  List<String> constraints() {
    List<String> statements = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      String alter = "ALTER TABLE " + identifier(table.name());
      for (String check : table.checks()) {
        statements.add(alter + " ADD CHECK (" + writer.expression(table, check) + ") NO INHERIT");
      }
      for (TableDef.ForeignKey key : table.foreignKeys()) {
        statements.add(
            "%s ADD FOREIGN KEY %s REFERENCES %s %s"
                .formatted(
                    alter,
                    names(key.columns()),
                    identifier(key.parent()),
                    names(key.parentColumns())));
      }
    }
    return statements;
  }
}
