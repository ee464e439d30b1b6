package dev.queryarena.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.queryarena.InputException;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.SqlText;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Indexed tables in a scratch schema, filled by COPY. */
final class PostgresDatabase implements Database {
  private static final int CHUNK_CHARACTERS = 1 << 16;

  private final PostgresScratch scratch;
  private final Schema schema;
  private final Connection connection;
  private final String name;

  PostgresDatabase(PostgresScratch scratch, Schema schema) {
    this.scratch = scratch;
    this.schema = schema;
    List<String> ddl = ddl(schema);
    try {
      connection = scratch.connectOwner();
      name = scratch.create(connection, ddl);
    } catch (SQLException e) {
      throw PostgresFailures.fault(e);
    }
  }

  static List<String> ddl(Schema schema) {
    PostgresDdl writer = new PostgresDdl(schema);
    List<String> ddl = new ArrayList<>(writer.tables());
    ddl.addAll(writer.indexes());
    return ddl;
  }

  @Override
  public void insert(TableDef table, Iterable<List<@Nullable Object>> rows) {
    try {
      copy(connection, table, rows, false);
    } catch (SQLException e) {
      throw PostgresFailures.isFault(e)
          ? PostgresFailures.fault(e)
          : new InputException(
              "a row does not fit " + table.name() + ": " + PostgresFailures.message(e), e);
    }
  }

  /**
   * Fills an empty table with rows that every transaction sees at once. VACUUM alone marks them so
   * only while no older transaction is open, and the mark decides on index-only scans.
   */
  static void fill(Connection connection, TableDef table, List<List<@Nullable Object>> rows)
      throws SQLException {
    try {
      // FREEZE needs a table that this very transaction has emptied.
      Jdbc.execute(connection, "BEGIN; TRUNCATE " + SqlText.identifier(table.name()));
      copy(connection, table, rows, true);
      Jdbc.execute(connection, "COMMIT");
    } catch (SQLException e) {
      Jdbc.execute(connection, "ROLLBACK");
      throw e;
    }
  }

  private static void copy(
      Connection connection, TableDef table, Iterable<List<@Nullable Object>> rows, boolean freeze)
      throws SQLException {
    CopyIn copy =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn(
                "COPY %s FROM STDIN (FORMAT csv, FREEZE %s)"
                    .formatted(SqlText.identifier(table.name()), freeze));
    try {
      StringBuilder chunk = new StringBuilder();
      for (List<@Nullable Object> row : rows) {
        for (int i = 0; i < row.size(); i++) {
          Object value = row.get(i);
          // Only NULL goes unquoted, which keeps it apart from the empty string.
          if (value != null) {
            chunk.append('"').append(SqlText.display(value).replace("\"", "\"\"")).append('"');
          }
          chunk.append(i == row.size() - 1 ? '\n' : ',');
        }
        if (chunk.length() > CHUNK_CHARACTERS) {
          flush(chunk, copy);
        }
      }
      flush(chunk, copy);
      copy.endCopy();
    } finally {
      if (copy.isActive()) {
        copy.cancelCopy();
      }
    }
  }

  private static void flush(StringBuilder chunk, CopyIn copy) throws SQLException {
    byte[] bytes = chunk.toString().getBytes(UTF_8);
    copy.writeToCopy(bytes, 0, bytes.length);
    chunk.setLength(0);
  }

  @Override
  public void analyze() {
    try {
      analyze(connection, schema);
    } catch (SQLException e) {
      throw PostgresFailures.fault(e);
    }
  }

  static void analyze(Connection connection, Schema schema) throws SQLException {
    for (TableDef table : schema.tables()) {
      String identifier = SqlText.identifier(table.name());
      // ANALYZE samples 300 rows for each unit of the target. Reading all of them, up to its limit
      // of three million, makes the statistics and so the plans repeat.
      long rows = Long.parseLong(Jdbc.text(connection, "SELECT count(*) FROM " + identifier));
      long target = Math.min(10_000, Math.max(100, rows / 300 + 1));
      Jdbc.execute(connection, "SET default_statistics_target = " + target);
      Jdbc.execute(connection, "VACUUM (ANALYZE) " + identifier);
    }
  }

  @Override
  public Outcome query(Query query, Duration timeout) {
    try {
      return Jdbc.query(connection, query, timeout);
    } catch (SQLException e) {
      if (PostgresFailures.isFault(e)) {
        throw PostgresFailures.fault(e);
      }
      return PostgresFailures.of(e);
    }
  }

  @Override
  public Optional<ConnectionUrl> url() {
    return Optional.of(scratch.urlOf(name));
  }

  @Override
  public Connection connection() {
    return connection;
  }

  @Override
  public void close() {
    try (connection) {
      connection.setAutoCommit(true);
      scratch.drop(connection, name);
    } catch (SQLException e) {
      // The engine drops whatever is left when it closes.
    }
  }
}
