package dev.queryarena.advisor;

import static dev.queryarena.advisor.Advised.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.advisor.demo.DemoDatabase;
import dev.queryarena.advisor.live.DatabaseFailure;
import dev.queryarena.advisor.live.Guards;
import dev.queryarena.advisor.live.LiveDatabase;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.testing.PgBouncer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Through a real PgBouncer in transaction mode. */
class PoolerTest {
  private static final String BY_EMAIL = "public.users (email)";

  /** All that one client could leave to the next. */
  private static final String STATE =
      """
      SELECT name || '=' || setting FROM pg_settings WHERE name NOT LIKE 'hypopg%'
      UNION ALL SELECT name FROM pg_prepared_statements
      UNION ALL SELECT indexname FROM hypopg()
      UNION ALL SELECT 'backend ' || pg_backend_pid()""";

  private final TestServer server = TestServer.demo().withHypoPg();

  @ParameterizedTest
  @CsvSource({
    "SELECT * FROM users WHERE email = $1, false, false",
    "SELECT * FROM users WHERE email = 'a', true, false",
    "SELECT * FROM users WHERE email = 'a', false, true"
  })
  void advisesOnChangingBackendsAndLeavesEachAsItWas(String sql, boolean build, boolean apply)
      throws IOException, SQLException {
    server.run("UPDATE users SET email = email || '.' WHERE id % 2 = 0");
    try (PgBouncer pooler = server.pooler(3)) {
      TestServer pooled = server.behind(pooler);
      openBackends(pooled, 3);
      List<List<String>> before = states(pooled, 3);
      assertThat(before).doesNotHaveDuplicates();

      QueryAdvice advice =
          Advised.on(pooled, settings().validate(true).allowBuild(build).apply(apply), sql);

      assertThat(Advised.indexes(advice)).containsExactly(BY_EMAIL);
      assertThat(server.indexes()).hasSize(apply ? 1 : 0);
      assertThat(states(pooled, 3)).containsExactlyInAnyOrderElementsOf(before);
    }
  }

  @Test
  void aHypotheticalIndexThatAnotherClientLeftChangesNoEstimate() throws IOException {
    String sql = "SELECT * FROM users WHERE email = $1";
    QueryAdvice direct = Advised.on(server, settings(), sql);
    try (PgBouncer pooler = server.pooler(1)) {
      TestServer pooled =
          server.behind(pooler).run("SELECT hypopg_create_index('CREATE INDEX ON users (email)')");

      QueryAdvice advice = Advised.on(pooled, settings(), sql);

      assertThat(Advised.indexes(advice)).containsExactly(BY_EMAIL);
      assertThat(advice.metrics()).isEqualTo(direct.metrics());
    }
  }

  @Test
  void aFailureLeavesNothingEither() throws IOException {
    try (PgBouncer pooler = server.pooler(1)) {
      TestServer pooled = server.behind(pooler);
      List<String> before = pooled.column(STATE);

      try (LiveDatabase database = LiveDatabase.connect(pooled.url(), Guards.DEFAULT)) {
        try (LiveSession session = database.read()) {
          session.enableHypoPg("public");
          session.lookup("SELECT hypopg_create_index('CREATE INDEX ON users (email)')", row -> 1);
          // With no build to undo, this breaks the whole transaction.
          assertThatThrownBy(session::undoBuild).isInstanceOf(DatabaseFailure.class);
        }
        assertThatThrownBy(() -> database.commit("ANALYZE none_such"))
            .hasMessageContaining("none_such");
        assertThatThrownBy(() -> database.commitConcurrently("DROP INDEX CONCURRENTLY none_such"))
            .hasMessageContaining("none_such");
        assertThat(pooled.column(STATE)).isEqualTo(before);
      }
      assertThatThrownBy(() -> Advised.on(pooled, settings(), "SELECT 1 / 0 + $1"))
          .isInstanceOf(InputException.class);
      assertThat(pooled.column(STATE)).isEqualTo(before);
    }
  }

  @Test
  void aTimeZoneStaysWithItsClient() throws IOException {
    try (PgBouncer pooler = server.pooler(1)) {
      ConnectionUrl url =
          ConnectionUrl.parse(
              pooler.url(server.name()),
              name -> name.equals("PGTZ") ? Optional.of("Pacific/Chatham") : Optional.empty());
      try (LiveDatabase database = LiveDatabase.connect(url, Guards.DEFAULT)) {
        assertThat(server.behind(pooler).column("SHOW TimeZone")).doesNotContain("Pacific/Chatham");
        try (LiveSession session = database.read()) {
          assertThat(session.lookup("SHOW TimeZone", row -> row.getString(1)))
              .containsExactly("Pacific/Chatham");
        }
      }
    }
  }

  @Test
  void aCallThatFailsAtAnyStepHoldsNoConnection() {
    for (String step :
        List.of("Validating", "Measuring query", "Trying", "Measuring with", "Running")) {
      AdvisorSettings.Builder failing =
          settings()
              .validate(true)
              .allowBuild(true)
              .apply(true)
              .progress(
                  message -> {
                    if (message.startsWith(step)) {
                      throw new IllegalStateException(step);
                    }
                  });

      assertThatThrownBy(() -> Advised.on(server, failing, DemoDatabase.QUERY)).hasMessage(step);
    }
    // The server waits 5 s for backends that are on their way out, and fails if one stays.
    TestServer.empty().run("DROP DATABASE " + server.name());
  }

  private static void openBackends(TestServer pooled, int count) throws SQLException {
    if (count > 0) {
      try (Connection held = pooled.url().connect()) {
        held.createStatement().execute("BEGIN");
        openBackends(pooled, count - 1);
        held.createStatement().execute("COMMIT");
      }
    }
  }

  private static List<List<String>> states(TestServer pooled, int backends) {
    return Stream.generate(() -> pooled.column(STATE)).limit(backends).toList();
  }
}
