package dev.queryarena.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import dev.queryarena.InputException;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.TableDef.ForeignKey;
import dev.queryarena.sql.InsertScript;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaReaderTest {
  static String text(String name) throws IOException {
    return Resources.toString(Resources.getResource(SchemaReaderTest.class, name), UTF_8);
  }

  private static Schema resource(String name) throws IOException {
    return SchemaReader.read(text(name), name);
  }

  private static TableDef only(String ddl) {
    return SchemaReader.read(ddl).tables().get(0);
  }

  @Test
  void aDumpGivesTheSameTablesAsTheScriptThatWasDumped() throws IOException {
    Schema script = resource("clinic.sql");
    Schema dump = resource("clinic-dump.sql");

    assertThat(dump.tables()).hasSize(4);
    for (TableDef table : script.tables()) {
      TableDef dumped = dump.table(table.name()).orElseThrow();
      assertThat(dumped)
          .usingRecursiveComparison()
          .ignoringCollectionOrderInFields("indexes", "checks")
          .isEqualTo(table);
    }
    assertThat(dump.views())
        .extracting(Schema.View::name)
        .containsExactly("visits_2023", "visits_2024", "doctors", "busy_doctors");
  }

  @Test
  void writesPostgresInnerFormsAsPlainSql() throws IOException {
    Schema dump = resource("clinic-dump.sql");

    assertThat(dump.table("Staff").orElseThrow().checks())
        .containsExactly("email LIKE '%@%'", "grade IN ('nurse', 'doctor')");
    assertThat(dump.table("visits").orElseThrow().column("state").orElseThrow().type().labels())
        .containsExactly("booked", "arrived", "seen");
  }

  @Test
  void leavesOutAViewThatCannotRunAndThoseThatReadIt() {
    Schema schema =
        SchemaReader.read(
            """
            CREATE TABLE t (a int);
            CREATE VIEW own AS SELECT mine(a) AS b FROM t;
            CREATE VIEW above AS SELECT b FROM own;
            CREATE VIEW fine (c) AS SELECT a FROM t WITH CHECK OPTION;
            """);

    assertThat(schema.views())
        .containsExactly(new Schema.View("fine", List.of("c"), "SELECT a\nFROM t"));
    assertThat(schema.caveats()).hasSize(2);
  }

  @Test
  void putsParentsFirstAndFindsTheirKeys() {
    Schema schema =
        SchemaReader.read(
            "create table Child (A int, B int, foreign key (a, b) references Parent match full);\r\n"
                + "create table parent (x int, y int, primary key (y, x))");

    assertThat(schema.tables()).extracting(TableDef::name).containsExactly("parent", "child");
    assertThat(schema.tables().get(0).columns()).noneMatch(ColumnDef::nullable);
    assertThat(schema.tables().get(1).foreignKeys())
        .containsExactly(new ForeignKey(List.of("a", "b"), "parent", List.of("y", "x")));
    assertThat(schema.tables().get(1).checks()).hasSize(1);
  }

  @Test
  void cutsACycleOfTablesAtTheKeyThatMayBeNull() {
    Schema schema =
        SchemaReader.read(
            """
            CREATE TABLE teams (id int PRIMARY KEY, captain int REFERENCES players);
            CREATE TABLE players (id int PRIMARY KEY, team int NOT NULL REFERENCES teams);
            """);

    assertThat(schema.tables()).extracting(TableDef::name).containsExactly("teams", "players");
  }

  @Test
  void followsAMigrationScript() {
    TableDef table =
        only(
            """
            DROP TABLE IF EXISTS t CASCADE;
            CREATE TABLE t (id int, old text UNIQUE, n int CHECK (n > 0) DEFAULT NULL);
            ALTER TABLE t ADD COLUMN code varchar(3) NOT NULL DEFAULT 'a', DROP COLUMN old;
            ALTER TABLE t DROP CONSTRAINT t_n_check, ALTER n TYPE bigint, ALTER n SET NOT NULL;
            CREATE UNIQUE INDEX by_id ON t (id);
            ALTER TABLE t ADD PRIMARY KEY USING INDEX by_id;
            INSERT INTO t VALUES (1, 2, ';');
            COPY t (id, n, code) FROM stdin;
            2\t3\to'x
            \\.
            """);

    assertThat(table.columns())
        .extracting(column -> column.name() + " " + column.type().sql() + " " + column.nullable())
        .containsExactly("id integer false", "n bigint false", "code varchar(3) false");
    assertThat(table.primaryKey()).containsExactly("id");
    assertThat(table.uniqueKeys()).isEmpty();
    assertThat(table.checks()).isEmpty();
  }

  @Test
  void insertsLeaveGeneratedColumnsToTheUsersOwnTable() {
    Schema schema =
        SchemaReader.read(
            "CREATE TABLE t (a int GENERATED ALWAYS AS IDENTITY, b int GENERATED ALWAYS AS (a + 1)"
                + " STORED)");
    Snapshot rows = new Snapshot(schema, Map.of("t", List.of(Arrays.asList(4L, 5L))));

    assertThat(InsertScript.text(rows))
        .isEqualTo("INSERT INTO t OVERRIDING SYSTEM VALUE VALUES (4, DEFAULT);");
    assertThat(InsertScript.of(rows)).containsExactly("INSERT INTO t VALUES (4, 5)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '#',
      textBlock =
          """
          CREATE TABLE u (a integr)                        | unknown type integr
          CREATE TABLE u (a int b int)                     | a comma after the column a
          CREATE TABLE u (a int,)                          | expected a column of u
          CREATE TABLE u (a int, a text)                   | two columns named a
          CREATE TABLE u (a int                            | never closed
          CREATE TABLE u (a int) CREATE TABLE v (b int)    | a semicolon after the table u
          CREATE TABLE u (a int REFERENCES nowhere)        | no table nowhere
          CREATE TABLE u (a int REFERENCES t)              | t has no primary key
          CREATE TABLE u (a int REFERENCES t (id))         | not a key of t
          CREATE TABLE u (a int, PRIMARY KEY (b))          | column "b" does not exist
          CREATE TABLE u (a int CHECK (b > 0))             | column "b" does not exist
          CREATE TABLE u (a text DEFAULT 'x)               | quote is never closed
          CREATE TABLE `u` (a int)                         | backticks
          CREATE TABLE t (a int)                           | t is defined twice
          CREAT TABLE u (a int)                            | but found creat
          CREATE INDEX ON t (nope)                         | column "nope" does not exist
          CREATE TABLE u (a int) PARTITION BY LIST ()      | PARTITION BY needs a column
          ALTER TABLE t ATTACH PARTITION t DEFAULT         | t is not partitioned
          """)
  void namesTheLineAndCauseOfAMistake(String statement, String cause) {
    assertThatThrownBy(() -> SchemaReader.read("CREATE TABLE t (id int);\n" + statement, "s.sql"))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("s.sql:2: ")
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW v AS SELECT 1",
        "SELECT 1",
        "DROP TABLE t",
        "ALTER TABLE t OWNER TO someone",
        "ALTER TABLE t ADD CHECK (pg_sleep(9) IS NULL)"
      })
  void theStrictReaderTakesOnlyDefinitionsThatItHonours(String statement) {
    String tables =
        "CREATE TABLE t (a int); ALTER TABLE t ADD UNIQUE (a); CREATE INDEX ON t (a);\n";

    assertThat(SchemaReader.readStrict(tables, "ddl").tables()).hasSize(1);
    assertThatThrownBy(() -> SchemaReader.readStrict(tables + statement, "ddl"))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("ddl:2: ");
  }
}
