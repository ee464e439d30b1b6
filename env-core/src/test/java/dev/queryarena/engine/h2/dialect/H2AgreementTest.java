package dev.queryarena.engine.h2.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.eval.RandomDatabases;
import dev.queryarena.testing.RandomQueries;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What H2 runs has PostgreSQL's rows, names and types. */
class H2AgreementTest {
  private static final Schema SCHEMA = SchemaReader.read(RandomQueries.DDL);

  @Test
  void onRandomQueries() {
    agree(1, 1);
  }

  @Test
  @Tag("slow")
  void onThousandsOfRandomQueries() {
    agree(100, 20);
  }

  private static void agree(long firstSeed, int rounds) {
    BothEngines engines = random(firstSeed, rounds);
    assertThat(engines.disagreements).isEmpty();
    assertThat(engines.compared).isGreaterThan(rounds * 75);
  }

  static BothEngines random(long firstSeed, int rounds) {
    BothEngines engines = new BothEngines();
    for (long seed = firstSeed; seed < firstSeed + rounds; seed++) {
      engines.compare(
          Stream.generate(new RandomQueries(seed, 0)::next)
              .map(Query::trusted)
              .filter(H2AgreementTest::binds)
              .limit(150)
              .toList(),
          RandomDatabases.of(SCHEMA, seed, 5));
    }
    return engines;
  }

  private static boolean binds(Query query) {
    try {
      query.model(SCHEMA);
      return true;
    } catch (QueryRejected invalid) {
      return false;
    }
  }
}
