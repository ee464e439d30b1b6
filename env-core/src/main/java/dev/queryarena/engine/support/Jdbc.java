package dev.queryarena.engine.support;

import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.ResultTables;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGConnection;

/** The few JDBC steps that both engines take. */
public final class Jdbc {
  private Jdbc() {}

  /** A statement that sends SQL as it is, without reading braces as JDBC escapes. */
  public static Statement statement(Connection connection) throws SQLException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }

  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = statement(connection)) {
      statement.execute(sql);
    }
  }

  public static void execute(Connection connection, Iterable<String> script) throws SQLException {
    execute(connection, String.join("\n;", script));
  }

  public static String text(Connection connection, String sql) throws SQLException {
    return texts(connection, sql).get(0);
  }

  /** The first column of each row. */
  public static List<String> texts(Connection connection, String sql) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (Statement statement = statement(connection);
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
    }
    return texts;
  }

  /** JDBC counts a timeout in whole seconds, so it is rounded up. */
  public static ResultTable query(Connection connection, String query, Duration timeout)
      throws SQLException {
    try (Statement statement = statement(connection)) {
      statement.setQueryTimeout(Math.toIntExact(timeout.plusMillis(999).toSeconds()));
      return ResultTables.read(statement.executeQuery(query));
    }
  }

  public static void closeQuietly(Connection connection) {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // It is being thrown away.
    }
  }

  /** A pooler has to make up the process id by which its clients cancel their queries. */
  public static boolean isPooled(Connection postgres) throws SQLException {
    return Integer.parseInt(text(postgres, "SELECT pg_backend_pid()"))
        != postgres.unwrap(PGConnection.class).getBackendPID();
  }
}
