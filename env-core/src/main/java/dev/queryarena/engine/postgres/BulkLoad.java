package dev.queryarena.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.queryarena.engine.support.DdlWriter;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Fills tables by COPY and analyses them. {@code begin} is the script that opens a transaction. */
final class BulkLoad {
  private static final int CHUNK_CHARACTERS = 1 << 16;

  private BulkLoad() {}

  /**
   * Fills tables with rows that every transaction sees at once. VACUUM alone marks them so only
   * while no older transaction is open, and the mark decides on index-only scans.
   */
  static void fill(
      Connection connection,
      String begin,
      String schemaName,
      Snapshot snapshot,
      List<TableDef> tables)
      throws SQLException {
    Jdbc.execute(connection, List.of(begin, "SET LOCAL search_path = " + schemaName));
    for (TableDef table : tables) {
      // FREEZE needs a table that this very transaction has emptied.
      Jdbc.execute(connection, "TRUNCATE ONLY " + SqlText.identifier(table.name()));
      copy(connection, table, snapshot.rows(table), true);
    }
    Jdbc.execute(connection, "COMMIT");
    vacuum(connection, schemaName, tables);
  }

  /** No transaction may be open. */
  static void vacuum(Connection connection, String schemaName, List<TableDef> tables)
      throws SQLException {
    for (TableDef table : tables) {
      Jdbc.execute(connection, "VACUUM " + schemaName + "." + SqlText.identifier(table.name()));
    }
  }

  /**
   * The statements of a transaction that analyse some columns of a table of so many rows. ANALYZE
   * samples 300 rows for each unit of the target. Reading all of them, up to its limit of three
   * million, makes the statistics and so the plans repeat.
   */
  static List<String> analysis(String schemaName, TableDef table, long rows, List<String> columns) {
    // Only without a list does it gather statistics on the expressions of indexes.
    boolean whole = columns.size() == table.columns().size();
    return List.of(
        "SET LOCAL default_statistics_target = " + Math.min(10_000, Math.max(100, rows / 300 + 1)),
        "ANALYZE %s.%s %s"
            .formatted(
                schemaName,
                SqlText.identifier(table.name()),
                whole ? "" : DdlWriter.names(columns)));
  }

  static void copy(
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
      int[] given =
          IntStream.range(0, table.columns().size())
              .filter(i -> !table.columns().get(i).isComputed())
              .toArray();
      StringBuilder chunk = new StringBuilder();
      for (List<@Nullable Object> row : rows) {
        for (int i : given) {
          Object value = row.get(i);
          // Only NULL goes unquoted, which keeps it apart from the empty string.
          if (value != null) {
            chunk.append('"').append(SqlText.display(value).replace("\"", "\"\"")).append('"');
          }
          chunk.append(i == given[given.length - 1] ? '\n' : ',');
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
}
