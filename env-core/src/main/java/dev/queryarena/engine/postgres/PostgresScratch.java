package dev.queryarena.engine.postgres;

import static java.util.stream.Collectors.joining;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.EngineInfo;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Limits;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Schema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** All that one engine adds to a server: scratch schemas, and a role that can only read them. */
final class PostgresScratch {
  /** Makes plans, and so counted work, the same on every run. */
  private static final Map<String, String> SETTINGS =
      new TreeMap<>(
          Map.of(
              "jit", "off",
              "max_parallel_workers_per_gather", "0",
              "synchronize_seqscans", "off",
              "standard_conforming_strings", "on",
              "synchronous_commit", "off",
              "TimeZone", "UTC",
              "work_mem", "4MB"));

  /** Only a superuser may set this. */
  private static final String LIMIT_ON_FILES = "temp_file_limit = '512MB'";

  private static final List<String> RECORDED =
      List.of("shared_buffers", "random_page_cost", "effective_cache_size", "fsync");

  /** On a server of our own, ordinary users lose all but what the JDBC driver itself reads. */
  private static final String HARDENING =
      """
      REVOKE TEMPORARY ON DATABASE postgres FROM PUBLIC;
      REVOKE ALL ON ALL TABLES IN SCHEMA pg_catalog FROM PUBLIC;
      REVOKE ALL ON SCHEMA information_schema, public FROM PUBLIC;
      GRANT SELECT ON pg_type, pg_namespace TO PUBLIC;
      GRANT EXECUTE ON FUNCTION set_config TO pg_read_all_data;
      DO $$ BEGIN EXECUTE (
        SELECT 'REVOKE EXECUTE ON FUNCTION ' || string_agg(oid::regprocedure::text, ', ')
            || ' FROM PUBLIC'
        FROM pg_proc
        WHERE proname ~ '^(pg_|lo_|txid_|ts_stat|set_config|current_setting|setseed)|_to_xml'
          AND proname <> 'pg_type_is_visible'
      ); END $$""";

  /**
   * A query that is still running would hold its tables. An idle connection is left alone, since it
   * may be a pooler's that merely still bears our name.
   */
  private static final String END_QUERIES =
      """
      SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE application_name = '%s' AND pid <> pg_backend_pid() AND state <> 'idle'
        AND pg_has_role(usesysid, 'USAGE')""";

  private static final String SCHEMAS =
      "SELECT nspname FROM pg_namespace WHERE starts_with(nspname, '%s_')";

  private final String name = "queryarena_" + UUID.randomUUID().toString().substring(0, 8);
  private final AtomicLong schemasCreated = new AtomicLong();
  private final PostgresExtensions extensions = new PostgresExtensions();
  private final ConnectionUrl owner;
  private final boolean embedded;
  private final boolean superuser;
  private final boolean pooled;
  private final boolean sendsPlans;
  private final EngineInfo info;

  /** The role's own login, where the server lets it in. */
  private volatile @Nullable ConnectionUrl reader;

  private boolean roleCreated;
  private volatile boolean removed;

  /** Changes nothing on the server yet. */
  PostgresScratch(ConnectionUrl url, boolean embedded) {
    this.embedded = embedded;
    owner = url.with("ApplicationName", name).poolable();
    try (Connection connection = owner.connect()) {
      superuser = Jdbc.text(connection, "SHOW is_superuser").equals("on");
      pooled = Jdbc.isPooled(connection);
      sendsPlans = Jdbc.text(connection, "SHOW cluster_name").equals(PostgresServer.NAME);
      Map<String, String> settings = new TreeMap<>(SETTINGS);
      settings.put("reader", "a role that can only SELECT");
      settings.put("server", embedded ? "embedded" : "existing");
      settings.put(
          "collation",
          Jdbc.text(
              connection, "SELECT datcollate FROM pg_database WHERE datname = current_database()"));
      for (String setting : RECORDED) {
        settings.put(setting, Jdbc.text(connection, "SHOW " + setting));
      }
      info =
          new EngineInfo(
              EngineKind.POSTGRES, Jdbc.text(connection, "SHOW server_version"), settings);
    } catch (SQLException e) {
      throw PostgresFailures.fault(e);
    }
  }

