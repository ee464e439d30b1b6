package dev.queryarena.engine;

import dev.queryarena.sql.Query;
import java.sql.Connection;
import java.time.Duration;
import java.util.Optional;

/** Tables with their rows, reached by plain JDBC with no result reuse. Not thread-safe. */
public interface ReadableDatabase extends AutoCloseable {
  /** The database's own connection, which it closes. */
  Connection connection();

  /** Runs a query on a new statement and reads every row, within the time given. */
  Outcome query(Query query, Duration timeout);

  /** The SQL that {@link #query} sends, for a query that this engine can run. */
  String text(Query query);

  /** How another process reaches these tables with the same settings; H2 has no such address. */
  Optional<ConnectionUrl> url();

  @Override
  void close();
}
