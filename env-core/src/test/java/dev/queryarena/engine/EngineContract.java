package dev.queryarena.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.QueryFailure.Kind;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every engine must do. Queries here skip the gate, to reach the engine's own defences. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class EngineContract {
  public static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE teams (id INT PRIMARY KEY, name TEXT UNIQUE, parent INT REFERENCES teams);
          CREATE TABLE players (
            id INT PRIMARY KEY, team INT REFERENCES teams, goals INT CHECK (goals >= 0));
          CREATE UNIQUE INDEX ON teams (lower(name));
          CREATE VIEW scorers AS SELECT id FROM players WHERE goals > 0;
          """);

  protected Engine engine;

  protected abstract Engine start();

  @BeforeAll
  void startEngine() {
    engine = start();
  }

  @AfterAll
  protected void closeEngine() throws IOException {
    engine.close();
  }

  public static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  /** So many teams of ten players, who scored 0 to 9 goals. */
  public static Snapshot league(int teams) {
    return new Snapshot(
        SCHEMA,
        Map.of(
            "teams",
            LongStream.range(0, teams).mapToObj(id -> row(id, "team " + id, null)).toList(),
            "players",
            LongStream.range(0, teams * 10L).mapToObj(id -> row(id, id / 10, id % 10)).toList()));
  }

  protected Outcome run(Snapshot snapshot, String sql) {
    return engine.run(List.of(snapshot), List.of(Query.trusted(sql))).get(0).get(0);
  }

  public static List<List<Object>> rows(Outcome outcome) {
    assertThat(outcome).isInstanceOf(ResultTable.class);
    return ((ResultTable) outcome).rows();
  }

  public static Kind failure(Outcome outcome) {
    assertThat(outcome).isInstanceOf(QueryFailure.class);
    return ((QueryFailure) outcome).kind();
  }

  /** Rows in no order, in a table whose first column has no index. */
  private static Snapshot unsorted() {
    return new Snapshot(
        SchemaReader.read("CREATE TABLE t (a INT, b INT, c INT); CREATE INDEX ON t (b, c)"),
        Map.of(
            "t",
            LongStream.range(0, 60)
                .mapToObj(i -> row(i % 5, i % 7 == 0 ? null : i % 4, i % 3))
                .toList()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a FROM t ORDER BY a",
        "SELECT a FROM t ORDER BY a DESC LIMIT 7",
        "SELECT * FROM t ORDER BY a, b, c",
        "SELECT b, c FROM t ORDER BY b DESC, c DESC",
        "SELECT b, a FROM t ORDER BY b, a OFFSET 3",
        "SELECT DISTINCT a FROM t ORDER BY a",
        "SELECT a, count(*) FROM t GROUP BY a ORDER BY 2, 1",
        "SELECT min(a), max(a), min(b), max(b) FROM t"
      })
  void everyWayToRunSortsAlike(String sql) {
    Snapshot data = unsorted();
    Query query = Query.parse(sql);

    List<List<Object>> ordinary = rows(engine.replay(data, List.of(query)).get(0));

    assertThat(rows(run(data, sql))).isEqualTo(ordinary);
    assertThat(rows(engine.measure(data, query, 100_000).outcome())).isEqualTo(ordinary);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a IN (1, 2, 3)",
        "a IN (SELECT b FROM t)",
        "a = 1 OR a = 2",
        "(a, b) IN ((1, 1), (2, 2), (0, 3))",
        "b IN (1, 2, NULL) AND c > 0",
        "b = 1 AND c IN (0, 1)",
        "b BETWEEN 1 AND 2",
        "b IS NULL",
        "a > 1 AND a < 3"
      })
  void everyWayToRunFindsTheSameRows(String filter) {
    Snapshot data = unsorted();
    Query query = Query.parse("SELECT * FROM t WHERE " + filter);

    List<List<Object>> ordinary = rows(engine.replay(data, List.of(query)).get(0));

    assertThat(ordinary).isNotEmpty();
    assertThat(rows(run(data, query.text()))).containsExactlyInAnyOrderElementsOf(ordinary);
    assertThat(rows(engine.measure(data, query, 100_000).outcome()))
        .containsExactlyInAnyOrderElementsOf(ordinary);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM players ORDER BY goals LIMIT 3",
        "SELECT id FROM players ORDER BY goals DESC OFFSET 12",
        "SELECT sum(id) FROM (SELECT id FROM players ORDER BY goals LIMIT 15) AS few",
        "SELECT team, any_value(id) FROM players GROUP BY team",
        "SELECT any_value(DISTINCT id) FROM players"
      })
  void whatSqlLeavesOpenIsChosenAlikeEveryTime(String sql) {
    Snapshot league = league(10);
    Query query = Query.trusted(sql);
    List<List<Object>> first = rows(run(league, sql));
    List<List<Object>> firstReplayed = rows(engine.replay(league, List.of(query)).get(0));
    for (int i = 0; i < 3; i++) {
      assertThat(rows(run(league, sql))).isEqualTo(first);
      assertThat(rows(engine.replay(league, List.of(query)).get(0))).isEqualTo(firstReplayed);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT (id + 32767)::smallint + 1::smallint FROM teams | 22003",
        "SELECT (id + 40000)::smallint FROM teams | 22003",
        "SELECT (id + 100)::numeric(3,1) FROM teams | 22003",
        "SELECT 1.0 / id FROM teams | 22012",
        "SELECT name::int FROM teams | 22P02",
        "SELECT (SELECT id FROM players) | 21000",
      })
  void anErrorHasPostgresqlsCode(String sql, String code) {
    assertThat(run(league(1), sql))
        .isInstanceOfSatisfying(
            QueryFailure.class,
            failure ->
                assertThat(List.of(failure.kind(), failure.sqlState()))
                    .containsExactly(Kind.RUNTIME_ERROR, code));
  }

  @Test
  void theOrderOfAScanOwesNothingToEarlierSnapshots() {
    Schema schema = SchemaReader.read("CREATE TABLE \"Odd 'name\" (n INT, s TEXT)");
    Random random = new Random(1);
    List<Snapshot> snapshots = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      List<List<Object>> rows =
          LongStream.range(0, 6).mapToObj(n -> row(n, "x".repeat(random.nextInt(1200)))).toList();
      snapshots.add(new Snapshot(schema, Map.of("Odd 'name", rows)));
    }
    Query scan = Query.trusted("SELECT n FROM \"Odd 'name\"");
    assertThat(engine.run(snapshots, List.of(scan)).stream().map(each -> rows(each.get(0))))
        .containsOnly(LongStream.range(0, 6).mapToObj(n -> row(n)).toList());
  }

  protected void assertStillWorks() {
    assertThat(rows(run(league(2), "SELECT count(*) FROM players"))).containsExactly(row(20L));
  }

  @Test
  void valuesOfEveryKindComeBackUnchanged() {
    Schema schema =
        SchemaReader.read(
            """
            CREATE TYPE mood AS ENUM ('sad', 'glad');
            CREATE TABLE "Order" (a SMALLINT, b BIGINT, c NUMERIC(21,2), d REAL, e DOUBLE PRECISION,
              f CHAR(4), g VARCHAR(20), h mood, i BOOLEAN, j DATE, k TIME, l TIMESTAMP,
              m TIMESTAMPTZ, n UUID, value TEXT, year NUMERIC)""");
    LocalDateTime leap = LocalDateTime.parse("2024-02-29T23:59:59.999999");
    List<Object> values =
        row(
            -7L,
            Long.MIN_VALUE,
            new BigDecimal("1234567890123456789.01"),
            0.1,
            1e300,
            "ab",
            "it's \\ \"é\" {fn ?} ",
            "glad",
            true,
            LocalDate.of(1999, 12, 31),
            LocalTime.NOON,
            leap,
            leap,
            "00000000-0000-0000-0000-00000000002a",
            "",
            new BigDecimal("0.125"));
    List<Object> nulls = Arrays.asList(new Object[values.size()]);
    Snapshot snapshot = new Snapshot(schema, Map.of("Order", List.of(values, nulls)));
    Query query = Query.parse("SELECT * FROM \"Order\" ORDER BY year");

    assertThat(rows(run(snapshot, query.text()))).containsExactly(values, nulls);
    assertThat(rows(engine.replay(snapshot, List.of(query)).get(0))).containsExactly(values, nulls);
    assertThat(rows(engine.measure(snapshot, query, 1000).outcome()))
        .containsExactly(values, nulls);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM players",
        "SELECT min(goals), max(team), (SELECT max(id) FROM teams) FROM players",
        "SELECT max(parent), min(name) FROM teams",
        "SELECT id FROM players WHERE team IN (SELECT max(id) FROM teams) ORDER BY id DESC",
        "SELECT id FROM players WHERE id BETWEEN 8 AND 21 ORDER BY id DESC LIMIT 5",
        "SELECT count(*) FROM scorers s JOIN players p ON p.id = s.id WHERE p.team > 0",
        "WITH n AS (SELECT team, sum(goals) g FROM players GROUP BY 1)"
            + " SELECT t.id, g FROM teams t LEFT JOIN n ON n.team = t.id ORDER BY 1",
        "WITH RECURSIVE r(n) AS (SELECT max(id) FROM teams UNION ALL SELECT n - 1 FROM r"
            + " WHERE n > 0) SELECT n, (SELECT count(*) FROM r) FROM r ORDER BY n",
        "SELECT public.teams.id FROM public.teams WHERE EXISTS (SELECT 1 FROM players) ORDER BY 1",
      })
  void aBatchGivesWhatOrdinaryTablesGive(String sql) {
    List<Snapshot> snapshots = List.of(league(3), league(0), league(1), league(4), league(2));
    List<Query> query = List.of(Query.parse(sql));
    List<List<Outcome>> batch = engine.run(snapshots, query);
    for (int i = 0; i < snapshots.size(); i++) {
      assertThat(rows(batch.get(i).get(0)))
          .isEqualTo(rows(engine.replay(snapshots.get(i), query).get(0)));
    }
  }

  @Test
  void oneFailureLeavesTheOtherQueriesAndSnapshotsAlone() {
    List<List<Outcome>> outcomes =
        engine.run(
            List.of(league(1), league(3)),
            List.of(
                Query.parse("SELECT 6 / (count(*) - 1) FROM teams -- no line break follows"),
                Query.parse("SELECT nickname FROM teams"),
                Query.parse("SELECT count(*) FROM teams")));
    assertThat(failure(outcomes.get(0).get(0))).isEqualTo(Kind.RUNTIME_ERROR);
    assertThat(rows(outcomes.get(1).get(0))).containsExactly(row(3L));
    assertThat(failure(outcomes.get(1).get(1))).isEqualTo(Kind.INVALID);
    assertThat(rows(outcomes.get(0).get(2))).containsExactly(row(1L));
  }

  @Test
  void queriesOnOneSnapshotShareTheClock() {
    List<Outcome> outcomes =
        engine
            .run(
                List.of(league(1)),
                List.of(Query.parse("SELECT now()"), Query.parse("SELECT current_timestamp")))
            .get(0);
    assertThat(rows(outcomes.get(0))).isEqualTo(rows(outcomes.get(1)));
  }

  @Test
  void replayEnforcesEveryConstraint() {
    List<Query> query = List.of(Query.parse("SELECT count(*) FROM teams"));
    List<Map<String, List<List<Object>>>> broken =
        List.of(
            Map.of("players", List.of(row(1L, 9L, 0L))),
            Map.of("players", List.of(row(1L, null, -1L))),
            Map.of("players", List.of(row(1L, null, 0L), row(1L, null, 1L))),
            Map.of("players", List.of(row(1L << 40, null, 0L))),
            Map.of("teams", List.of(row(null, "a", null))),
            Map.of("teams", List.of(row(1L, "a", null), row(2L, "A", null))));
    for (var rows : broken) {
      assertThat(failure(engine.replay(new Snapshot(SCHEMA, rows), query).get(0)))
          .as("%s", rows)
          .isEqualTo(Kind.BAD_DATA);
    }
    Snapshot cycle =
        new Snapshot(SCHEMA, Map.of("teams", List.of(row(1L, null, 2L), row(2L, null, 1L))));
    assertThat(rows(engine.replay(cycle, query).get(0))).containsExactly(row(2L));
  }

  @Test
  void workCountsEveryRunOfACorrelatedSubqueryAndRepeats() {
    Snapshot workload = league(20);
    Query correlated =
        Query.parse(
            "SELECT (SELECT count(*) FROM players q WHERE q.goals > p.goals) FROM players p");
    long work = engine.measure(workload, correlated, 1_000_000).work();

    assertThat(work).isBetween(200L * 200, 2L * 200 * 200);
    assertThat(engine.measure(league(20), correlated, 1_000_000).work()).isEqualTo(work);
    assertThat(engine.measure(workload, correlated, 1_000_000).work()).isEqualTo(work);
    assertThat(failure(engine.measure(workload, correlated, work - 1).outcome()))
        .isEqualTo(Kind.TIMEOUT);
    assertThat(
            engine
                .measure(league(200), Query.parse("SELECT * FROM players WHERE id = 7"), 1000)
                .work())
        .isBetween(1L, 10L);
  }

  @Test
  void analyzeGivesThePlanWithTheMeasuredWorkAndRepeats() {
    Query query =
        Query.parse("SELECT DISTINCT a.id FROM players a, players b WHERE a.id < b.id ORDER BY 1");
    Snapshot workload = league(20);

    Measurement plan = engine.analyze(workload, query, 100_000);

    assertThat(rows(plan.outcome()).toString()).contains("players");
    assertThat(plan.work()).isEqualTo(engine.measure(workload, query, 100_000).work());
    assertThat(engine.analyze(league(20), query, 100_000)).isEqualTo(plan);
    assertThat(failure(engine.analyze(workload, query, 10).outcome())).isEqualTo(Kind.TIMEOUT);
  }

  @Test
  void explainNamesTheTables() {
    assertThat(rows(engine.explain(league(2), Query.parse("SELECT * FROM players"))).toString())
        .contains("players");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM players",
        "SELECT 1; DELETE FROM players",
        "SELECT 1; DROP TABLE players",
        "SELECT 1; SET TIME ZONE 'Asia/Tokyo'",
        "CREATE TEMPORARY TABLE players (id INT)",
        "WITH gone AS (DELETE FROM players RETURNING *) SELECT * FROM gone",
        "SELECT * FROM OLD TABLE (DELETE FROM players)",
        "SELECT * INTO loot FROM players",
        "SELECT pg_read_file('PG_VERSION')",
        "SELECT FILE_READ('pom.xml')",
      })
  void privilegesStopWhatTheGateWouldHave(String sql) {
    Snapshot snapshot = league(2);
    assertThat(run(snapshot, sql)).isInstanceOf(QueryFailure.class);
    assertThat(rows(run(snapshot, "SELECT count(*) FROM players"))).containsExactly(row(20L));
  }

  @Test
  void aSchemaCannotSmuggleInAFunction() {
    String check = "length(pg_read_file('x')) > n";
    Schema read = SchemaReader.read("CREATE TABLE t (n INT CHECK (" + check + "))");
    assertThat(read.caveats()).singleElement().asString().contains("pg_read_file");

    // The reader has left the check out, but a program may build a schema by itself.
    List<ColumnDef> columns = read.tables().get(0).columns();
    TableDef table =
        new TableDef("t", columns, List.of(), List.of(), List.of(), List.of(check), List.of());
    Schema schema = new Schema(List.of(table), List.of());
    assertThatThrownBy(
            () -> engine.replay(Snapshot.empty(schema), List.of(Query.parse("SELECT 1"))))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("pg_read_file");
    assertStillWorks();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT n FROM r",
        "SELECT a.id FROM players a, players b, players c, players d",
        "SELECT repeat(repeat('x', 20000), 100000)",
        "SELECT repeat('x', 10000) || a.id FROM players a, players b, players c",
      })
  @Tag("slow")
  void runawayQueriesEndInATimeout(String sql) {
    assertThat(failure(run(league(4), sql))).isEqualTo(Kind.TIMEOUT);
    assertStillWorks();
  }

  @Test
  void threadsNeverSeeEachOthersRows() {
    IntStream.range(0, 60)
        .parallel()
        .forEach(
            i ->
                assertThat(rows(run(league(i % 7), "SELECT count(*) FROM teams")))
                    .containsExactly(row(i % 7L)));
  }

  @Test
  void moreSchemasThanAreKeptStillWork() {
    List<Snapshot> snapshots = new ArrayList<>();
    for (long i = 0; i < 26; i++) {
      Schema schema = SchemaReader.read("CREATE TABLE t (c" + i + " INT)");
      snapshots.add(new Snapshot(schema, Map.of("t", List.of(row(i)))));
    }
    snapshots.add(snapshots.get(0));
    for (Snapshot snapshot : snapshots) {
      assertThat(rows(run(snapshot, "SELECT * FROM t")))
          .isEqualTo(snapshot.rows(snapshot.schema().tables().get(0)));
    }
  }

  @Test
  protected void anOpenDatabaseAnswersPlainQueries() {
    try (Database database = engine.open(SCHEMA)) {
      database.load(league(5));
      assertThat(
              rows(
                  database.query(
                      Query.parse("SELECT count(*) FROM scorers"), Duration.ofMinutes(1))))
          .containsExactly(row(45L));
    }
  }
}