  /** Creates the role, or says what the user lacks. */
  synchronized void install() {
    String password = UUID.randomUUID().toString();
    try (Connection connection = connect(owner)) {
      String user = Jdbc.text(connection, "SELECT quote_ident(session_user)");
      requireRights(connection, user);
      List<String> script = new ArrayList<>(embedded ? List.of(HARDENING) : List.of());
      script.add("CREATE ROLE " + name + (pooled ? "" : " LOGIN PASSWORD '" + password + "'"));
      script.add("GRANT " + name + " TO " + user);
      if (superuser) {
        script.add("ALTER ROLE " + name + " SET " + LIMIT_ON_FILES);
      }
      Jdbc.execute(connection, script);
      roleCreated = true;
      if (!pooled) {
        // Left out, the database would default to the new user's name.
        reader = ifAdmitted(owner.as(name, password).withDatabase(connection.getCatalog()));
      }
    } catch (SQLException e) {
      throw PostgresFailures.fault(e);
    }
  }

  private void requireRights(Connection connection, String user) throws SQLException {
    String missing =
        Jdbc.text(
            connection,
            """
            SELECT concat_ws(' ',
              CASE WHEN NOT (rolsuper OR rolcreaterole)
                THEN format('ALTER ROLE %I CREATEROLE;', rolname) END,
              CASE WHEN NOT has_database_privilege(current_database(), 'CREATE')
                THEN format('GRANT CREATE ON DATABASE %I TO %I;', current_database(), rolname) END)
            FROM pg_roles WHERE rolname = current_user""");
    if (!missing.isEmpty()) {
      throw new HarnessFault(
          ("untrusted queries run only in a scratch schema, as a role that can read nothing else,"
                  + " and %s may not create these at %s. Have an administrator run `%s`, connect"
                  + " as a role with those rights, or leave out --db-connection to use the"
                  + " embedded PostgreSQL.")
              .formatted(user, owner, missing));
    }
  }

  private @Nullable ConnectionUrl ifAdmitted(ConnectionUrl login) throws SQLException {
    try {
      login.connect().close();
      return login;
    } catch (HarnessFault notAdmitted) {
      return null;
    }
  }

  EngineInfo info() {
    return info;
  }

  boolean sendsPlans() {
    return sendsPlans;
  }

  PostgresLink ownerLink() {
    return link(owner, List.of());
  }

  /**
   * A login of the role's own has no way back to the user's rights. A pooler or pg_hba.conf may
   * admit only users that it knows, and then each transaction of the user takes on the role.
   */
  PostgresLink readerLink() {
    ConnectionUrl login = reader;
    ConnectionUrl url =
        Objects.requireNonNullElse(login, owner)
            .with("preferQueryMode", "extendedCacheEverything")
            .with("binaryTransfer", "false")
            .with("maxResultBuffer", Integer.toString(Limits.RESULT_BYTES));
    if (login != null) {
      // Plans are kept on the server, since a search runs two queries many times over.
      return link(
          url.with("prepareThreshold", "2").with("preparedStatementCacheQueries", "32"), List.of());
    }
    String takeRole = "SET LOCAL ROLE " + name;
    return link(
        url, superuser ? List.of("SET LOCAL " + LIMIT_ON_FILES, takeRole) : List.of(takeRole));
  }

  private PostgresLink link(ConnectionUrl url, List<String> further) {
    List<String> settings = new ArrayList<>(embedded ? List.of() : settings("SET LOCAL"));
    settings.addAll(further);
    ConnectionUrl target =
        embedded ? url.with("socketFactory", ShortErrorSockets.class.getName()) : url;
    return new PostgresLink(() -> connect(target), settings, embedded);
  }

  private static List<String> settings(String command) {
    return SETTINGS.entrySet().stream()
        .map(setting -> command + " " + setting.getKey() + " = '" + setting.getValue() + "'")
        .toList();
  }

  private Connection connect(ConnectionUrl url) {
    Connection connection = url.connect();
    try {
      if (removed) {
        throw new SQLException("the engine has been closed");
      }
      if (embedded) {
        // No pooler stands before a server of our own, so once is enough.
        Jdbc.execute(connection, settings("SET"));
      } else if (!Jdbc.text(connection, "SHOW standard_conforming_strings").equals("on")) {
        // The driver splits scripts by the session's value, which poolers keep for each client.
        Jdbc.execute(connection, "SET standard_conforming_strings = on");
      }
      return connection;
    } catch (SQLException e) {
      Jdbc.closeQuietly(connection);
      throw PostgresFailures.fault(e);
    }
  }

  /** The way to a session that has the schema and the settings from its start. */
  ConnectionUrl urlOf(String schema) {
    return withSettings(owner.with("currentSchema", extensions.path(schema)));
  }

