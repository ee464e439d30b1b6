package dev.queryarena.graders.search.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.RandomQueries;
import dev.queryarena.testing.Shared;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class DatabaseGeneratorTest {
  private static final Schema SCHEMA = SchemaReader.read(RandomQueries.DDL);

  @Test
  void makesValidDatabasesForRandomQueries() {
    sweep(25);
  }

  @Test
  @Tag("slow")
  void makesValidDatabasesForManyRandomQueries() {
    sweep(250);
  }

  private static void sweep(int count) {
    Engine postgres = Shared.postgres(Engines::postgres);
    Constraints constraints = new Constraints(SCHEMA);
    RandomQueries queries = new RandomQueries(1, 0);
    for (int i = 0; i < count; i++) {
      Query query = Query.trusted(queries.next());
      DatabaseGenerator generator =
          new DatabaseGenerator(constraints, List.of(new QuerySurvey(constraints, query)));
      List<Snapshot> databases = IntStream.range(0, 24).mapToObj(generator::database).toList();
      Snapshot loaded = databases.get(i % databases.size());

      assertThat(postgres.replay(loaded, List.of(Query.trusted("SELECT 1"))).get(0))
          .as("%s on %s", query, loaded)
          .isInstanceOf(ResultTable.class);
      assertThat(generator.database(i % databases.size())).hasToString(loaded.toString());
    }
  }
}
