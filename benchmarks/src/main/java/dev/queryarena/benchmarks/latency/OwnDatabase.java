package dev.queryarena.benchmarks.latency;

import dev.queryarena.HarnessFault;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.engine.postgres.CatalogDdl;
import dev.queryarena.engine.postgres.ReadOnlyPostgres;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A database that the user has loaded. It is only read, under the server's own settings.
 *
 * @param description its version, settings and size, since these decide its times
 */
public record OwnDatabase(ConnectionUrl url, String name, String description, String ddl) {
  private static final String DESCRIBE =
      """
      SELECT format('%s on PostgreSQL %s: about %s rows; %s',
        current_database(), current_setting('server_version'),
        (SELECT sum(reltuples::bigint) FROM pg_class WHERE relkind IN ('r', 'm') AND oid >= 16384 AND reltuples > 0),
        (SELECT string_agg(name || '=' || current_setting(name), ', ' ORDER BY name) FROM pg_settings
          WHERE name IN ('jit', 'max_parallel_workers_per_gather', 'shared_buffers', 'work_mem')
            OR category LIKE 'Query Tuning%' AND setting <> boot_val))""";

  public static OwnDatabase read(ConnectionUrl url) {
    try (ReadableDatabase database = new ReadOnlyPostgres(url, Query::text, () -> {})) {
      Connection connection = database.connection();
      return new OwnDatabase(
          url,
          connection.getCatalog(),
          Jdbc.text(connection, DESCRIBE),
          CatalogDdl.read(connection));
    } catch (SQLException e) {
      throw new HarnessFault("cannot read " + url + ": " + e.getMessage(), e);
    }
  }

  String label() {
    return "database " + name;
  }

  /** Its names are the user's own, so a query goes there as it was written. */
  TimedTables tables(Schema schema) {
    return new TimedTables(
        schema,
        description,
        true,
        (engine, err) -> new ReadOnlyPostgres(url, Query::text, () -> {}));
  }
}
