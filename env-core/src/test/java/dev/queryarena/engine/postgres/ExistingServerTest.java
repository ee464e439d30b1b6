package dev.queryarena.engine.postgres;

import static dev.queryarena.engine.EngineContract.SCHEMA;
import static dev.queryarena.engine.EngineContract.failure;
import static dev.queryarena.engine.EngineContract.league;
import static dev.queryarena.engine.EngineContract.row;
import static dev.queryarena.engine.EngineContract.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure.Kind;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.PgBouncer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine as a guest: on a server of the user's, directly or through a pooler. */
@Timeout(120)
class ExistingServerTest {
  private static final String TRACES =
      """
      SELECT (SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'queryarena%')
           + (SELECT count(*) FROM pg_roles WHERE rolname LIKE 'queryarena%')""";

  private static final String SESSION =
      """
      SELECT name || '=' || setting FROM pg_settings
      UNION ALL SELECT 'user ' || current_user
      UNION ALL SELECT 'prepared ' || statement FROM pg_prepared_statements
      ORDER BY 1""";

  private static final List<Query> COUNT = List.of(Query.parse("SELECT count(*) FROM players"));
  private static final AtomicInteger GUESTS = new AtomicInteger();

  private static PostgresServer server;

  @BeforeAll
  static void start() {
    server = PostgresServer.embedded();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  /** A new user, who owns a database of the same name with a table of secrets. */
  private static String guest(String rights) throws SQLException {
    String user = "guest" + GUESTS.incrementAndGet();
    try (Connection admin = server.url().connect()) {
      Jdbc.execute(admin, "CREATE ROLE %s LOGIN %s PASSWORD 'pw'".formatted(user, rights));
      Jdbc.execute(admin, "CREATE DATABASE %s OWNER %1$s".formatted(user));
    }
    try (Connection own = direct(user).connect()) {
      Jdbc.execute(own, "CREATE TABLE secrets AS SELECT 42 AS secret");
    }
    return user;
  }

  private static ConnectionUrl direct(String user) {
    return server.url().as(user, "pw").withDatabase(user);
  }

  private static PgBouncer pooler(String user, int size) {
    return PgBouncer.inFrontOf(server.url().toString(), user, "pw", size);
  }

  private static ConnectionUrl through(PgBouncer pooler, String user) {
    return ConnectionUrl.parse(pooler.url(user));
  }

  private static List<String> ask(ConnectionUrl url, String sql) throws SQLException {
    try (Connection connection = url.connect()) {
      return Jdbc.texts(connection, sql);
    }
  }

  private static Outcome run(Engine engine, String sql) {
    return engine.run(List.of(league(1)), List.of(Query.trusted(sql))).get(0).get(0);
  }

  /** Every way to use an engine, with failures, and often enough for the driver to prepare. */
  private static void exercise(Engine engine) {
    for (int teams = 0; teams < 7; teams++) {
      assertThat(rows(engine.replay(league(teams), COUNT).get(0)))
          .containsExactly(row(10L * teams));
    }
    assertThat(rows(engine.measure(league(30), COUNT.get(0), 10_000).outcome()))
        .containsExactly(row(300L));
    Snapshot broken = new Snapshot(SCHEMA, Map.of("players", List.of(row(1L << 40, null, 0L))));
    assertThat(failure(engine.replay(broken, COUNT).get(0))).isEqualTo(Kind.BAD_DATA);
    assertThat(failure(engine.explain(broken, COUNT.get(0)))).isEqualTo(Kind.BAD_DATA);
    assertThat(failure(run(engine, "SELECT 1 / id FROM teams"))).isEqualTo(Kind.RUNTIME_ERROR);
    assertThat(rows(run(engine, "SELECT set_config('work_mem', '1GB', false)"))).hasSize(1);
    for (String forbidden :
        List.of(
            "DELETE FROM players",
            "TABLE secrets",
            "SELECT 1; COMMIT; RESET ROLE; DROP TABLE public.secrets")) {
      assertThat(failure(run(engine, forbidden))).isIn(Kind.REFUSED, Kind.INVALID);
    }
    assertThat(failure(run(engine, "SELECT query_to_xml('TABLE public.secrets', true, true, '')")))
        .isEqualTo(Kind.REFUSED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SUPERUSER", "CREATEROLE"})
  void aServerIsLeftAsItWas(String rights) throws SQLException {
    ConnectionUrl url = direct(guest(rights));
    try (Engine engine = Engines.postgres(url)) {
      exercise(engine);
      assertThat(rows(run(engine, "SELECT session_user LIKE 'queryarena%'")))
          .containsExactly(row(true));
      assertThat(ask(url, TRACES)).isNotEqualTo(List.of("0"));
    }
    assertThat(ask(url, TRACES)).containsExactly("0");
    assertThat(ask(url, "TABLE secrets")).containsExactly("42");
  }

  @ParameterizedTest
  @CsvSource({"SUPERUSER, 1", "CREATEROLE, 1", "CREATEROLE, 3"})
  void aPoolsOtherClientsInheritNothing(String rights, int poolSize) throws Exception {
    String user = guest(rights);
    try (PgBouncer pooler = pooler(user, poolSize)) {
      ConnectionUrl url = through(pooler, user);
      openServerConnections(url, poolSize);
      List<String> before = ask(url, SESSION);
      try (Engine engine = Engines.postgres(url)) {
        exercise(engine);
        for (int i = 0; i < poolSize; i++) {
          assertThat(ask(url, SESSION)).isEqualTo(before);
        }
        assertThat(ask(url, TRACES)).isNotEqualTo(List.of("0"));
      }
      assertThat(ask(url, SESSION)).isEqualTo(before);
      assertThat(ask(url, TRACES)).containsExactly("0");
      assertThat(ask(url, "TABLE secrets")).containsExactly("42");
    }
  }

  private static void openServerConnections(ConnectionUrl url, int count) throws SQLException {
    if (count > 0) {
      try (Connection connection = url.connect()) {
        Jdbc.execute(connection, "BEGIN");
        openServerConnections(url, count - 1);
        Jdbc.execute(connection, "COMMIT");
      }
    }
  }

  @Test
  void closingInTheMiddleOfAQueryLeavesNothingAndGivesNoVerdict() throws Exception {
    String user = guest("CREATEROLE");
    String sleepers = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    try (PgBouncer pooler = pooler(user, 1)) {
      CompletableFuture<Outcome> outcome;
      try (Engine engine = Engines.postgres(through(pooler, user))) {
        outcome =
            CompletableFuture.supplyAsync(() -> run(engine, "SELECT pg_sleep(99) FROM teams"));
        while (ask(server.url(), sleepers).isEmpty()) {
          Thread.sleep(20);
        }
      }
      assertThatThrownBy(outcome::join).hasCauseInstanceOf(HarnessFault.class);
      assertThat(ask(direct(user), TRACES)).containsExactly("0");
    }
  }

  @Test
  void timingRefusesAPooler() throws Exception {
    String user = guest("CREATEROLE");
    try (PgBouncer pooler = pooler(user, 1);
        Engine engine = Engines.postgres(through(pooler, user))) {
      assertThatThrownBy(() -> engine.open(SCHEMA))
          .isInstanceOf(HarnessFault.class)
          .hasMessageContaining("Connect to PostgreSQL itself");
    }
  }

  @Test
  void aUserWhoCannotCreateTheSandboxIsToldTheGrantsThatSuffice() throws SQLException {
    String user = guest("NOCREATEROLE");
    ConnectionUrl url = direct(user).withDatabase("postgres");
    String grants =
        "ALTER ROLE %s CREATEROLE; GRANT CREATE ON DATABASE postgres TO %1$s;".formatted(user);

    assertThatThrownBy(() -> Engines.postgres(url))
        .isInstanceOf(HarnessFault.class)
        .hasMessageContaining(grants);
    assertThat(ask(url, TRACES)).containsExactly("0");

    try (Connection admin = server.url().connect()) {
      Jdbc.execute(admin, grants);
    }
    try (Engine engine = Engines.postgres(url)) {
      assertThat(rows(engine.replay(league(1), COUNT).get(0))).containsExactly(row(10L));
    }
  }

  @Test
  void aSchemaThatCannotBeCreatedLeaksNoConnection() throws Exception {
    String user = guest("CREATEROLE");
    // No index can hold JSON, which only the engine knows.
    List<ColumnDef> columns = List.of(new ColumnDef("doc", ColumnType.of(Type.JSON), false));
    TableDef table =
        new TableDef("t", columns, List.of("doc"), List.of(), List.of(), List.of(), List.of());
    Schema schema = new Schema(List.of(table), List.of());
    String connections = "SELECT pid FROM pg_stat_activity WHERE usename = '" + user + "'";
    try (Engine engine = Engines.postgres(direct(user))) {
      assertThatThrownBy(() -> engine.open(schema)).isInstanceOf(InputException.class);
      // A process takes a moment to notice that its client has gone.
      for (int i = 0; i < 100 && !ask(server.url(), connections).isEmpty(); i++) {
        Thread.sleep(50);
      }
      assertThat(ask(server.url(), connections)).isEmpty();
    }
  }

  @Test
  void lostConnectionsAreOpenedAgain() throws SQLException {
    String user = guest("CREATEROLE");
    try (Engine engine = Engines.postgres(direct(user))) {
      engine.replay(league(1), COUNT);
      assertThat(
              ask(
                  server.url(),
                  "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '%s'"
                      .formatted(user)))
          .hasSizeGreaterThanOrEqualTo(2);

      assertThat(rows(engine.replay(league(2), COUNT).get(0))).containsExactly(row(20L));
    }
  }

  @Test
  void tablesThatACrashHasEmptiedAreFilledAgain() throws SQLException {
    ConnectionUrl url = direct(guest("CREATEROLE"));
    Snapshot league = league(2);
    try (Engine engine = Engines.postgres(url);
        Connection connection = url.connect()) {
      engine.replay(league, COUNT);
      // As a crash looks from behind a pooler, which keeps its clients connected.
      String unlogged =
          "SELECT string_agg(oid::regclass::text, ', ') FROM pg_class"
              + " WHERE relpersistence = 'u' AND relkind = 'r'";
      Jdbc.execute(connection, "TRUNCATE " + Jdbc.text(connection, unlogged));

      assertThat(rows(engine.replay(league, COUNT).get(0))).containsExactly(row(20L));
    }
  }

  @Test
  void oldFashionedStringsInTheUsersDefaultsChangeNoQuery() throws SQLException {
    String user = guest("CREATEROLE");
    try (Connection admin = server.url().connect()) {
      Jdbc.execute(admin, "ALTER DATABASE " + user + " SET standard_conforming_strings = off");
    }
    try (Engine engine = Engines.postgres(direct(user))) {
      assertThat(rows(run(engine, "SELECT 'a\\'"))).containsExactly(row("a\\"));
    }
  }
}
