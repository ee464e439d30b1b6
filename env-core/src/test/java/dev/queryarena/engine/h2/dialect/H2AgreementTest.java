package dev.queryarena.engine.h2.dialect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engines;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.eval.RandomDatabases;
import dev.queryarena.testing.RandomQueries;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What H2 runs has PostgreSQL's rows, names and types. */
class H2AgreementTest {
  private static final Schema SCHEMA = SchemaReader.read(RandomQueries.DDL);

  @Test
  void onAllOfTheAnalyticQueries() throws IOException {
    agreeOnAll("analytics.sql", SchemaReader.read(resource("warehouse.sql")));
  }

  @Test
  void whereItsOwnWayIsWrong() throws IOException {
    agreeOnAll("pitfalls.sql", SCHEMA);
  }

  @Test
  void andAChainOfFullJoinsTakesWorkInProportionToItsLength() {
    Schema schema = SchemaReader.read("CREATE TABLE t (id int PRIMARY KEY, next int)");
    Snapshot rows =
        new Snapshot(
            schema,
            Map.of(
                "t", LongStream.range(0, 50).mapToObj(id -> List.<Object>of(id, id + 3)).toList()));
    IntToLongFunction work =
        joins -> {
          String chain =
              IntStream.rangeClosed(1, joins)
                  .mapToObj(i -> " FULL JOIN t t%1$d ON t%1$d.id = t%2$d.next".formatted(i, i - 1))
                  .collect(joining());
          return Shared.h2(Engines::h2)
              .measure(rows, Query.trusted("SELECT count(*) FROM t t0" + chain), 1_000_000)
              .work();
        };

    assertThat(work.applyAsLong(8)).isLessThan(8 * work.applyAsLong(1));
  }

  private static void agreeOnAll(String file, Schema schema) throws IOException {
    BothEngines engines = new BothEngines();
    List<Query> queries =
        Splitter.on(";\n")
            .omitEmptyStrings()
            .splitToStream(resource(file))
            .map(Query::trusted)
            .toList();
    engines.compare(queries, RandomDatabases.of(schema, 1, 12));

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
