package dev.queryarena.engine.h2;

import static dev.queryarena.engine.support.DdlWriter.definition;
import static dev.queryarena.engine.support.DdlWriter.enumOf;
import static dev.queryarena.engine.support.DdlWriter.index;
import static dev.queryarena.engine.support.DdlWriter.names;
import static dev.queryarena.sql.syntax.SqlText.identifier;

import dev.queryarena.engine.support.DdlWriter;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The statements that create a schema in H2. */
final class H2Ddl {
  private final Schema schema;
  private final DdlWriter writer;

  H2Ddl(Schema schema) {
    this.schema = schema;
    this.writer = new DdlWriter(schema);
  }

  /** Ordinary tables, indexed as H2 indexes them: on foreign keys too. */
  List<String> tables() {
    return tables("", true);
  }

  /** The same tables and indexes over rows that can be swapped in an instant. */
  List<String> swapTables() {
    return tables(" ENGINE \"" + SwapTable.Factory.class.getName() + "\"", false);
  }

  private List<String> tables(String options, boolean inlineKey) {
    List<String> statements = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      statements.add(
          "CREATE TABLE "
              + definition(table, column -> typeName(column.type()), inlineKey)
              + options);
      Set<List<String>> indexed = new LinkedHashSet<>(Set.of(List.of()));
      if (indexed.add(table.primaryKey()) && !inlineKey) {
        statements.add(index(table, true, names(table.primaryKey())));
      }
      table.uniqueKeys().stream()
          .filter(indexed::add)
          .forEach(key -> statements.add(index(table, true, names(key))));
      List<List<String>> others = new ArrayList<>();
      table.indexes().forEach(index -> others.add(index.columns()));
      table.foreignKeys().forEach(key -> others.add(key.columns()));
      others.stream()
          .filter(indexed::add)
          .forEach(columns -> statements.add(index(table, false, names(columns))));
    }
    return statements;
  }

  /**
   * Queries that return a row if a constraint beyond NOT NULL and the keys is broken. H2 checks
   * foreign keys row by row, which would reject cycles, and has no unique index on an expression.
   */
  List<String> violationQueries() {
    List<String> queries = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      table
          .checks()
          .forEach(
              check ->
                  queries.add(
                      "SELECT 1 FROM %s WHERE NOT (%s)"
                          .formatted(identifier(table.name()), writer.expression(table, check))));
      table.foreignKeys().forEach(key -> queries.add(orphans(table, key)));
      for (TableDef.Index index : table.indexes()) {
        if (index.unique()) {
          TableDef.Index printed = writer.index(table, index);
          queries.add(twins(table, printed.keys(), printed.predicate()));
        }
      }
      // H2's own indexes compare these as plain text.
      Stream.concat(Stream.of(table.primaryKey()), table.uniqueKeys().stream())
          .filter(
              key ->
                  key.stream()
                      .anyMatch(
                          name ->
                              table.column(name).orElseThrow().type().type().equals(Type.CITEXT)))
          .forEach(
              key -> queries.add(twins(table, key.stream().map(SqlText::identifier).toList(), "")));
    }
    return queries.stream().map(query -> H2Query.of(Query.trusted(query), schema).sql()).toList();
  }

  private static String twins(TableDef table, List<String> keys, String predicate) {
    return "SELECT 1 FROM %s WHERE (%s) AND (%s) IS NOT NULL GROUP BY (%s) HAVING COUNT(*) > 1"
        .formatted(
            identifier(table.name()),
            predicate.isEmpty() ? "TRUE" : predicate,
            String.join(") IS NOT NULL AND (", keys),
            String.join("), (", keys));
  }

  private static String orphans(TableDef table, TableDef.ForeignKey key) {
    List<String> present = new ArrayList<>();
    List<String> matches = new ArrayList<>();
    for (int i = 0; i < key.columns().size(); i++) {
      String column = "child." + identifier(key.columns().get(i));
      present.add(column + " IS NOT NULL");
      matches.add(column + " = parent." + identifier(key.parentColumns().get(i)));
    }
    return "SELECT 1 FROM %s child WHERE %s AND NOT EXISTS (SELECT 1 FROM %s parent WHERE %s)"
        .formatted(
            identifier(table.name()),
            String.join(" AND ", present),
            identifier(key.parent()),
            String.join(" AND ", matches));
  }

  private static String typeName(ColumnType type) {
    String size = type.precision() == 0 ? "" : "(" + type.precision() + ")";
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT, REAL, BOOLEAN, DATE, UUID -> type.kind().name();
      case DECIMAL ->
          size.isEmpty() ? "NUMERIC" : "NUMERIC(" + type.precision() + ", " + type.scale() + ")";
      case DOUBLE -> "DOUBLE PRECISION";
      case CHAR -> size.isEmpty() ? "VARCHAR" : "CHAR" + size;
      case TEXT -> "VARCHAR" + size;
      case ENUM -> enumOf(type);
      case TIME, TIMESTAMP -> type.kind().name() + "(" + type.precision() + ")";
      case TIMESTAMPTZ -> "TIMESTAMP(" + type.precision() + ") WITH TIME ZONE";
      case OTHER -> "VARCHAR";
    };
  }

  List<String> views() {
    return writer.views();
  }
}
