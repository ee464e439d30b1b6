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
          .isLessThan(referee.told / 2);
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
