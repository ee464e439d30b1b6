package dev.queryarena.engine.postgres;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.EngineInfo;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.sql.Limits;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** All that one engine adds to a server: scratch schemas, and a role that can only read them. */
final class PostgresScratch {
  /** Makes plans, and so counted work, the same on every run. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "jit", "off",
          "max_parallel_workers_per_gather", "0",
          "synchronize_seqscans", "off",
          "standard_conforming_strings", "on",
          "synchronous_commit", "off",
          "TimeZone", "UTC",
          "work_mem", "4MB");

  private static final List<String> RECORDED =
      List.of("shared_buffers", "random_page_cost", "effective_cache_size", "fsync");

  /** On a server of our own, ordinary users lose all but what the JDBC driver itself reads. */
  private static final String HARDENING =
      """
      REVOKE TEMPORARY ON DATABASE postgres FROM PUBLIC;
      REVOKE ALL ON ALL TABLES IN SCHEMA pg_catalog FROM PUBLIC;
      REVOKE ALL ON SCHEMA information_schema, public FROM PUBLIC;
      GRANT SELECT ON pg_type, pg_namespace TO PUBLIC;
      DO $$ BEGIN EXECUTE (
        SELECT 'REVOKE EXECUTE ON FUNCTION ' || string_agg(oid::regprocedure::text, ', ')
            || ' FROM PUBLIC'
        FROM pg_proc
        WHERE proname ~ '^(pg_|lo_|txid_|ts_stat|set_config|current_setting|setseed)|_to_xml'
          AND proname <> 'pg_type_is_visible'
      ); END $$""";

  private final String name = "queryarena_" + UUID.randomUUID().toString().substring(0, 8);
  private final AtomicLong schemasCreated = new AtomicLong();
  private final Set<String> schemas = ConcurrentHashMap.newKeySet();
  private final ConnectionUrl owner;
  private final ConnectionUrl reader;
  private final EngineInfo info;
  private boolean roleCreated;
  private boolean removed;

  PostgresScratch(ConnectionUrl url, boolean ownServer) {
    owner = url.with("ApplicationName", name);
    try (Connection connection = connectOwner()) {
      if (ownServer) {
        Jdbc.execute(connection, HARDENING);
      }
      Map<String, String> settings = new TreeMap<>(SETTINGS);
      reader = createReader(connection, settings);
      settings.put("server", ownServer ? "embedded" : "existing");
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

  private ConnectionUrl createReader(Connection connection, Map<String, String> settings)
      throws SQLException {
    String password = UUID.randomUUID().toString();
    try {
      Jdbc.execute(connection, "CREATE ROLE " + name + " LOGIN PASSWORD '" + password + "'");
      roleCreated = true;
      if (Jdbc.text(connection, "SHOW is_superuser").equals("on")) {
        Jdbc.execute(connection, "ALTER ROLE " + name + " SET temp_file_limit = '512MB'");
      }
      // Left out, the database would default to the new user's name.
      ConnectionUrl login = owner.as(name, password).withDatabase(connection.getCatalog());
      login.connect().close();
      settings.put("reader", "a role that can only SELECT");
      return login;
    } catch (SQLException | HarnessFault e) {
      System.err.println(
          "warning: no read-only role can be created and log in at "
              + owner
              + ", so only the parser gate and read-only transactions confine queries");
      settings.put("reader", "the given user, in read-only transactions");
      return owner;
    }
  }

  EngineInfo info() {
    return info;
  }

  ConnectionUrl urlOf(String schema) {
    StringJoiner options = new StringJoiner(" ");
    SETTINGS.forEach((setting, value) -> options.add("-c " + setting + "=" + value));
    return owner.with("currentSchema", schema).with("options", options.toString());
  }

  Connection connectOwner() throws SQLException {
    return configure(owner.connect());
  }

  Connection connectReader() throws SQLException {
    Connection connection =
        configure(
            reader
                // Plans are kept on the server, since a search runs two queries many times over.
                .with("preferQueryMode", "extendedCacheEverything")
                .with("prepareThreshold", "2")
                .with("preparedStatementCacheQueries", "32")
                .with("binaryTransfer", "false")
                .with("maxResultBuffer", Integer.toString(Limits.RESULT_BYTES))
                .connect());
    Jdbc.execute(connection, "SET default_transaction_read_only = on");
    return connection;
  }

  private static Connection configure(Connection connection) throws SQLException {
    Jdbc.execute(
        connection,
        SETTINGS.entrySet().stream()
            .map(setting -> "SET " + setting.getKey() + " = '" + setting.getValue() + "'")
            .toList());
    return connection;
  }

  /** Creates a schema with these objects in it, leaves it as the search path, and names it. */
  String create(Connection connection, List<String> ddl) throws SQLException {
    String schema = name + "_" + schemasCreated.incrementAndGet();
    List<String> script = new ArrayList<>();
    script.add("CREATE SCHEMA " + schema);
    script.add("SET search_path = " + schema);
    script.addAll(ddl);
    if (roleCreated) {
      script.add("GRANT USAGE ON SCHEMA " + schema + " TO " + name);
      script.add("GRANT SELECT ON ALL TABLES IN SCHEMA " + schema + " TO " + name);
    }
    schemas.add(schema);
    try {
      Jdbc.execute(connection, script);
    } catch (SQLException e) {
      if (PostgresFailures.isFault(e) || PostgresFailures.isDenied(e)) {
        throw e;
      }
      throw new InputException(
          "PostgreSQL cannot create this schema: " + PostgresFailures.message(e), e);
    }
    return schema;
  }

  void drop(Connection connection, String schema) throws SQLException {
    Jdbc.execute(connection, "DROP SCHEMA IF EXISTS " + schema + " CASCADE");
    schemas.remove(schema);
  }

  synchronized void removeAll() {
    if (removed) {
      return;
    }
    removed = true;
    try (Connection connection = connectOwner()) {
      // A query that is still running would hold its tables.
      Jdbc.execute(
          connection,
          """
          SELECT pg_terminate_backend(pid) FROM pg_stat_activity
          WHERE application_name = '%s' AND pid <> pg_backend_pid()
            AND pg_has_role(usesysid, 'USAGE')"""
              .formatted(name));
      for (String schema : schemas) {
        drop(connection, schema);
      }
      if (roleCreated) {
        Jdbc.execute(connection, "DROP ROLE " + name);
      }
    } catch (SQLException | HarnessFault e) {
      System.err.println(
          "warning: the role and schemas named "
              + name
              + "* are left at "
              + owner
              + ": "
              + e.getMessage());
    }
  }
}
