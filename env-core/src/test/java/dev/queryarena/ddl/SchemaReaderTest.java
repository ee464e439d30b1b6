package dev.queryarena.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.io.Resources;
import dev.queryarena.InputException;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Restriction;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.TableDef.ForeignKey;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.print.SqlPrinter;
import java.io.IOException;
import java.util.List;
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

  private static String printed(String query, Schema schema) {
    return SqlPrinter.print(Binder.bind(query, schema).root()).replace('\n', ' ');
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
  void aDumpOf18GivesTheSameKeysAndRestrictions() throws IOException {
    Schema script = resource("families.sql");
    Schema dump = resource("families-dump.sql");

    // A dump changes the order of inherited columns, and that of partitions.
    assertThat(dump)
        .usingRecursiveComparison()
        .ignoringCollectionOrder()
        .ignoringFields("tables.checks")
        .isEqualTo(script);
    assertThat(dump.table("trucks").orElseThrow().checks())
        .containsExactlyInAnyOrder("wheels > 0", "wheels < 20");
    assertThat(dump.heirs().get("vehicles")).containsExactly("trucks", "tankers");
    assertThat(dump.restrictions()).hasSize(3).allMatch(Restriction::certain);
    assertThat(dump.caveats()).isEmpty();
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
  void qualifiedNamesTellTablesApart() {
    Schema schema =
        SchemaReader.read(
            """
            CREATE TABLE old.users (a int); CREATE TABLE users (id uuid PRIMARY KEY);
            CREATE TABLE old.logs (b int); CREATE TABLE new.logs (c int); CREATE TABLE old.rest (d int);
            CREATE TABLE wallets (holder uuid REFERENCES auth.users);
            """);

    assertThat(printed("SELECT * FROM users, old.users o, new.logs, rest", schema))
        .isEqualTo(
            "SELECT users.id, o.a, logs.c, rest.d FROM users, \"old.users\" o, \"new.logs\" logs, rest");
    assertThatThrownBy(() -> printed("TABLE logs", schema)).hasMessageContaining("no table logs");
    assertThat(schema.table("wallets").orElseThrow().foreignKeys())
        .containsExactly(new ForeignKey(List.of("holder"), "auth.users", List.of("id")));
  }

  @Test
  void theSearchPathAtTheEndDecidesWhatABareNameMeans() {
    Schema schema =
        SchemaReader.read(
            "CREATE TABLE t (a int); SET search_path = app, public; CREATE TABLE t (b int)");

    assertThat(printed("SELECT b FROM t", schema)).isEqualTo("SELECT b FROM t");
    assertThat(printed("SELECT a FROM public.t", schema)).isEqualTo("SELECT a FROM \"public.t\" t");
  }

  @Test
  void noObjectHasTheNameOfOneOfPostgresOwnOnAnEngine() {
    Schema schema =
        SchemaReader.read(
            """
            CREATE FUNCTION pg_read_file(text) RETURNS text LANGUAGE sql AS 'SELECT upper($1)';
            CREATE FUNCTION version(text) RETURNS text LANGUAGE sql AS 'SELECT lower($1)';
            CREATE TABLE pg_roles (a text CHECK (version(a) = a));
            """);

    assertThat(Binder.bind("SELECT public.pg_read_file(a) FROM pg_roles", schema).engineText())
        .isEqualToIgnoringWhitespace(
            "SELECT upper(a) AS pg_read_file FROM \"public.pg_roles\" pg_roles");
    assertThat(schema.tables().get(0).checks()).containsExactly("lower(a) = a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '#',
      textBlock =
          """
          (int) RETURNS int LANGUAGE sql AS 'SELECT $1 * 6'                    | a * 6
          (n int) RETURNS bigint STRICT RETURN f.n + 1                         | CAST(a + 1 AS bigint)
          (n int) RETURNS int STRICT BEGIN ATOMIC SELECT coalesce(n, 0); END   | CASE WHEN a IS NOT NULL THEN COALESCE(a, 0) END
          (n int, m int = 2) RETURNS int RETURN n * m                          | a * 2
          (n int) RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN -n; END'       | -a
          (n int) RETURNS int LANGUAGE sql AS 'SELECT max(a) FROM t'           |
          (n int) RETURNS int LANGUAGE sql AS 'SELECT f(n - 1)'                |
          (n int) RETURNS int LANGUAGE sql AS 'SELECT n; DROP TABLE t'         |
          (n int) RETURNS float8 LANGUAGE sql IMMUTABLE AS 'SELECT random()'   |
          (n int) RETURNS date LANGUAGE sql IMMUTABLE RETURN current_date + n  |
          (n int) RETURNS int LANGUAGE c AS 'library', 'f'                     |
          """)
  void aFunctionCanBeCalledIfItsBodyBinds(String function, String writtenOut) {
    Schema schema = SchemaReader.read("CREATE TABLE t (a int); CREATE FUNCTION f" + function);

    if (writtenOut == null) {
      assertThatThrownBy(() -> printed("SELECT f(a) FROM t", schema))
          .hasMessageContaining("f() is not among");
    } else {
      assertThat(printed("SELECT f(a) FROM t", schema))
          .isEqualTo("SELECT " + writtenOut + " AS f FROM t");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CHECK (a > 0) NOT VALID",
        "CHECK (a > 0) NOT ENFORCED",
        "NOT NULL a NOT VALID",
        "FOREIGN KEY (a) REFERENCES t NOT VALID",
        "FOREIGN KEY (a) REFERENCES t NOT ENFORCED"
      })
  void aConstraintThatOldRowsMayBreakIsNotBelieved(String constraint) {
    String table = "CREATE TABLE t (id int PRIMARY KEY, a int);";

    assertThat(only(table + "ALTER TABLE t ADD " + constraint)).isEqualTo(only(table));
  }

  @Test
  void aStatementThatMayNotRunIsNeitherBelievedNorRuledOut() {
    Schema schema =
        SchemaReader.read(
            """
            CREATE TABLE t (a int); CREATE TABLE u (b int);
            DO $$ BEGIN
              IF (SELECT count(*) FROM t) = 0 THEN ALTER TABLE t ADD CHECK (a > 0); END IF;
              EXECUTE format('GRANT SELECT ON u TO %I', current_user);
            END $$;
            """);

    assertThat(schema.tables()).allMatch(table -> table.checks().isEmpty());
    assertThat(schema.restrictions())
        .extracting(Restriction::table, Restriction::certain)
        .containsExactly(tuple("t", false));
    assertThat(schema.caveats())
        .containsExactly("schema:3: it is not known whether this statement on t runs");
  }

  @Test
  void oddBlanksCountAsBlanksOutsideQuotes() {
    assertThat(
            only("\uFEFF\\restrict x\rCREATE\u00a0TABLE t (a text CHECK (a <>\u00a0'\u00a0')); -- c\r\\echo 'x")
                .checks())
        .containsExactly("a <> '\u00a0'");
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
        "CREATE VIEW v%d AS SELECT 1;",
        "CREATE TYPE e%d AS ENUM ('a');",
        "DO $$ BEGIN CREATE TABLE t%d (a int); END $$;"
      })
  void aStrangersTextIsReadAlikeUpToItsLimit(String statement) {
    StringBuilder ddl = new StringBuilder("SET client_encoding = 'UTF8'; CREATE TABLE t (a int);");
    for (int i = 1; i < 500; i++) {
      ddl.append('\n').append(statement.formatted(i));
    }

    assertThat(SchemaReader.readLimited(ddl.toString(), "ddl"))
        .isEqualTo(SchemaReader.read(ddl.toString(), "ddl"));
    assertThatThrownBy(() -> SchemaReader.readLimited(ddl + "\n" + statement.formatted(0), "ddl"))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("ddl:501: more than 500");
  }
}
