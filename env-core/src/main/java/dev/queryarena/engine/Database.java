package dev.queryarena.engine;

import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ordinary tables with their keys and indexes, reached by plain JDBC with no sandbox and no result
 * reuse. For trusted SQL only. Not thread-safe. Closing it removes the tables.
 */
public interface Database extends AutoCloseable {
  /** Appends rows in bulk. Foreign keys are not checked. */
  void insert(TableDef table, Iterable<List<@Nullable Object>> rows);

  /** Gathers the planner's statistics; call it once the rows are in. */
  void analyze();

  /** The database's own connection, which it closes. */
  Connection connection();

  /** Runs a query on a new statement and reads every row, within the time given. */
  Outcome query(Query query, Duration timeout);

  /** The SQL that {@link #query} sends, for a query that this engine can run. */
  String text(Query query);

  /** How another process reaches these tables with the same settings; H2 has no such address. */
  Optional<ConnectionUrl> url();

  default void load(Snapshot snapshot) {
    snapshot.schema().tables().forEach(table -> insert(table, snapshot.rows(table)));
    analyze();
  }

  @Override
  void close();
}
