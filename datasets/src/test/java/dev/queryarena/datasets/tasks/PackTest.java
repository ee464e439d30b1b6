package dev.queryarena.datasets.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.testing.Fuzz;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackTest {
  private static final String YAML =
      """
      version: 1
      schema_ddl: |
        CREATE TABLE teams (id int PRIMARY KEY, city text NOT NULL, code char(3));
        CREATE TABLE games (team_id int REFERENCES teams, held date, paid date, goals smallint);
      data:
        teams:
          rows: 5
          fixed: true
          columns:
            city: {values: [Oslo, Lima], sequence: true}
            code: {pattern: "{a|b}{row}", nulls: 0.2}
        games:
          rows: 30
          columns:
            team_id: {coverage: 0.4, skew: 1}
            held: {min: 2024-01-01, max: 2024-01-09, step: 2}
            paid: {after: held, min: 1, max: 3}
            goals: {min: 0, max: 7}
      tasks:
        - task_id: busy
          difficulty: easy
          split: test
          task_description: Games with ${n} goals in ${town.name}.
          hints: Think of ${n}.
          slow_query: SELECT held FROM games WHERE goals + 0 = ${n} AND team_id = ${town.id}
          reference_query: SELECT held FROM games WHERE goals = ${n} AND team_id = ${town.id}
          traps: [SELECT held FROM games]
          parameters:
            n: {from: 1, to: 5, step: 2}
            town: [{id: 1, name: Oslo}, {id: 2, name: Lima}]
      """;
  private static final String JSON =
      """
      [{"task_id": "one", "schema_ddl": "CREATE TABLE t (a int)", "slow_query": "SELECT a FROM t",
        "already_good": true, "data": {"t": {"rows": 3, "columns": {"a": {"values": [4]}}}}}]
      """;

  @TempDir Path folder;

  private Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Object> column(RewriteTask task, String table, int position) {
    Snapshot data = task.workload().get();
    return data.rows(data.schema().table(table).orElseThrow()).stream()
        .map(row -> row.get(position))
        .toList();
  }

  @Test
  void aSeedFillsInEveryText() {
    TaskLibrary library = TaskLibrary.load(write("pack.yaml", YAML));
    RewriteTask task = library.task("busy", 0);

    assertThat(task.taskDescription()).isEqualTo("Games with 1 goals in Oslo.");
    assertThat(task.hints()).containsExactly("Think of 1.");
    assertThat(task.referenceQuery()).endsWith("goals = 1 AND team_id = 1");
    assertThat(task.difficulty()).isEqualTo(Difficulty.EASY);
    assertThat(library.splitOf("busy")).isEqualTo(Split.TEST);
    assertThat(LongStream.range(4, 10).mapToObj(seed -> library.task("busy", seed).slowQuery()))
        .doesNotHaveDuplicates();
    assertThat(library.task("busy", 6).slowQuery()).isEqualTo(task.slowQuery());
  }

  @Test
  void rowsFollowTheirDescription() {
    RewriteTask task = TaskLibrary.load(write("pack.yaml", YAML)).task("busy", 0);

    assertThat(column(task, "teams", 1)).containsExactly("Oslo", "Lima", "Oslo", "Lima", "Oslo");
    assertThat(column(task, "games", 0)).hasSize(30).containsOnly(1L, 2L);
    assertThat(column(task, "games", 1).stream().map(day -> ((LocalDate) day).getDayOfMonth()))
        .containsOnly(1, 3, 5, 7, 9);
    assertThat(task.sampleData()).contains("INSERT INTO teams", "INSERT INTO games");
  }

  @Test
  void aListOfTasksMayEachBringASchema() {
    RewriteTask task = TaskLibrary.load(write("pack.json", JSON)).task("one", 0);

    assertThat(task.referenceQuery()).isEqualTo(task.slowQuery());
    assertThat(column(task, "t", 0)).containsExactly(4L, 4L, 4L);
  }

  @Test
  void aPackNamesFilesBesideIt() {
    write("ddl.sql", "CREATE TABLE t (a int)");
    write("rows.csv", "a\n7\n");
    Path pack =
        write(
            "pack.yml",
            "{task_id: x, schema_file: ddl.sql, data: {T: {csv: rows.csv}}, slow_query: SELECT a"
                + " FROM t}");

    assertThat(column(TaskLibrary.load(pack).task("x", 0), "t", 0)).containsExactly(7L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          version: 1         | version: 2           | 1  | needs a newer QueryArena
          goals smallint     | goals smalint        | 2  | schema_ddl:2: unknown type smalint
          rows: 5            | rows: many           | 7  | rows must be a number
          fixed: true        | fixed: maybe         | 8  | true or false
          city: {values      | town: {values        | 10 | teams has no column town
          sequence: true     | nulls: 0.5           | 10 | city is NOT NULL
          sequence: true     | min: a               | 10 | a range makes numbers
          coverage: 0.4      | values: [1]          | 15 | unknown field values
          max: 2024-01-09    | max: 09/01/2024      | 16 | the day or the month first
          after: held        | after: goals         | 17 | an earlier column of the same type
          min: 0, max: 7     | min: 9, max: 7       | 18 | above its max
          max: 7             | max: 70000           | 18 | not a value of the type smallint
          difficulty: easy   | dificulty: easy      | 21 | unknown field dificulty
          difficulty: easy   | difficulty: trivial  | 21 | one of easy, medium, hard
          split: test        | difficulty: hard     | 22 | difficulty is given twice
          split: test        | split: a: b          | 22 | mapping values are not allowed
          games WHERE goals + | game WHERE goals +  | 20 | slow_query: line 1, column 18: there is no table game
          goals = ${n}       | goals = ${m}         | 20 | reference_query: no parameter gives ${m}
          [SELECT held FROM  | [DELETE FROM         | 20 | a trap: line 1, column 1: only a SELECT
          to: 5, step: 2     | to: 5, step: 0       | 29 | a positive step
          id: 2, name        | id: 2, title         | 30 | the same fields
          """)
  void namesTheLineAndCauseOfAMistake(String good, String bad, int line, String cause) {
    Path pack = write("pack.yaml", YAML.replace(good, bad));

    assertThatThrownBy(() -> TaskLibrary.load(pack))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith(pack + ":" + line + ": ")
        .hasMessageContaining(cause);
  }

  @Test
  void refusesATaskIdThatIsUsedTwice() {
    Path pack = write("pack.yaml", YAML + "  - {task_id: busy, slow_query: SELECT 1}");

    assertThatThrownBy(() -> TaskLibrary.load(pack))
        .hasMessage("%s:31: the task id busy is already used at %s:20", pack, pack);
  }

  @Test
  void aFolderHoldsASchemaQueriesReferencesAndRows() {
    write("Schema.SQL", "\uFEFFCREATE TABLE order_items (a int);\r\n");
    write("slow.sql", "-- every value\r\nSELECT a + 0 FROM order_items;\r\n");
    write("slow.reference.sql", "SELECT a FROM order_items");
    write("other.sql", "SELECT 1 FROM order_items");
    write("Order Items.csv", "a\n1\n2\n");
    write("._slow.sql", "\0");
    write("README.md", "notes");

    TaskLibrary library = TaskLibrary.load(folder);

    assertThat(library.taskIds()).containsExactly("other", "slow");
    assertThat(library.task("slow", 0).referenceQuery()).isEqualTo("SELECT a FROM order_items");
    assertThat(column(library.task("other", 0), "order_items", 0)).containsExactly(1L, 2L);
  }

  @Test
  void aFolderReportsEveryQueryWithAMistake() {
    write("schema.sql", "CREATE TABLE t (a int)");
    Path first = write("first.sql", "SELECT a FROM nowhere");
    Path second = write("second.sql", "SELECT a FROM t WHERE a = $1");

    assertThatThrownBy(() -> TaskLibrary.load(folder))
        .hasMessageContainingAll(
            first + ": slow_query: line 1, column 15: there is no table nowhere",
            second + ": slow_query: the parameter $1 has no value");
  }

  @ParameterizedTest
  @CsvSource({
    "ddl.sql, q.sql, t.csv, there is no schema.sql",
    "schema.sql, q.txt, t.csv, there is no query",
    "schema.sql, q.sql, u.csv, named after its table",
    "schema.sql, q.sql, p.reference.sql, there is no p.sql"
  })
  void aFolderSaysWhatItLacks(String schema, String query, String other, String cause) {
    write(schema, "CREATE TABLE t (a int)");
    write(query, "SELECT a FROM t");
    write(other, "a\n1");

    assertThatThrownBy(() -> TaskLibrary.load(folder)).hasMessageContaining(cause);
  }

  @Test
  void aSubmissionsOwnTaskIsTheSameEveryTime() {
    String ddl = "CREATE TABLE t (a int)";
    RewriteTask task = AdHocTasks.of("own", ddl, "SELECT a FROM t WHERE a = 4711");

    assertThat(AdHocTasks.of("own", ddl, task.slowQuery())).isEqualTo(task);
    assertThat(column(task, "t", 0)).contains(4711L);
    assertThatThrownBy(() -> AdHocTasks.of("own", ddl, "SELECT a FROM u"))
        .hasMessageStartingWith("task own: slow_query: line 1, column 15: there is no table u");
  }

  @Test
  void aDamagedYamlPackGivesTasksOrAMessage() {
    Fuzz.run(List.of(YAML), 500, InputException.class, text -> play(write("pack.yaml", text)));
  }

  @Test
  void aDamagedJsonPackGivesTasksOrAMessage() {
    Fuzz.run(List.of(JSON), 300, InputException.class, text -> play(write("pack.json", text)));
  }

  private static void play(Path pack) {
    TaskLibrary library = TaskLibrary.load(pack);
    for (String id : library.taskIds()) {
      assertThat(library.task(id, 1).workload().get().schema().tables()).isNotEmpty();
    }
  }
}
