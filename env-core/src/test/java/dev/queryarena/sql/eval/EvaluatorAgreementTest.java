package dev.queryarena.sql.eval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.testing.RandomQueries;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class EvaluatorAgreementTest {
  private static final Schema SCHEMA = SchemaReader.read(RandomQueries.DDL);

  @Test
  void randomQueriesAgreeWithPostgres() throws SQLException {
    agree(1, 3000, 6);
  }

  @Test
  void framesSetsAndSumsThatRandomQueriesLackAgree() throws SQLException {
    List<String> queries =
        """
        SELECT id, sum(id) OVER (ORDER BY person_id DESC NULLS LAST RANGE BETWEEN 1 FOLLOWING AND 2 FOLLOWING) FROM events
        SELECT id, count(*) OVER (ORDER BY day RANGE BETWEEN '1 month' PRECEDING AND '1 day' PRECEDING) FROM events
        SELECT id, last_value(id) OVER (ORDER BY total, id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) FROM orders
        SELECT id, max(id) OVER (ORDER BY person_id GROUPS 1 PRECEDING EXCLUDE GROUP) FROM events
        SELECT id, lag(name, age, '-') OVER (ORDER BY id), string_agg(name, ',') OVER (ORDER BY id) FROM people
        SELECT 6 / id, unnest(tags), generate_series(1, age % 3) FROM people
        SELECT sum(score), avg(score), avg(took), stddev(id), avg(DISTINCT id) FROM events
        """
            .lines()
            .toList();
    try (Referee referee = new Referee(SCHEMA)) {
      referee.compare(queries, RandomDatabases.of(SCHEMA, 1, 40));
      assertThat(referee.disagreements).isEmpty();
      assertThat(referee.told).isGreaterThan(200);
    }
  }

  @Test
  @Tag("slow")
  void theyAgreeInAHundredThousandRuns() throws SQLException {
    agree(Long.getLong("seed", 1000), 100_000, 16);
  }

  private static void agree(long firstSeed, int runs, int databases) throws SQLException {
    try (Referee referee = new Referee(SCHEMA)) {
      for (long seed = firstSeed; referee.told < runs; seed++) {
        List<String> queries =
            Stream.generate(new RandomQueries(seed, 0)::next)
                .filter(EvaluatorAgreementTest::binds)
                .limit(150)
                .toList();
        referee.compare(queries, RandomDatabases.of(SCHEMA, seed, databases));
      }
      assertThat(referee.disagreements).isEmpty();
      assertThat(referee.doubts.values().stream().mapToInt(Integer::intValue).sum())
          .as("runs that it cannot tell: %s", referee.doubts)
          .isLessThan(2 * referee.told);
    }
  }

  private static boolean binds(String query) {
    try {
      Binder.bind(query, SCHEMA);
      return true;
    } catch (SqlError invalid) {
      return false;
    }
  }
}
