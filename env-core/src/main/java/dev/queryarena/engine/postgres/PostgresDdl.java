package dev.queryarena.engine.postgres;

import static dev.queryarena.engine.support.DdlWriter.definition;
import static dev.queryarena.engine.support.DdlWriter.enumOf;
import static dev.queryarena.engine.support.DdlWriter.index;
import static dev.queryarena.engine.support.DdlWriter.names;
import static dev.queryarena.sql.syntax.SqlText.identifier;

import dev.queryarena.InputException;
import dev.queryarena.engine.support.DdlWriter;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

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
    for (TableDef table : schema.tables()) {
      for (ColumnDef column : table.columns()) {
        if (column.type().kind() == ColumnType.Kind.ENUM) {
          statements.add("CREATE TYPE " + column.type().sql() + " AS " + enumOf(column.type()));
        }
      }
    }
    for (TableDef table : schema.tables()) {
      // Vacuuming would change plans and the order of rows between one run and the next.
      statements.add(
          "CREATE UNLOGGED TABLE "
              + definition(table, ColumnType::sql, true)
              + " WITH (autovacuum_enabled = false)");
    }
    statements.addAll(writer.views());
    return List.copyOf(statements);
  }

  List<String> indexedTables() {
    List<String> statements = new ArrayList<>(tables());
    statements.addAll(indexes());
    return statements;
  }

  List<String> indexes() {
    List<String> statements = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      table.uniqueKeys().forEach(key -> statements.add(index(table, true, names(key))));
      for (TableDef.Index index : table.indexes()) {
        if (!index.columns().isEmpty()) {
          statements.add(index(table, index.unique(), names(index.columns())));
        } else if (index.unique() || passesGate(table, index)) {
          writer.indexQuery(table, index);
          statements.add(index(table, index.unique(), index.definition()));
        }
      }
    }
    return statements;
  }

  List<String> constraints() {
    List<String> statements = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      String alter = "ALTER TABLE " + identifier(table.name());
      for (String check : table.checks()) {
        writer.rowsThatBreak(table, check);
        statements.add(alter + " ADD CHECK (" + check + "\n)");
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

  /** An index that is not unique changes no result, so one that cannot be vetted is left out. */
  private boolean passesGate(TableDef table, TableDef.Index index) {
    try {
      writer.indexQuery(table, index);
      return true;
    } catch (InputException e) {
      return false;
    }
  }
}