  static ConnectionUrl withSettings(ConnectionUrl url) {
    return url.with(
        "options",
        SETTINGS.entrySet().stream()
            .map(setting -> "-c " + setting.getKey() + "=" + setting.getValue())
            .collect(joining(" ")));
  }

  /** For a caller that changes settings as it likes. A pooler refuses or drops the options. */
  Connection connectUnpooled(String schema) {
    String refusal = poolerRefusal(owner);
    Connection connection;
    try {
      connection = connect(urlOf(schema));
    } catch (HarnessFault e) {
      throw pooled ? new HarnessFault(refusal, e) : e;
    }
    try {
      String source = "SELECT source FROM pg_settings WHERE name = 'work_mem'";
      if (pooled && !Jdbc.text(connection, source).equals("client")) {
        Jdbc.closeQuietly(connection);
        throw new HarnessFault(refusal);
      }
      // The driver's own choice overrides the options.
      Jdbc.execute(connection, "SET TimeZone = 'UTC'");
      return connection;
    } catch (SQLException e) {
      Jdbc.closeQuietly(connection);
      throw PostgresFailures.fault(e);
    }
  }

  static String poolerRefusal(ConnectionUrl pooler) {
    return "timing queries needs a session of its own, which the connection pooler at "
        + pooler
        + " does not give. Connect to PostgreSQL itself.";
  }

  /** The statement after which names are those of a scratch schema. */
  String enter(String schema) {
    return "SET LOCAL search_path = " + extensions.path(schema);
  }

  /** A name for a scratch schema, whose extensions are then in place. */
  String newSchemaName(Schema schema) {
    if (!extensions.lacking(schema).isEmpty()) {
      try (Connection connection = connect(owner)) {
        extensions.provide(schema, connection, name, embedded);
      } catch (SQLException e) {
        throw PostgresFailures.fault(e);
      }
    }
    return name + "_" + schemasCreated.incrementAndGet();
  }

  /** Creates a schema with these objects in it. */
  void create(PostgresLink link, String schema, List<String> ddl) throws SQLException {
    List<String> script = new ArrayList<>();
    script.add("CREATE SCHEMA " + schema);
    script.add(enter(schema));
    script.addAll(ddl);
    script.add("CREATE UNLOGGED TABLE " + name + " WITH (autovacuum_enabled = false) AS SELECT");
    script.add("GRANT USAGE ON SCHEMA " + schema + " TO " + name);
    script.add("GRANT SELECT ON ALL TABLES IN SCHEMA " + schema + " TO " + name);
    script.add("COMMIT");
    try {
      link.exchange(Allowance.forDdl(), script);
    } catch (SQLException e) {
      if (PostgresFailures.isFault(e) || PostgresFailures.isDenied(e)) {
        throw e;
      }
      throw new InputException(
          "PostgreSQL cannot create this schema: " + PostgresFailures.message(e), e);
    }
  }

  /**
   * Has a row in a scratch schema until a crash empties its tables. A connection that is new, or
   * goes through a pooler, would not notice that otherwise.
   */
  String canaryQuery() {
    return "SELECT FROM " + name;
  }

  void drop(PostgresLink link, String schema) throws SQLException {
    link.exchange(
        Allowance.forDdl(), List.of("DROP SCHEMA IF EXISTS " + schema + " CASCADE", "COMMIT"));
  }

  /**
   * Whether the server runs a query within ten seconds. One caller at a time takes a connection.
   */
  boolean answers() {
    ConnectionUrl probe = owner.with("connectTimeout", "10").with("socketTimeout", "10");
    synchronized (owner) {
      try (Connection connection = probe.connect()) {
        return Jdbc.text(connection, "SELECT 1").equals("1");
      } catch (SQLException | HarnessFault e) {
        return false;
      }
    }
  }

  /** Call it once the sessions are closed. */
  synchronized void removeAll() {
    removed = true;
    if (!roleCreated) {
      return;
    }
    roleCreated = false;
    try (Connection connection = owner.connect()) {
      Jdbc.execute(connection, END_QUERIES.formatted(name));
      // One at a time, since a transaction can hold only so many locks.
      for (String schema : Jdbc.texts(connection, SCHEMAS.formatted(name))) {
        Jdbc.execute(connection, "DROP SCHEMA IF EXISTS " + schema + " CASCADE");
      }
      Jdbc.execute(connection, "DROP ROLE " + name);
    } catch (SQLException | HarnessFault e) {
      System.err.println(
          "warning: the role and schemas named %s* are left at %s: %s"
              .formatted(name, owner, e.getMessage()));
    }
  }
}
