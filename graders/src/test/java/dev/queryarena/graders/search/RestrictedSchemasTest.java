package dev.queryarena.graders.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.io.Resources;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ResultTables;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The search on schemas that say more than keys and checks do. */
final class RestrictedSchemasTest {
  private static final Map<String, Class<?>> RESULTS =
      Map.of(
          "same", CheckResult.NoDifference.class,
          "different", CheckResult.Different.class,
          "undecided", CheckResult.Undecided.class);

  private static Engine postgres;

  @BeforeAll
  static void start() throws SQLException {
    postgres = Shared.postgres(Engines::postgres);
    try (Connection connection = postgres.url().orElseThrow().connect()) {
      Jdbc.execute(connection, "CREATE DATABASE own");
    }
  }

  static Stream<Arguments> cases() throws IOException {
    String text =
        Resources.toString(
            Resources.getResource(RestrictedSchemasTest.class, "restricted.txt"), UTF_8);
    return Splitter.on("\n\n")
        .splitToStream(text)
        .skip(1)
        .map(lines -> Arguments.of(lines.lines().toArray()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void findsOnlyWhatLoadsIntoTheUsersOwnDatabase(
      String label, String ddl, String left, String right) throws SQLException {
    Schema schema = SchemaReader.read(ddl);
    CheckResult result =
        new CounterexampleSearch(postgres)
            .check(
                schema,
                QueryGate.admit(left, schema),
                QueryGate.admit(right, schema),
                Budget.DEFAULT.times(label.startsWith("different") ? 1 : 0.05));

    assertThat(result).isInstanceOf(RESULTS.get(label.substring(0, label.indexOf(':'))));
    if (result instanceof CheckResult.Different different) {
      try (Connection own = postgres.url().orElseThrow().withDatabase("own").connect();
          Statement statement = own.createStatement()) {
        statement.execute(
            "BEGIN; SET TimeZone = UTC;" + ddl + different.counterexample().inserts());
        assertThat(rows(statement, left)).isNotEqualTo(rows(statement, right));
      }
    }
  }

  private static Object rows(Statement statement, String query) throws SQLException {
    return ImmutableMultiset.copyOf(ResultTables.read(statement.executeQuery(query)).rows());
  }
}
