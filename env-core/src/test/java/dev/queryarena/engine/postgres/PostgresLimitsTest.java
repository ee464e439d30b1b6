package dev.queryarena.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.engine.ResultTable;
import java.io.IOException;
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

  private static Process shell(String script, Object pid) throws IOException {
    return new ProcessBuilder("sh", "-c", script, "sh", pid.toString()).start();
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

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aQueryThatGetsLittleOfAProcessorStillEnds(boolean embedded) throws Exception {
    PostgresLink link = link(embedded);
    Object pid = run(link, "SELECT pg_backend_pid()");
    Process throttle =
        shell("while kill -STOP $1; do sleep 0.25; kill -CONT $1; sleep 0.02; done", pid);
    try {
      assertThat(run(link, count(1_500_000))).isEqualTo(1_500_000L);
    } finally {
      throttle.destroyForcibly().waitFor();
      shell("kill -CONT $1", pid).waitFor();
      link.disconnect();
    }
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
