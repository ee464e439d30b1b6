package dev.queryarena.graders.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.graders.consistency.Check.Status;
import dev.queryarena.graders.consistency.FaultyEngine.Fault;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsistencyChecksTest {
  private static final Schema SCHEMA =
      SchemaReader.read(
          "CREATE TABLE t (id int PRIMARY KEY, g int, v numeric(9, 2), f double precision)",
          "test");
  private static final List<Engine> ENGINES = new ArrayList<>();
  private static final List<Function<Query, Outcome>> RUNNERS = new ArrayList<>();

  @BeforeAll
  static void load() throws SQLException {
    ENGINES.addAll(List.of(Shared.h2(Engines::h2), Shared.postgres(Engines::postgres)));
    for (Engine engine : ENGINES) {
      Database database = engine.open(SCHEMA);
      try (Statement statement = database.connection().createStatement()) {
        statement.execute(
            """
            INSERT INTO t VALUES (1, 1, 1, 0.1), (2, 1, 9, 0.2), (3, 2, 7, 0.3), (4, 3, NULL, 1e17),
              (5, NULL, 9, -1e17), (6, 1, NULL, NULL), (7, 1, 9, 0.7)""");
      }
      RUNNERS.add(query -> database.query(query, Duration.ofMinutes(1)));
    }
  }

  private static List<Check> run(String sql, Function<Query, Outcome> runner) {
    return ConsistencyChecks.run(Query.parse(sql), SCHEMA, runner);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT g FROM t WHERE v > 5 ORDER BY id",
        "SELECT DISTINCT g FROM t WHERE v > 5",
        "SELECT g FROM t WHERE v > 5 GROUP BY g",
        "SELECT count(*), count(v), sum(v), min(v), max(v), avg(v) FROM t WHERE g = 1",
        "SELECT g + 1 AS k, count(DISTINCT v) FROM t WHERE v > 5 GROUP BY k",
        "SELECT g, sum(v) FROM t WHERE id > 1 GROUP BY g HAVING sum(v) > 8",
        "SELECT count(*) FILTER (WHERE v > 5) FROM t WHERE id < 0",
        "SELECT a.id FROM t a LEFT JOIN t b ON a.g = b.id WHERE b.v > 5",
        "SELECT a.id FROM t a, t b WHERE a.g = b.id AND b.v > 5",
        "SELECT id FROM t WHERE id NOT IN (SELECT g FROM t WHERE v > 5)",
        "WITH c AS (SELECT * FROM t WHERE v > 1) SELECT id FROM c WHERE g = 1 UNION SELECT 0"
      })
  void holdOnACorrectEngine(String sql) {
    for (Function<Query, Outcome> runner : RUNNERS) {
      assertThat(run(sql, runner)).isNotEmpty().allMatch(check -> check.status() == Status.PASSED);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FILTER_LOSES_A_ROW | TLP NoREC | SELECT g FROM t WHERE v > 5
          FILTER_LOSES_A_ROW | TLP NoREC | SELECT DISTINCT g FROM t WHERE v > 5
          FILTER_LOSES_A_ROW | TLP NoREC | SELECT g FROM t WHERE v > 5 GROUP BY g
          FILTER_LOSES_A_ROW | TLP NoREC | SELECT avg(v) FROM t WHERE v > 5
          FILTER_KEEPS_UNKNOWN | TLP NoREC | SELECT count(*) FROM t WHERE v > 5
          NOT_UNKNOWN_IS_TRUE | TLP | SELECT g FROM t WHERE v > 5
          HAVING_KEEPS_UNKNOWN | TLP | SELECT g FROM t GROUP BY g HAVING sum(v) > 8
          """)
  void failOnAFaultyOne(Fault fault, String failing, String sql) {
    for (Function<Query, Outcome> runner : RUNNERS) {
      assertThat(run(sql, new FaultyEngine(runner, SCHEMA, fault)))
          .filteredOn(check -> check.status() == Status.FAILED)
          .allMatch(check -> check.statements().size() == 2)
          .extracting(Check::name)
          .containsExactly(failing.split(" "));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LIMIT | SELECT id FROM t WHERE id IN (SELECT g FROM t LIMIT 1)
          DISTINCT ON | SELECT DISTINCT ON (g) id FROM t WHERE v > 5
          window | SELECT sum(v) OVER () FROM t WHERE v > 5
          random() | SELECT id FROM t WHERE random() < 0.5
          ROLLUP | SELECT g FROM t WHERE v > 5 GROUP BY ROLLUP (g)
          stddev() | SELECT stddev(v) FROM t WHERE v > 5
          floating-point | SELECT sum(f) FROM t WHERE f < 1 AND f > 0
          division by zero | SELECT 1 / (id - 1) FROM t WHERE id > 1
          """)
  void sayWhyTheyDoNotApply(String reason, String sql) {
    Check tlp = run(sql, RUNNERS.get(1)).get(0);

    assertThat(tlp.status()).isEqualTo(Status.NOT_CHECKED);
    assertThat(tlp.reason()).contains(reason);
  }

  @Test
  void liftABlockOutWithTheEntriesOfWithThatItReads() {
    String sql =
        """
        WITH unused AS (SELECT 1), t AS (SELECT g FROM t), d AS (SELECT g, g + 1 AS h FROM t)
        SELECT (SELECT count(*) FROM d WHERE h > 2)""";

    assertThat(run(sql, RUNNERS.get(1)))
        .allMatch(check -> check.status() == Status.PASSED)
        .last()
        .extracting(check -> check.statements().get(1).replaceAll("\\s+", " "))
        .isEqualTo(
            "WITH t_2 AS (SELECT g FROM t), d AS (SELECT g, g + 1 AS h FROM t_2 t)"
                + " SELECT count(*) AS value_0 FROM d WHERE h > 2");
  }

  @Test
  void runNothingMoreAfterATimeout() {
    List<Query> sent = new ArrayList<>();
    Function<Query, Outcome> slow =
        query -> {
          sent.add(query);
          return new QueryFailure(QueryFailure.Kind.TIMEOUT, "too slow");
        };

    assertThat(run("SELECT g FROM t WHERE v > 5 AND id > 1", slow))
        .extracting(Check::status)
        .containsOnly(Status.NOT_CHECKED);
    assertThat(sent).hasSize(1);
  }
}
