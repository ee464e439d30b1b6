package dev.queryarena.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.support.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Limits on time, on the embedded server and on the same one taken for a user's. */
@Timeout(180)
class PostgresLimitsTest {
  private static final Duration LIMIT = Duration.ofMillis(400);
  private static final String ENDLESS = count(Long.MAX_VALUE);

  /** Outlasts the limit without a processor, as a query on a busy machine does. */
  private static final String WAITING = "SELECT 7::bigint FROM pg_sleep(0.6)";

  private static PostgresServer server;

  @BeforeAll
  static void start() {
    server = PostgresServer.embedded();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static String count(long rows) {
    return "SELECT count(*) FROM (SELECT generate_series(1, " + rows + ")) AS numbers";
  }

  private static PostgresLink link(boolean embedded) {
    return new PostgresLink(server.url()::connect, List.of(), embedded);
  }

  private static Object run(PostgresLink link, String sql) throws SQLException {
    List<ResultTable> results =
        link.exchange(Allowance.forQueries(LIMIT, 1, 0), List.of(sql, "ROLLBACK"));
    return results.get(0).rows().get(0).get(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEndlessQueryRunsOutOfTimeAndTheNextDoesNot(boolean embedded) throws SQLException {
    PostgresLink link = link(embedded);

    assertThatThrownBy(() -> run(link, ENDLESS))
        .matches(e -> PostgresFailures.isOutOfTime((SQLException) e));

    assertThat(run(link, count(3))).isEqualTo(3L);
    link.disconnect();
  }

  @Test
  void theEmbeddedServerCountsOnlyProcessorTime() throws SQLException {
    PostgresLink link = link(true);

    assertThat(run(link, WAITING)).isEqualTo(7L);
    link.disconnect();
  }

  @Test
  void anotherServerGivesAsMuchMoreTimeAsItIsSlow() throws SQLException {
    try (Connection connection = server.url().connect()) {
      Jdbc.execute(
          connection,
          """
          CREATE SCHEMA slow;
          CREATE FUNCTION slow.generate_series(int, int) RETURNS SETOF int
            LANGUAGE sql AS 'SELECT 1 FROM pg_sleep(2)'""");
    }
    PostgresLink link =
        new PostgresLink(
            server.url()::connect, List.of("SET LOCAL search_path = slow, pg_catalog"), false);

    assertThat(run(link, WAITING)).isEqualTo(7L);
    link.disconnect();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aQueryThatSomeoneElseCancelsHasMetAFault(boolean embedded) {
    PostgresLink link = link(embedded);
    List<String> script =
        List.of("SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(30)", "ROLLBACK");

    assertThatThrownBy(() -> link.exchange(Allowance.forDdl(), script))
        .matches(e -> PostgresFailures.isFault((SQLException) e));
    link.disconnect();
  }

  @Test
  void timeThatASlowServerTookIsGivenBack() {
    Allowance allowance = Allowance.forQueries(Duration.ofSeconds(5), 100, 0);
    allowance.spend(Duration.ofSeconds(13));
    assertThat(allowance.time()).hasMillis(250);

    assertThat(allowance.stretch(1.1)).isFalse();
    assertThat(allowance.stretch(2)).isTrue();
    assertThat(allowance.time()).hasSeconds(10);
  }
}
