package dev.queryarena.engine.postgres;

import static dev.queryarena.engine.EngineContract.league;
import static dev.queryarena.engine.EngineContract.row;
import static dev.queryarena.engine.EngineContract.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the embedded server starts, dies and ends. */
@Timeout(240)
class EmbeddedServerTest {
  private static final String BUSY_READER =
      "SELECT pid FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'SELECT count(*) + 0%'";

  private static List<String> ask(Engine engine, String sql) throws SQLException {
    try (Connection connection = engine.url().orElseThrow().connect()) {
      return Jdbc.texts(connection, sql);
    }
  }

  private static ProcessHandle postmaster(Path data) throws IOException {
    String pid = Files.readAllLines(data.resolve("postmaster.pid")).get(0);
    return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
  }

  @Test
  void aDeadServerIsReplacedWithoutACall() throws Exception {
    Snapshot league = league(2);
    List<Query> count = List.of(Query.parse("SELECT count(*) FROM players"));
    try (Engine engine = Engines.postgres()) {
      engine.replay(league, count);
      assertThat(engine.isAvailable()).isTrue();
      Path data = Path.of(ask(engine, "SHOW data_directory").get(0));

      ProcessHandle postmaster = postmaster(data);
      postmaster.destroyForcibly();
      postmaster.onExit().join();

      assertThat(engine.isAvailable()).isFalse();
      while (!engine.isAvailable()) {
        Thread.sleep(100);
      }
      assertThat(rows(engine.replay(league, count).get(0))).containsExactly(row(20L));
      assertThat(data).doesNotExist();
    }
  }

  @Test
  @Tag("slow")
  void aCallOutlivesTheDeathOfItsServer() throws Exception {
    Query slow =
        Query.parse(
            "SELECT count(*) + 0 FROM players a, players b, players c WHERE a.id + b.id > -c.id");
    try (Engine engine = Engines.postgres()) {
      Path data = Path.of(ask(engine, "SHOW data_directory").get(0));
      var outcomes = CompletableFuture.supplyAsync(() -> engine.replay(league(20), List.of(slow)));
      List<String> readers = List.of();
      while (readers.isEmpty()) {
        readers = ask(engine, BUSY_READER);
      }

      postmaster(data).destroyForcibly();
      ProcessHandle.of(Long.parseLong(readers.get(0))).orElseThrow().destroyForcibly();

      assertThat(rows(outcomes.join().get(0))).containsExactly(row(200L * 200 * 200 - 1));
      assertThat(ask(engine, "SHOW data_directory")).doesNotContain(data.toString());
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

  private static ProcessBuilder host(String temporaryFolder) {
    return new ProcessBuilder(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-Djava.io.tmpdir=" + temporaryFolder,
        "-cp",
        System.getProperty("java.class.path"),
        Host.class.getName());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-TERM", "-KILL"})
  @Tag("slow")
  void theServerEndsWithItsProcess(String signal) throws Exception {
    assertStartsAndEnds(host(System.getProperty("java.io.tmpdir")).start(), signal);
  }

  @Test
  @Tag("slow")
  void aHomeThatCannotBeWrittenIsNotNeeded(@TempDir Path folder) throws Exception {
    ProcessBuilder host = host(folder.toString());
    host.environment().keySet().removeAll(List.of("QUERYARENA_CACHE", "XDG_CACHE_HOME"));
    // Unlike a lack of permission, this stops root too.
    host.environment().put("HOME", Files.createFile(folder.resolve("home")).toString());

    assertStartsAndEnds(host.start(), "-TERM");
  }

  private static void assertStartsAndEnds(Process host, String signal) throws Exception {
    Path data;
    try (BufferedReader output = host.inputReader()) {
      data = Path.of(output.readLine());
    }
    ProcessHandle server = postmaster(data);
    List<ProcessHandle> reapers = host.children().toList();

    new ProcessBuilder("sh", "-c", "kill " + signal + " " + host.pid()).start().waitFor();

    server.onExit().get(2, TimeUnit.MINUTES);
    for (ProcessHandle reaper : reapers) {
      reaper.onExit().get(2, TimeUnit.MINUTES);
    }
    assertThat(data).doesNotExist();
  }
}
