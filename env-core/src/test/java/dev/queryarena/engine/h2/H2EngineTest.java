package dev.queryarena.engine.h2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineContract;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure.Kind;
import dev.queryarena.sql.Query;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class H2EngineTest extends EngineContract {
  @Override
  protected Engine start() {
    return Engines.h2();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM teams t FULL JOIN players p ON p.team < t.id",
        "SELECT to_json(t) FROM teams t",
        "SELECT r FROM (SELECT goals, 1 / goals AS r FROM players) p WHERE goals <> 0",
        "SELECT to_tsvector('simple', name) FROM teams",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT 1 FROM r) SELECT n FROM r",
      })
  void whatOnlyPostgresRunsIsUnsupported(String sql) {
    assertThat(failure(run(league(1), sql))).isEqualTo(Kind.UNSUPPORTED);
  }

  @Test
  @Tag("slow")
  void aBacktrackingPatternCostsOnlyItsOwnQuery() {
    List<Outcome> outcomes =
        engine
            .run(
                List.of(league(1)),
                List.of(
                    Query.parse("SELECT count(*) FROM teams"),
                    Query.parse("SELECT repeat('a', 90) || name ~ '(.*a){20}z' FROM teams")))
            .get(0);
    assertThat(rows(outcomes.get(0))).containsExactly(row(1L));
    // PostgreSQL does not backtrack, so the query is not to blame.
    assertThat(failure(outcomes.get(1))).isEqualTo(Kind.UNSUPPORTED);
    assertStillWorks();
  }

  @Test
  void workCountsRereadsOfASubqueryAndWindowFrames() {
    for (String quadratic :
        List.of(
            "SELECT count(*) FROM players p LEFT JOIN (SELECT goals FROM players LIMIT 200) q"
                + " ON q.goals = p.goals + 100",
            "SELECT avg(goals) OVER (ORDER BY id ROWS BETWEEN 199 PRECEDING AND 1 PRECEDING)"
                + " FROM players")) {
      assertThat(engine.measure(league(20), Query.parse(quadratic), 1_000_000).work())
          .isGreaterThan(200 * 199 / 2);
    }
  }

  @Test
  void anAverageInASubqueryIsComputedOnce() {
    Query query =
        Query.parse("SELECT count(*) FROM players WHERE goals > (SELECT avg(goals) FROM players)");
    assertThat(engine.measure(league(20), query, 1_000_000).work()).isLessThan(5 * 200);
  }

  /** Were a step to double the time, the worker would give up. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM (%s) s WHERE id >= 0",
        "SELECT id FROM teams WHERE id IN (%s)",
        "SELECT id FROM teams WHERE (id, id) NOT IN (SELECT -1, id FROM (%s) s)",
        "SELECT id FROM (%s) s GROUP BY ROLLUP (id) HAVING id >= 0",
        "SELECT id FROM (%s) s FULL JOIN teams USING (id)",
        "WITH c AS (%s) SELECT id FROM c JOIN c d USING (id)",
      })
  void nestedQueriesTakeNoExponentialTime(String step) {
    String sql = "SELECT id FROM teams";
    for (int depth = 0; depth < 30; depth++) {
      sql = step.formatted(sql);
    }
    assertThat(rows(run(league(1), sql))).containsExactly(row(0L));
  }

  @Test
  void aLongChainOfOperatorsFitsTheStack() {
    assertThat(rows(run(league(1), "SELECT id" + " + 1".repeat(550) + " FROM teams")))
        .containsExactly(row(550L));
  }

  @Test
  void aWorkerKilledFromOutsideIsReplaced() {
    assertStillWorks();
    List<ProcessHandle> workers =
        ProcessHandle.current()
            .children()
            .filter(child -> child.info().commandLine().orElse("").endsWith("H2Worker"))
            .toList();
    assertThat(workers).isNotEmpty();
    workers.forEach(ProcessHandle::destroyForcibly);
    assertStillWorks();
  }
}
