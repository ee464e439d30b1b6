package dev.queryarena.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds what the reader makes of a script to what the script leaves in a real PostgreSQL. */
class MigrationsTest {
  private static final String PLATFORM =
      """
      CREATE SCHEMA auth; CREATE SCHEMA storage;
      CREATE TABLE auth.users (id uuid PRIMARY KEY); CREATE TABLE storage.objects (bucket_id text);
      CREATE FUNCTION auth.uid() RETURNS uuid RETURN NULL::uuid""";

  /** A line for each relation's columns, each column without NULLs, each key and each reference. */
  private static final String FACTS =
      """
      WITH relation AS (
        SELECT c.oid, nspname || '.' || relname AS name, relkind IN ('r', 'p') AND NOT relispartition AS stored
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'p', 'v') AND nspname !~ '^(pg_|information_schema|storage)'),
      attribute AS (SELECT * FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped)
      SELECT name || ' has [' || string_agg(attname, ', ' ORDER BY attnum) || ']'
      FROM relation JOIN attribute ON attrelid = oid GROUP BY name
      UNION SELECT name || ' requires ' || attname
      FROM relation r JOIN attribute ON attrelid = r.oid
      WHERE stored AND EXISTS (
        SELECT FROM pg_constraint WHERE conrelid = r.oid AND contype = 'n' AND convalidated AND conkey = ARRAY[attnum])
      UNION SELECT name || ' has the key [' || string_agg(attname, ', ' ORDER BY place) || ']'
      FROM relation JOIN pg_index ON indrelid = oid, unnest(indkey) WITH ORDINALITY k (number, place), attribute
      WHERE stored AND indisunique AND indpred IS NULL AND indexprs IS NULL AND attrelid = oid AND attnum = number
      GROUP BY name, indexrelid
      UNION SELECT child.name || ' refers to ' || parent.name
      FROM pg_constraint JOIN relation child ON child.oid = conrelid JOIN relation parent ON parent.oid = confrelid
      WHERE convalidated AND NOT conperiod
      UNION SELECT typname || ' is [' || string_agg(enumlabel, ', ' ORDER BY enumsortorder) || ']'
      FROM pg_enum JOIN pg_type t ON t.oid = enumtypid GROUP BY typname""";

  @ParameterizedTest
  @ValueSource(strings = {"django", "families", "flyway", "prisma", "rails", "supabase"})
  void aScriptLeavesWhatItLeavesInPostgres(String name) throws IOException, SQLException {
    String script = SchemaReaderTest.text(name + ".sql");
    Schema schema = SchemaReader.read(script, name);
    Engine engine = Shared.postgres(Engines::postgres);
    ConnectionUrl server = engine.url().orElseThrow();
    try (Connection connection = server.connect()) {
      Jdbc.execute(connection, "CREATE DATABASE " + name);
    }

    try (Connection connection =
        server.withDatabase(name).with("preferQueryMode", "simple").connect()) {
      Jdbc.execute(connection, name.equals("supabase") ? PLATFORM + ";" + script : script);
      assertThat(facts(schema)).containsExactlyInAnyOrderElementsOf(Jdbc.texts(connection, FACTS));
    }
    List<Query> queries = new ArrayList<>(List.of(Query.trusted("SELECT 1")));
    schema.restrictions().forEach(restriction -> queries.add(Query.trusted(restriction.query())));
    assertThat(engine.replay(Snapshot.empty(schema), queries))
        .hasOnlyElementsOfType(ResultTable.class);
  }

  private static List<String> facts(Schema schema) {
    List<String> facts = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      String name = schema.origin(table.name()).toString();
      facts.add(name + " has " + table.columns().stream().map(ColumnDef::name).toList());
      table.columns().stream()
          .filter(column -> !column.nullable())
          .forEach(column -> facts.add(name + " requires " + column.name()));
      if (!table.primaryKey().isEmpty()) {
        facts.add(name + " has the key " + table.primaryKey());
      }
      table.uniqueKeys().forEach(key -> facts.add(name + " has the key " + key));
      table
          .foreignKeys()
          .forEach(key -> facts.add(name + " refers to " + schema.origin(key.parent())));
    }
    for (Schema.View view : schema.views()) {
      List<Column> columns =
          Binder.bind("TABLE " + SqlText.identifier(view.name()), schema).root().columns();
      facts.add(schema.origin(view.name()) + " has " + columns.stream().map(Column::name).toList());
    }
    schema
        .types()
        .forEach(
            (name, type) -> {
              if (type.kind() == ColumnType.Kind.ENUM) {
                facts.add(name + " is " + type.labels());
              }
            });
    return facts;
  }
}
