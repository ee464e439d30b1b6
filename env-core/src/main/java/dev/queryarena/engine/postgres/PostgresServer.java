package dev.queryarena.engine.postgres;

import dev.queryarena.HarnessFault;
import dev.queryarena.engine.AtExit;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.io.UserCache;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A private PostgreSQL on loopback, with the C collation and UTC. It ends when it is closed or when
 * this process ends in any way, and its files go unless they are to last.
 */
public final class PostgresServer implements AutoCloseable {
  /** A server of this name sends a query's plan along with its rows, to anyone who asks. */
  static final String NAME = "queryarena-embedded";

  /**
   * Waits for the end of its input, which comes even if the JVM is killed outright, then stops the
   * server. It first lets a start that is under way get as far as writing its process id.
   */
  private static final String REAPER =
      """
      trap '' INT TERM HUP
      read -r closed
      if [ -z "$closed" ] && [ ! -f "$1/postmaster.opts" ]; then sleep 3; fi
      if read -r pid < "$1/postmaster.pid" && [ "$pid" -gt 0 ]; then
        kill -QUIT "$pid"; kill -CONT "$pid"
        tries=0
        while [ -f "$1/postmaster.pid" ] && kill -0 "$pid" && [ $((tries += 1)) -lt 500 ]; do
          sleep 0.02
        done
      fi
      if [ "$2" = false ]; then rm -rf "$1"; fi
      """;

  private final Process reaper;
  private final ConnectionUrl url;
  private final Runnable cancelStopAtExit;

  private PostgresServer(Process reaper, ConnectionUrl url) {
    this.reaper = reaper;
    this.url = url;
    this.cancelStopAtExit = AtExit.register(() -> stop(reaper));
  }

  public static PostgresServer embedded() {
    return launch(null, UUID.randomUUID().toString());
  }

  /** On files that stay. The folder is empty, or was last used with the same password. */
  static PostgresServer lasting(Path data, String password) {
    return launch(data, password);
  }

  private static PostgresServer launch(@Nullable Path kept, String password) {
    Process reaper = null;
    try {
      Path data = kept == null ? Files.createTempDirectory("queryarena-postgres") : kept;
      reaper =
          new ProcessBuilder(
                  "sh",
                  "-c",
                  REAPER,
                  "queryarena-reaper",
                  data.toString(),
                  String.valueOf(kept != null))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      return new PostgresServer(
          reaper, requirePassword(start(data, kept != null, password), data, password));
    } catch (IOException | SQLException | RuntimeException | ExceptionInInitializerError e) {
      if (reaper != null) {
        stop(reaper);
      }
      throw new HarnessFault(
          "the embedded PostgreSQL did not start ("
              + (e.getCause() == null ? e : e.getCause()).getMessage()
              + "); as root it needs `unshare -U`. Name a server with --db-connection instead.",
          e);
    }
  }

  private static EmbeddedPostgres start(Path data, boolean lasting, String password)
      throws IOException {
    // The library's default is a folder in /tmp that the first user to run it would own.
    Path binaries = UserCache.writable("postgres");
    EmptyCluster cluster = new EmptyCluster(binaries);
    boolean restored = Files.exists(data.resolve("PG_VERSION")) || cluster.restore(data);
    return EmbeddedPostgres.builder()
        .setCleanDataDirectory(!restored)
        .setDataDirectoryCustomizer(restored ? unused -> {} : unused -> cluster.save(data))
        .setOverrideWorkingDirectory(binaries.toFile())
        .setDataDirectory(data)
        .setConnectConfig("password", password)
        .setServerConfig("fsync", lasting ? "on" : "off")
        // A table that one transaction creates and fills is then not written twice.
        .setServerConfig("wal_level", lasting ? "minimal" : "replica")
        .setServerConfig("max_wal_senders", "0")
        .setRegisterShutdownHook(false)
        .setPGStartupWait(Duration.ofMinutes(1))
        .setLocaleConfig("locale", "C")
        .setServerConfig("listen_addresses", "127.0.0.1")
        .setServerConfig("unix_socket_directories", "")
        // Each of an engine's sessions takes two, and a benchmark's fork has an engine too.
        .setServerConfig(
            "max_connections",
            Integer.toString(100 + 8 * Runtime.getRuntime().availableProcessors()))
        // The library reads the log line by line, and an error may quote a value of any size.
        .setServerConfig("log_min_messages", "fatal")
        .setServerConfig("full_page_writes", "off")
        .setServerConfig("shared_preload_libraries", "pg_stat_statements,auto_explain")
        .setServerConfig("cluster_name", NAME)
        .setServerConfig("auto_explain.log_level", "notice")
        .setServerConfig("auto_explain.log_format", "json")
        .setServerConfig("auto_explain.log_analyze", "on")
        .setServerConfig("auto_explain.log_timing", "off")
        .start();
  }

  /** The library trusts every local user as the superuser. */
  private static ConnectionUrl requirePassword(EmbeddedPostgres server, Path data, String password)
      throws IOException, SQLException {
    ConnectionUrl url =
        ConnectionUrl.exactly("postgresql://127.0.0.1:" + server.getPort() + "/postgres")
            .as("postgres", password)
            .with("sslmode", "disable")
            .with("gssEncMode", "disable");
    try (Connection connection = url.connect()) {
      Jdbc.execute(connection, "ALTER ROLE postgres PASSWORD '" + password + "'");
      Files.writeString(data.resolve("pg_hba.conf"), "host all all 127.0.0.1/32 password\n");
      Jdbc.execute(connection, "GRANT SET ON PARAMETER auto_explain.log_min_duration TO PUBLIC");
      Jdbc.execute(connection, "SELECT pg_reload_conf()");
    }
    return url;
  }

  /** The superuser's login to the database {@code postgres}. */
  public ConnectionUrl url() {
    return url;
  }

  @Override
  public void close() {
    stop(reaper);
    cancelStopAtExit.run();
  }

  private static void stop(Process reaper) {
    try (var input = reaper.outputWriter()) {
      input.write("closed\n");
    } catch (IOException alreadyStopped) {
      // Nothing is left to tell.
    }
    reaper.onExit().join();
  }
}
