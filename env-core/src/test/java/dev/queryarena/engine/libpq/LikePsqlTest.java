package dev.queryarena.engine.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.io.UserCache;
import dev.queryarena.testing.Prerequisites;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The cases of {@code cases.txt}, on a primary with TLS and a standby without. */
class LikePsqlTest {
  private static final String SESSION =
      """
      SELECT format('user=%s db=%s app=%s path=%s zone=%s style=%s geqo=%s port=%s via=%s',
        current_user, current_database(), current_setting('application_name'),
        current_setting('search_path'), current_setting('TimeZone'), current_setting('DateStyle'),
        current_setting('geqo'), current_setting('port'),
        CASE WHEN inet_client_addr() IS NULL THEN 'socket' ELSE coalesce(version, 'plain') END)
      FROM pg_stat_ssl WHERE pid = pg_backend_pid()""";

  @TempDir private static Path folder;
  private static EmbeddedPostgres primary;
  private static EmbeddedPostgres standby;

  /** Holds a port, so that nothing listens there. */
  private static Socket closed;

  /** Lets a client in and never answers. */
  private static ServerSocket silent;

  private record Case(String since, String text, Map<String, String> variables, String expected) {
    static Case of(String line) {
      String filled =
          line.replace("{dir}", folder.toString())
              .replace("{port}", "" + primary.getPort())
              .replace("{standby}", "" + standby.getPort())
              .replace("{closed}", "" + closed.getLocalPort())
              .replace("{silent}", "" + silent.getLocalPort());
      List<String> fields = Splitter.on('|').trimResults().splitToList(filled);
      Map<String, String> variables = new HashMap<>();
      variables.put("HOME", folder + "/nobody");
      variables.put("PGHOST", "127.0.0.1");
      variables.put("PGPORT", "" + primary.getPort());
      variables.put("PGUSER", "postgres");
      variables.put("PGDATABASE", "postgres");
      variables.putAll(
          Splitter.on(';')
              .omitEmptyStrings()
              .withKeyValueSeparator(Splitter.on('=').limit(2))
              .split(fields.get(2)));
      return new Case(fields.get(0), fields.get(1), variables, fields.get(3));
    }

    ConnectionUrl url() {
      return ConnectionUrl.parse(text, name -> Optional.ofNullable(variables.get(name)));
    }

    boolean fails() {
      return expected.startsWith("!");
    }
  }

  private record Finished(int status, String output) {}

  @BeforeAll
  static void start() throws IOException, SQLException {
    Prerequisites.require(sh("openssl version").contains("OpenSSL 3"), "install OpenSSL 3");
    assertThat(sh(resource("files.sh") + "echo done")).endsWith("done\n");
    closed = new Socket();
    closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    try (EmbeddedPostgres first = server("primary").start();
        Connection connection = first.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE USER ann PASSWORD 's3:c\\ret'; CREATE USER old PASSWORD 's3cret';
          CREATE USER cert; CREATE USER secure; CREATE USER plain""");
    }
    assertThat(sh("cp -a primary standby && touch standby/standby.signal")).isEmpty();
    standby = server("standby").start();
    primary =
        server("primary")
            .setServerConfig("ssl", "on")
            .setServerConfig("ssl_cert_file", folder + "/server.crt")
            .setServerConfig("ssl_key_file", folder + "/server.key")
            .setServerConfig("ssl_ca_file", folder + "/ca.crt")
            .start();
  }

  private static EmbeddedPostgres.Builder server(String name) throws IOException {
    Path binaries = Files.createDirectories(UserCache.directory().resolve("postgres"));
    return EmbeddedPostgres.builder()
        .setOverrideWorkingDirectory(binaries.toFile())
        .setDataDirectory(folder.resolve(name))
        .setCleanDataDirectory(false)
        .setPGStartupWait(Duration.ofMinutes(1))
        .setLocaleConfig("locale", "C")
        .setServerConfig("listen_addresses", "127.0.0.1")
        .setServerConfig("unix_socket_directories", folder.toString())
        .setServerConfig("hba_file", folder + "/hba");
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable started : new AutoCloseable[] {primary, standby, closed, silent}) {
      if (started != null) {
        started.close();
      }
    }
  }

  static Stream<String> cases() throws IOException {
    return resource("cases.txt").lines().filter(line -> !line.isEmpty() && !line.startsWith("#"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void connectsAsStated(String line) throws SQLException {
    Case given = Case.of(line);
    if (given.fails()) {
      assertThatThrownBy(() -> session(given.url()), line)
          .as(line)
          .isInstanceOfAny(HarnessFault.class, InputException.class)
          .hasMessageContaining(given.expected().substring(2))
          .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("s3"));
    } else {
      assertThat(session(given.url())).as(line).contains(given.expected());
    }
  }

  /** The oracle for the cases. A psql on the path that is too old for one skips it. */
  @Tag("slow")
  @ParameterizedTest
  @MethodSource("cases")
  void soDoesPsql(String line) throws IOException {
    Case given = Case.of(line);
    String version = sh("psql --version").replaceAll("(?s)^psql \\S+ (\\d+).*", "$1");
    Prerequisites.require(version.matches("\\d+"), "install psql");
    assumeTrue(given.since().compareTo(version) <= 0);

    Finished psql = run(given.variables(), "psql", "-XAtw", "-c", SESSION, "-d", given.text());

    if (given.fails()) {
      assertThat(psql.status()).as(line + ": " + psql.output()).isEqualTo(2);
    } else {
      assertThat(psql.output()).as(line).contains(given.expected());
    }
  }

  @Test
  void balancingPicksEitherHostButKeepsARunOnOne() throws SQLException {
    Case given =
        Case.of(
            "16 | host=127.0.0.1,127.0.0.1 port={port},{standby} load_balance_hosts=random sslmode=disable | |");
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < 40 && seen.size() < 2; i++) {
      ConnectionUrl url = given.url();
      String session = session(url);
      assertThat(session(ConnectionUrl.exactly(url.withSecrets()))).isEqualTo(session);
      seen.add(session);
    }
    assertThat(seen).hasSize(2);
  }

  @Test
  void aQueryOnASocketCanBeCancelled() throws SQLException {
    try (Connection connection = Case.of("13 | host={dir} | |").url().connect();
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.execute("SELECT pg_sleep(60)"))
          .hasMessageContaining("canceling statement");
      assertThat(connection.isValid(60)).isTrue();
    }
  }

  private static String session(ConnectionUrl url) throws SQLException {
    try (Connection connection = url.connect();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(SESSION)) {
      row.next();
      return row.getString(1);
    }
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(LikePsqlTest.class, name), UTF_8);
  }

  private static String sh(String script) throws IOException {
    return run(Map.of(), "sh", "-c", script).output();
  }

  private static Finished run(Map<String, String> variables, String... command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().putAll(variables);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Finished(process.onExit().join().exitValue(), output);
  }
}
