package dev.queryarena.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.testing.RandomQueries;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The binder accepts, rejects and types as PostgreSQL does, and the printer keeps the meaning. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BinderTest {
  private Reference postgres;

  @BeforeAll
  void open() throws SQLException {
    postgres = new Reference(RandomQueries.DDL, RandomQueries.ROWS);
  }

  @AfterAll
  void close() throws SQLException {
    postgres.close();
  }

  static Stream<String> corners() throws IOException {
    return resource("corners.sql").lines().skip(1).map(line -> line.replace("\\n", "\n"));
  }

  @ParameterizedTest
  @MethodSource("corners")
  void agreesInTheCornersOfTheLanguage(String query) throws SQLException {
    assertThat(postgres.disagreement(query)).isEmpty();
    assertThat(isRefused(query)).isFalse();
  }

  @Test
  void agreesOnRandomQueries() throws SQLException {
    agreesOn(new RandomQueries(1, 0.01), 200);
  }

  @Test
  @Tag("slow")
  void agreesOnTenThousandRandomQueries() throws SQLException {
    agreesOn(new RandomQueries(2, 0.01), 10_000);
  }

  @Test
  void theCatalogIsPostgresqlsOwn() throws Exception {
    try (Reference extended =
        new Reference(
            "CREATE EXTENSION IF NOT EXISTS citext; CREATE EXTENSION IF NOT EXISTS pg_trgm; CREATE TABLE t (a int)",
            "")) {
      assertThat(extended.rows(resource("catalog.sql")))
          .containsExactlyElementsOf(
              resource("function/catalog.tsv").lines().map(line -> "[" + line + "]").toList());
    }
  }

  private void agreesOn(RandomQueries queries, int count) throws SQLException {
    int valid = 0;
    List<String> disagreements = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String query = queries.next();
      postgres.disagreement(query).ifPresent(how -> disagreements.add(query + "\n" + how + "\n"));
      assertThat(isRefused(query)).as(query).isFalse();
      valid += postgres.rejection(query).isEmpty() ? 1 : 0;
    }
    assertThat(disagreements).isEmpty();
    assertThat(valid).isBetween(count / 3, count * 9 / 10);
  }

  private boolean isRefused(String query) {
    try {
      Binder.bind(query, postgres.schema);
      return false;
    } catch (SqlError e) {
      return e.isRefused();
    }
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(
        Resources.getResource(BinderTest.class, name), StandardCharsets.UTF_8);
  }
}
