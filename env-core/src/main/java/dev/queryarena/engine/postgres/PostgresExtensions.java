package dev.queryarena.engine.postgres;

import dev.queryarena.InputException;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Schema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The extensions whose functions queries may call. A database has each only once, so they are
 * created only on a server of our own, and are otherwise used where the user has put them.
 */
final class PostgresExtensions {
  private static final List<String> KNOWN = List.of("citext", "pg_trgm");

  private static final String HOME =
      """
      SELECT extnamespace::regnamespace FROM pg_extension
      WHERE extname = '%s' AND has_schema_privilege('%s', extnamespace, 'USAGE')""";

  private static final String CREATE =
      """
      CREATE SCHEMA IF NOT EXISTS extensions;
      GRANT USAGE ON SCHEMA extensions TO PUBLIC;
      CREATE EXTENSION IF NOT EXISTS %s SCHEMA extensions""";

  private final Set<String> found = new HashSet<>();
  private volatile String homes = "";

  /** The search path for a scratch schema. */
  String path(String schema) {
    return schema + homes;
  }

  /** Those of the schema's that have not been found yet. */
  synchronized List<String> lacking(Schema schema) {
    return KNOWN.stream()
        .filter(name -> schema.extensions().contains(name) && !found.contains(name))
        .toList();
  }

  synchronized void provide(Schema schema, Connection owner, String reader, boolean embedded)
      throws SQLException {
    for (String name : lacking(schema)) {
      if (embedded) {
        Jdbc.execute(owner, CREATE.formatted(name));
      }
      for (String home : Jdbc.texts(owner, HOME.formatted(name, reader))) {
        found.add(name);
        homes += "," + home;
      }
    }
    // Without its operators, PostgreSQL would compare citext as text, and say nothing.
    if (lacking(schema).contains("citext")) {
      throw new InputException(
          "this schema needs citext. Run `CREATE EXTENSION citext` in a schema of that database that"
              + " every role may use, or leave out --db-connection to use the embedded PostgreSQL.");
    }
  }
}
