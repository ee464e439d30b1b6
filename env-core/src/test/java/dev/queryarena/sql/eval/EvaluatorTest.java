package dev.queryarena.sql.eval;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.value.SqlFailure;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluatorTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE EXTENSION citext;
          CREATE TABLE t (id int PRIMARY KEY, k int, n numeric, c char(2));
          CREATE TABLE none (x int);
          CREATE FUNCTION ratio(a int, b int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT a / b';
          """);
  private static final Snapshot ROWS =
      new Snapshot(
          SCHEMA,
          Map.of(
              "t",
              List.of(
                  Arrays.asList(1L, 0L, new BigDecimal("1.0"), "a"),
                  Arrays.asList(2L, 2L, new BigDecimal("1.00"), "b"),
                  Arrays.asList(3L, 2L, null, "b"))));
  private static final Evaluator LENIENT =
      Evaluator.lenient(SCHEMA, LocalDateTime.parse("2024-05-06T07:08"));

  /** A query on {@link #ROWS}, and its rows, its SQLSTATE or what is in doubt. */
  private static final String CASES =
      """
      SELECT avg(id), sum(n), 7 / 2, count(DISTINCT n) FROM t => [[2.0000000000000000, 2.00, 3, 1]]
      SELECT c, c || '|', concat(c, '|'), c LIKE 'a' FROM t WHERE c = 'a  ' => [[a, a|, a |, false]]
      SELECT id FROM t WHERE id NOT IN (SELECT n FROM t) => []
      SELECT k, grouping(k), count(*) FROM t GROUP BY ROLLUP (k) => [[0, 0, 1], [2, 0, 2], [null, 1, 3]]
      SELECT k + 1, grouping(k + 1, c) FROM t GROUP BY c, CUBE (k + 1) HAVING c = 'a' => [[1, 0], [null, 2]]
      SELECT (SELECT sum(t.id) + count(*) FROM none) FROM t => [[6]]
      SELECT count(*) FROM t WHERE c::citext IN ('B', 'x') => [[2]]
      SELECT DISTINCT s::citext FROM (VALUES ('a'), ('A')) v(s) => which row DISTINCT keeps
      SELECT ratio(ratio(8, k), id) FROM t WHERE k > 0 => [[2], [1]]
      SELECT id FROM t WHERE k > 0 AND ratio(id, k) = 1 => an error that depends on the plan
      SELECT count(DISTINCT (k, c)) FROM t => [[2]]
      SELECT id, g FROM t, generate_series(2, k) g => [[2, 2], [3, 2]]
      SELECT unnest(ARRAY[1, 2]), jsonb_array_elements_text('["x"]') => [[1, x], [2, null]]
      WITH RECURSIVE r(i) AS (SELECT 1 UNION SELECT i % 3 + 1 FROM r) TABLE r => [[1], [2], [3]]
      SELECT k FROM t EXCEPT ALL SELECT 2.0 => equal values that look different
      SELECT k FROM t EXCEPT ALL SELECT 2 => [[0], [2]]
      SELECT DISTINCT n FROM t => which row DISTINCT keeps
      SELECT max(n)::text FROM t => equal values that look different
      SELECT id FROM t ORDER BY k LIMIT 2 => a tie at LIMIT
      SELECT id FROM t ORDER BY k OFFSET 2 => a tie at LIMIT
      SELECT c FROM t ORDER BY k LIMIT 1 + 1 => [[a], [b]]
      SELECT id FROM t ORDER BY k DESC FETCH FIRST 1 ROW WITH TIES => [[2], [3]]
      SELECT EXISTS (SELECT id FROM t LIMIT 1) => [[true]]
      SELECT DISTINCT ON (k) id FROM t ORDER BY k => which row DISTINCT keeps
      SELECT DISTINCT ON (k) id FROM t ORDER BY k, id DESC => [[1], [3]]
      SELECT id, row_number() OVER (ORDER BY k) FROM t => a tie in a window
      SELECT c, row_number() OVER (ORDER BY k) FROM t => [[a, 1], [b, 2], [b, 3]]
      SELECT row_number() OVER (ORDER BY k), row_number() OVER (ORDER BY k DESC) FROM t => a tie in a window
      SELECT id, sum(id) OVER (ORDER BY k) FROM t => [[1, 1], [2, 6], [3, 6]]
      SELECT array_agg(id ORDER BY k) FROM t => the order of an aggregate
      SELECT string_agg(c, '' ORDER BY k DESC) FROM t => [[bba]]
      SELECT ARRAY(SELECT id FROM t) => the order of an array
      SELECT ARRAY(SELECT id FROM t ORDER BY id DESC) => [[{3,2,1}]]
      SELECT sum(id / 10::float8) FROM t => the order of a sum of floats
      SELECT sum(id / 4::float8) FROM t => [[1.5]]
      SELECT id / k FROM t => 22012
      SELECT id::smallint * 20000::smallint FROM t => 22003
      SELECT (SELECT id FROM t) => 21000
      SELECT id / k FROM t WHERE k <> 0 => [[1], [1]]
      SELECT id FROM t WHERE CASE WHEN k <> 0 THEN id / k END = 1 => [[2], [3]]
      SELECT id / k + NULL FROM t => an error that depends on the plan
      SELECT id / k FROM t ORDER BY id DESC LIMIT 1 => an error that depends on the plan
      SELECT id FROM t WHERE k <> 0 AND id / k = 1 => an error that depends on the plan
      SELECT id / k, unnest('{}'::int[]) FROM t => an error that depends on the plan
      SELECT TIMESTAMP '2024-10-27 02:50' AT TIME ZONE 'Europe/Chisinau' => the rules of a time zone
      SELECT id FROM none, t WHERE x = id / k => an error that depends on the plan
      SELECT 1 FROM (SELECT k FROM t WHERE k > 0) s WHERE 4 / k = 2 => an error that depends on the plan
      SELECT 1 FROM none WHERE EXISTS (SELECT FROM t GROUP BY k HAVING 1 / (count(*) - 1) = x) => an error that depends on the plan
      SELECT CASE WHEN x > 0 THEN 1 / 0 END FROM none => an error that depends on the plan
      SELECT x / (1 / z) FROM none, (SELECT 0 z) s => an error that depends on the plan
      SELECT x FROM none WHERE x::text ~ '(' => a rare regular expression
      SELECT 1 FROM t FULL JOIN none ON x < id => a FULL JOIN
      SELECT current_date => the clock
      SELECT ln(id) FROM t => ln[double precision]
      WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i FROM r) TABLE r => too much work
      WITH RECURSIVE r(s) AS (SELECT 'x' UNION ALL SELECT s || s FROM r) TABLE r => a huge value
      SELECT count(*) FROM t, t a, t b, t c, t d, t e, t f, t g, t h, t i, t j, t k, t l => too much work
      SELECT repeat('a', 40) || id ~ '^a*a*a*a*a*a*$' FROM t => a regular expression that backtracks
      """;

  static Stream<List<String>> cases() {
    return CASES.lines().map(line -> List.of(line.split(" => ")));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void answers(List<String> example) {
    assertThat(describe(exact(example.get(0)))).startsWith(example.get(1));
  }

  @Test
  void postgresAgreesWithThoseAnswers() throws SQLException {
    try (Referee referee = new Referee(SCHEMA)) {
      referee.compare(cases().map(example -> example.get(0)).toList(), List.of(ROWS));
      assertThat(referee.disagreements).isEmpty();
      assertThat(referee.told).isGreaterThan(20);
    }
  }

  @Test
  void ranksSayWhichRowsMayChangePlaces() {
    assertThat(((Answer.Rows) exact("SELECT id FROM t ORDER BY k DESC")).ranks())
        .containsExactly(0, 0, 2);
    assertThat(((Answer.Rows) exact("SELECT * FROM (SELECT id FROM t ORDER BY id) s")).ranks())
        .containsExactly(0, 0, 0);
  }

  @Test
  void longChainsRunOrAreGivenUp() {
    assertThat(describe(exact("SELECT n" + " + 1".repeat(590) + " FROM t WHERE id = 1")))
        .isEqualTo("[[591.0]]");
    assertThat(describe(exact("SELECT 1" + " UNION SELECT 1".repeat(250)))).isEqualTo("[[1]]");
    String tables =
        Stream.iterate(0, i -> i + 1).limit(700).map(i -> "none t" + i).collect(joining(", "));
    assertThat(describe(exact("SELECT 1 FROM " + tables))).isEqualTo("a huge query");
  }

  @Test
  void theLenientOneBreaksTiesAndReadsItsClock() {
    Relation query = bind("SELECT k, current_date FROM t WHERE k > 0 AND id / k = 1 LIMIT 1");
    assertThat(describe(LENIENT.compile(query).run(ROWS))).isEqualTo("[[2, 2024-05-06]]");
  }

  @Test
  void aSubqueryRunsUnderOuterValues() {
    Relation query = bind("SELECT 1 FROM none WHERE EXISTS (SELECT id FROM t WHERE k = x)");
    Relation inner = query.all(Exists.class).get(0).query();
    Evaluator.Program program = LENIENT.compile(inner, List.copyOf(Nodes.freeColumns(inner)));
    assertThat(describe(program.run(ROWS, List.of(2L)))).isEqualTo("[[2], [3]]");
  }

  @Test
  void aCheckIsAFormulaOverARow() {
    List<Column> columns = Scan.of(SCHEMA.tables().get(0), "t", false).columns();
    Evaluator.Formula check =
        LENIENT.formula(Binder.expression("id / k = n", SCHEMA, "t", columns), columns);
    var rows = ROWS.rows(SCHEMA.tables().get(0));
    assertThatThrownBy(() -> check.value(ROWS, rows.get(0))).isInstanceOf(SqlFailure.class);
    assertThat(check.value(ROWS, rows.get(1))).isEqualTo(true);
    assertThat(check.value(ROWS, rows.get(2))).isNull();
  }

  private static Relation bind(String query) {
    return Binder.bind(query, SCHEMA).root();
  }

  private static Answer exact(String query) {
    return Evaluator.exact(SCHEMA).compile(bind(query)).run(ROWS);
  }

  private static String describe(Answer answer) {
    if (answer instanceof Answer.Failure failure) {
      return failure.state().code();
    }
    return answer instanceof Answer.Rows rows
        ? rows.rows().toString()
        : ((Answer.Unknown) answer).doubt();
  }

  @ParameterizedTest
  @ValueSource(strings = {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"})
  void lookupsOnLargeDataFindTheRowsThatLoopsDo(String join) {
    String sql =
        """
        SELECT a.id, b.id, (SELECT count(*) FROM t WHERE k = b.k AND n = 1 AND c::text = 'b')
        FROM t a %s (SELECT id, nullif(k, 0)::bigint AS k FROM t) b ON b.k = a.k AND a.id <> b.id"""
            .formatted(join);
    Relation query = Binder.bind(sql, SCHEMA).root();

    assertThat(LENIENT.withSteps(1_000_000).compile(query).run(ROWS))
        .isInstanceOf(Answer.Rows.class)
        .isEqualTo(LENIENT.compile(query).run(ROWS));
  }

  @Test
  void lookupsMakeAJoinOfThousandsOfRowsAffordable() {
    String sql = "SELECT count(*) FROM t, t AS u WHERE u.k = t.id";
    Snapshot many =
        new Snapshot(
            SCHEMA,
            Map.of(
                "t",
                Stream.iterate(1L, id -> id + 1)
                    .limit(3000)
                    .map(id -> Arrays.<Object>asList(id, id, null, null))
                    .toList()));

    assertThat(LENIENT.withSteps(1_000_000).compile(Binder.bind(sql, SCHEMA).root()).run(many))
        .isInstanceOfSatisfying(
            Answer.Rows.class, got -> assertThat(got.rows()).containsExactly(List.of(3000L)));
  }
}
