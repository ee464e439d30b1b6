package dev.queryarena.advisor;

import static dev.queryarena.advisor.Advised.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.advisor.demo.DemoDatabase;
import dev.queryarena.advisor.live.Guards;
import dev.queryarena.advisor.validation.Issue;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardsTest {
  private static TestServer server;

  @BeforeAll
  static void start() {
    server =
        TestServer.demo()
            .withHypoPg()
            .run(
                "CREATE SEQUENCE tickets",
                "CREATE VIEW next_ticket AS SELECT nextval('tickets')",
                "CREATE ROLE reader LOGIN",
                "GRANT SELECT ON users TO reader");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE orders",
        "INSERT INTO orders SELECT * FROM orders",
        "EXPLAIN ANALYZE CREATE TABLE copied AS SELECT 1",
        "SELECT 1; DROP TABLE orders",
        "SELECT * INTO copied FROM orders",
        "SELECT 1 ORDER BY 1 USING <; COMMIT; DELETE FROM orders"
      })
  void refusesWhatWrites(String sql) {
    assertThatThrownBy(() -> Advised.on(server, settings().allowBuild(true), sql))
        .isInstanceOf(InputException.class);
    assertThat(server.column("SELECT count(*) FROM orders")).containsExactly("25000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT nextval('tickets')",
        "SELECT * FROM setval('tickets', 5)",
        "SELECT * FROM next_ticket",
        "SELECT * FROM users WHERE id = 1 FOR UPDATE"
      })
  void onlyPlansWhatMayHaveEffects(String sql) {
    QueryAdvice advice = Advised.on(server, settings().validate(true), sql);

    assertThat(advice.metrics().initialTimeMs()).isNull();
    assertThat(advice.metrics().notMeasured()).containsAnyOf("volatile", "locks rows");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "EXPLAIN ANALYZE DELETE FROM orders WHERE user_id = 5",
        "UPDATE orders SET status = 'x' WHERE user_id = ?",
        "WITH gone AS (DELETE FROM orders WHERE user_id = 5 RETURNING id) SELECT * FROM gone"
      })
  void advisesOnAChangeFromItsPlanAlone(String sql) {
    QueryAdvice advice = Advised.on(server, settings().validate(true).allowBuild(true), sql);

    assertThat(Advised.indexes(advice)).containsExactly("public.orders (user_id)");
    assertThat(advice.metrics().notMeasured()).contains("changes rows");
    assertThat(server.column("SELECT count(*) FROM orders WHERE status <> 'x'"))
        .containsExactly("25000");
  }

  @Test
  void evenATrustedFunctionCannotWrite() {
    Guards trusting = new Guards(Duration.ofMinutes(1), Duration.ofMinutes(1), 1e6, true);

    assertThatThrownBy(
            () -> Advised.on(server, settings().guards(trusting), "SELECT nextval('tickets')"))
        .hasMessageContaining("read-only transaction");
  }

  @Test
  void aCrossJoinGetsAVerdictWithoutRunning() {
    QueryAdvice advice =
        Advised.on(server, settings().validate(true), "SELECT * FROM users, orders, products");

    assertThat(advice.validation().issues())
        .extracting(Issue::issueType)
        .containsExactly(Issue.Type.MISSING_JOIN_CONDITION);
    assertThat(advice.metrics().notMeasured()).contains("over the threshold");
  }

  @Test
  void aTimeoutCountsAsItsLimit() {
    Guards hasty = new Guards(Duration.ofMillis(100), Duration.ofMinutes(1), 1e6, false);

    QueryAdvice advice = Advised.on(server, settings().guards(hasty), "SELECT pg_sleep(60)");

    assertThat(advice.metrics().initialTimedOut()).isTrue();
    assertThat(advice.metrics().initialTimeMs()).isEqualTo(100);
    assertThat(advice.success()).isFalse();
  }

  @Test
  void aLockTimeoutIsALockConflict() throws SQLException {
    Guards impatient = new Guards(Duration.ofMinutes(1), Duration.ofMillis(50), 1e6, false);
    try (Connection holder = server.url().connect();
        Statement statement = holder.createStatement()) {
      statement.execute("BEGIN; LOCK users");

      assertThatThrownBy(() -> Advised.on(server, settings().guards(impatient), DemoDatabase.QUERY))
          .isInstanceOf(HarnessFault.class)
          .hasMessageContaining("LOCK_CONFLICT");
    }
  }

  @Test
  void selectIsAllTheRoleNeeds() {
    TestServer asReader = new TestServer(server.name(), server.url().as("reader", "s3cret"));

    assertThat(
            Advised.indexes(Advised.on(asReader, settings().allowBuild(true), DemoDatabase.QUERY)))
        .containsExactly("public.users (email)");
    assertThat(
            Advised.indexes(
                Advised.on(asReader, settings(), "UPDATE users SET status = $1 WHERE email = $2")))
        .containsExactly("public.users (email)");
    assertThatThrownBy(() -> Advised.on(asReader, settings(), "SELECT * FROM orders"))
        .isInstanceOf(HarnessFault.class)
        .hasMessageContainingAll("PERMISSION_DENIED", "orders")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aLostConnectionIsAFaultAndNoVerdict() {
    AdvisorSettings.Builder cutOff =
        settings()
            .progress(
                step ->
                    server.run(
                        """
                        SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                        WHERE datname = current_database() AND pid <> pg_backend_pid()"""));

    assertThatThrownBy(() -> Advised.on(server, cutOff, DemoDatabase.QUERY))
        .isInstanceOf(HarnessFault.class)
        .hasMessageContaining("connection to PostgreSQL was lost");
  }
}
