package dev.queryarena.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.HarnessFault;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineContract;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure.Kind;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.sql.Query;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresEngineTest extends EngineContract {
  private static final String TRACES =
      """
      SELECT (SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'queryarena%')
           + (SELECT count(*) FROM pg_roles WHERE rolname LIKE 'queryarena%')""";

  @Override
  protected Engine start() {
    return Engines.postgres();
  }

  private ConnectionUrl url() {
    return engine.url().orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM players FOR UPDATE",
        "SELECT pg_sleep(0)",
        "SELECT pg_advisory_lock(1)",
        "SELECT set_config('statement_timeout', '0', false)",
        "SELECT * FROM pg_class",
        "SELECT * FROM information_schema.tables",
        "SELECT query_to_xml('SELECT 1', true, true, '')",
      })
  void privilegesRefuseLocksSettingsAndCatalogs(String sql) {
    assertThat(failure(run(league(1), sql))).isEqualTo(Kind.REFUSED);
  }

  @Test
  void aTransactionElsewhereChangesNoPlan() throws SQLException {
    Query query = Query.parse("SELECT count(*) FROM players WHERE id > 2000");
    Outcome alone = engine.explain(league(300), query);
    try (Connection other = url().connect()) {
      Jdbc.execute(other, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");

      assertThat(engine.explain(league(300), query)).isEqualTo(alone);
    }
  }

  @Test
  void theSuperuserNeedsItsPassword() {
    assertThatThrownBy(() -> url().as("postgres", "wrong-secret").connect())
        .isInstanceOf(HarnessFault.class)
        .hasMessageNotContaining("wrong-secret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SUPERUSER", "CREATEROLE", "NOCREATEROLE"})
  void anExistingServerIsLeftAsItWas(String rights) throws SQLException {
    String user = "guest_" + rights.length();
    try (Connection admin = url().connect()) {
      Jdbc.execute(admin, "CREATE ROLE %s LOGIN %s PASSWORD 'pw'".formatted(user, rights));
      Jdbc.execute(admin, "CREATE DATABASE %s OWNER %1$s".formatted(user));
    }
    ConnectionUrl guest = url().as(user, "pw").withDatabase(user);
    try (Connection observer = guest.connect()) {
      String before = Jdbc.text(observer, TRACES);
      try (Engine existing = Engines.postgres(guest)) {
        List<Outcome> outcomes =
            existing.replay(
                league(2),
                List.of(
                    Query.parse("SELECT count(*) FROM players"),
                    Query.trusted("DELETE FROM players")));
        assertThat(rows(outcomes.get(0))).containsExactly(row(20L));
        assertThat(failure(outcomes.get(1))).isEqualTo(Kind.REFUSED);
        assertThat(Jdbc.text(observer, TRACES)).isNotEqualTo(before);
      }
      assertThat(Jdbc.text(observer, TRACES)).isEqualTo(before);
    }
  }

  @Test
  void aLostConnectionIsAFaultAndTheNextCallRecovers() throws SQLException {
    try (Engine second = Engines.postgres(url());
        Connection admin = url().connect()) {
      List<Query> query = List.of(Query.parse("SELECT count(*) FROM teams"));
      second.replay(league(1), query);
      Jdbc.execute(
          admin,
          """
          SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
          WHERE backend_start > (SELECT backend_start FROM pg_stat_activity WHERE pid = pg_backend_pid())
            AND backend_type = 'client backend'""");
      assertThatThrownBy(() -> second.replay(league(2), query)).isInstanceOf(HarnessFault.class);
      assertThat(rows(second.replay(league(2), query).get(0))).containsExactly(row(2L));
    }
  }

  /** Starts a server, prints its folder and waits to be killed. */
  static final class Host {
    public static void main(String[] args) throws Exception {
      System.out.println(
          Jdbc.text(PostgresServer.embedded().url().connect(), "SHOW data_directory"));
      Thread.sleep(60_000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-TERM", "-KILL"})
  void theServerEndsWithItsProcess(String signal) throws Exception {
    Process host =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Host.class.getName())
            .start();
    Path data;
    try (BufferedReader output = host.inputReader()) {
      data = Path.of(output.readLine());
    }
    long serverPid = Long.parseLong(Files.readAllLines(data.resolve("postmaster.pid")).get(0));
    ProcessHandle server = ProcessHandle.of(serverPid).orElseThrow();
    List<ProcessHandle> reapers = host.children().toList();

    new ProcessBuilder("sh", "-c", "kill " + signal + " " + host.pid()).start().waitFor();

    server.onExit().get(2, TimeUnit.MINUTES);
    for (ProcessHandle reaper : reapers) {
      reaper.onExit().get(2, TimeUnit.MINUTES);
    }
    assertThat(data).doesNotExist();
  }
}
