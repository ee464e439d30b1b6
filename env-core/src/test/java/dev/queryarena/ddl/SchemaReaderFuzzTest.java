package dev.queryarena.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.InputException;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.testing.Fuzz;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaReaderFuzzTest {
  private static final String PARTITIONS =
      """
      CREATE TABLE p (a int, b text, UNIQUE NULLS NOT DISTINCT (a, b)) PARTITION BY RANGE (a, b);
      CREATE TABLE q PARTITION OF p FOR VALUES FROM (MINVALUE, 'a') TO (9, 'z') PARTITION BY LIST (b);
      CREATE TABLE r PARTITION OF q (CHECK (a > 0)) FOR VALUES IN ('x', NULL);
      CREATE TABLE s (LIKE p INCLUDING ALL);
      ALTER TABLE p ATTACH PARTITION s DEFAULT;
      """;
  private static final String MIGRATION =
      """
      CREATE TYPE e AS ENUM ('a'); ALTER TYPE e ADD VALUE 'b' BEFORE 'a';
      CREATE DOMAIN d AS numeric(4, 1) NOT NULL CHECK (VALUE = ANY (ARRAY[1, 2]));
      CREATE TABLE t (a int, b e[], c d, g int GENERATED ALWAYS AS (a + 1) STORED);
      CREATE UNIQUE INDEX i ON t (a); CREATE UNIQUE INDEX ON t (abs(c), (a + 1)) WHERE a > 0;
      ALTER TABLE t ADD PRIMARY KEY USING INDEX i, DROP b, ALTER c TYPE bigint;
      CREATE TABLE u (x int REFERENCES t (a), EXCLUDE (x WITH =)) INHERITS (t);
      CREATE VIEW v (y) AS SELECT x FROM u; DROP INDEX i;
      """;

  @Test
  void damagedDdlGivesAConsistentSchemaOrAMessage() throws IOException {
    Fuzz.run(
        List.of(
            PARTITIONS,
            MIGRATION,
            SchemaReaderTest.text("clinic.sql"),
            SchemaReaderTest.text("clinic-dump.sql"),
            SchemaReaderTest.text("flyway.sql"),
            SchemaReaderTest.text("families.sql"),
            SchemaReaderTest.text("rails.sql"),
            SchemaReaderTest.text("supabase.sql")),
        600,
        InputException.class,
        ddl -> assertConsistent(SchemaReader.read(ddl)));
  }

  @Test
  void readsAVeryLongChainOfForeignKeys() {
    String ddl =
        IntStream.range(0, 5000)
            .mapToObj(
                i -> "CREATE TABLE t%d (a int PRIMARY KEY REFERENCES t%d);".formatted(i, i + 1))
            .collect(Collectors.joining("", "", "CREATE TABLE t5000 (a int PRIMARY KEY)"));

    assertThat(SchemaReader.read(ddl).tables().get(0).name()).isEqualTo("t5000");
  }

  private static void assertConsistent(Schema schema) {
    for (TableDef table : schema.tables()) {
      assertThat(table.primaryKey()).allMatch(column -> table.position(column) >= 0);
      for (TableDef.ForeignKey key : table.foreignKeys()) {
        TableDef parent = schema.table(key.parent()).orElseThrow();
        assertThat(key.columns()).allMatch(column -> table.position(column) >= 0);
        assertThat(key.parentColumns())
            .hasSameSizeAs(key.columns())
            .allMatch(column -> parent.position(column) >= 0);
      }
    }
  }
}
