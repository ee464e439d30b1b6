package dev.queryarena.advisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import dev.queryarena.advisor.demo.DemoDatabase;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.testing.PgBouncer;
import dev.queryarena.testing.Prerequisites;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;

/** A database of its own on one shared cluster of Debian's PostgreSQL 15, which has HypoPG. */
public record TestServer(String name, ConnectionUrl url) {
  private static final Path BINARIES = Path.of("/usr/lib/postgresql/15");
  private static final Path HYPOPG = BINARIES.resolve("lib/hypopg.so");
  private static final Supplier<Integer> PORT = Suppliers.memoize(TestServer::start);

  /** The demo's tables, without HypoPG. */
  public static TestServer demo() {
    return copyOf("demo");
  }

  public static TestServer empty() {
    return copyOf("template1");
  }

  public TestServer withHypoPg() {
    return run("CREATE EXTENSION hypopg");
  }

  public PgBouncer pooler(int backends) {
    return PgBouncer.inFrontOf(address(PORT.get(), name), "postgres", "unchecked", backends);
  }

  public TestServer behind(PgBouncer pooler) {
    return new TestServer(name, ConnectionUrl.exactly(pooler.url(name)));
  }

  public TestServer run(String... statements) {
    try (Connection connection = url.connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
      return this;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public List<String> column(String query) {
    try (Connection connection = url.connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The definitions of the indexes that are not primary keys. */
  public List<String> indexes() {
    return column(
        """
        SELECT indexdef FROM pg_indexes
        WHERE schemaname <> 'pg_catalog' AND indexname NOT LIKE '%pkey'""");
  }

  /** By pg_dump, without the lines that hold its random key. */
  public List<String> dump() {
    return program("pg_dump", address(PORT.get(), name))
        .lines()
        .filter(line -> !line.matches("\\\\(un)?restrict .*"))
        .toList();
  }

  private static TestServer copyOf(String template) {
    Prerequisites.require(Files.exists(HYPOPG), "install the package postgresql-15-hypopg");
    String name = "test_" + UUID.randomUUID().toString().substring(0, 8);
    at(PORT.get(), "postgres").run("CREATE DATABASE " + name + " TEMPLATE " + template);
    return at(PORT.get(), name);
  }

  private static TestServer at(int port, String database) {
    return new TestServer(database, ConnectionUrl.exactly(address(port, database)));
  }

  private static String address(int port, String database) {
    return "postgresql://postgres@127.0.0.1:" + port + "/" + database + "?sslmode=disable";
  }

  private static int start() {
    String data =
        Path.of(System.getProperty("java.io.tmpdir"), "pg-" + UUID.randomUUID()).toString();
    int port = freePort();
    program("initdb", "--no-sync", "--locale=C.UTF-8", "-Atrust", "-Upostgres", "-D", data);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(data)));
    String options =
        "-F -h 127.0.0.1 -k '' -p %d -c shared_preload_libraries=pg_stat_statements -c autovacuum=off -c jit=off"
            .formatted(port);
    program("pg_ctl", "start", "-D", data, "-l", data + "/log", "-o", options);
    at(port, "postgres").run("CREATE DATABASE demo");
    DemoDatabase.load(at(port, "demo").url());
    return port;
  }

  private static void stop(String data) {
    program("pg_ctl", "stop", "-D", data, "-m", "immediate");
    FileUtils.deleteQuietly(new File(data));
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs one of PostgreSQL's programs, which refuse to be root, and returns its output. */
  private static String program(String name, String... arguments) {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("/usr/sbin/runuser", "-u", "postgres", "--"));
    }
    command.add(BINARIES + "/bin/" + name);
    command.addAll(List.of(arguments));
    try {
      Process process =
          new ProcessBuilder(command)
              .directory(BINARIES.toFile())
              .redirectErrorStream(true)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as(output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
