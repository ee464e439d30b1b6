package dev.queryarena.engine.h2.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.eval.RandomDatabases;
import dev.queryarena.testing.RandomQueries;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What H2 runs has PostgreSQL's rows, names and types. */
class H2AgreementTest {
  private static final Schema SCHEMA = SchemaReader.read(RandomQueries.DDL);

  @Test
  void onAllOfTheAnalyticQueries() throws IOException {
    BothEngines engines = new BothEngines();
    List<Query> queries =
        Splitter.on(";\n")
            .omitEmptyStrings()
            .splitToStream(resource("analytics.sql"))
            .map(Query::trusted)
            .toList();
    engines.compare(
        queries, RandomDatabases.of(SchemaReader.read(resource("warehouse.sql")), 1, 12));

    assertThat(engines.disagreements).isEmpty();
    assertThat(engines.unsupported).isEmpty();
    assertThat(engines.compared).isEqualTo(queries.size());
  }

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

  private static String resource(String name) throws IOException {
    return Resources.toString(
        Resources.getResource(H2AgreementTest.class, name), StandardCharsets.UTF_8);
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
