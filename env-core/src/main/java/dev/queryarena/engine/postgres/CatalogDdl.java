package dev.queryarena.engine.postgres;

import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.sql.syntax.SqlText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A database's schema as DDL, in the manner of {@code pg_dump}, read from its catalog alone. */
public final class CatalogDdl {
  /**
   * A table that the user's search path hides behind another of its name is left out, so that a
   * bare name means here what it means there. Partitions and materialised views stand as tables.
   */
  private static final String RELATIONS =
      """
      SELECT coalesce(array_agg(c.oid), '{}') FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'm', 'f', 'v') AND nspname !~ '^(pg_|information_schema$)'
        AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
        AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
        AND NOT EXISTS (SELECT FROM pg_class o JOIN pg_namespace own ON own.oid = o.relnamespace
          WHERE o.relname = c.relname AND o.oid <> c.oid AND pg_table_is_visible(o.oid)
            AND own.nspname <> 'public')""";

  private static final String STATEMENTS =
      """
      WITH relation AS (SELECT relkind, oid AS id FROM pg_class WHERE oid = ANY (?::oid[])),
      own_type AS (
        SELECT t.* FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace
        WHERE nspname !~ '^(pg_|information_schema$)')
      SELECT statement || ';' FROM (
        SELECT 0, oid, format('CREATE EXTENSION IF NOT EXISTS %I', extname) FROM pg_extension
        WHERE extname = 'citext'
        UNION ALL
        SELECT 1, oid, format('CREATE TYPE %s AS ENUM (%s)', oid::regtype, (
          SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder)
          FROM pg_enum WHERE enumtypid = own_type.oid))
        FROM own_type WHERE typtype = 'e'
        UNION ALL
        SELECT 1, oid, format('CREATE DOMAIN %s AS %s', oid::regtype, format_type(typbasetype, typtypmod))
          || coalesce((SELECT string_agg(' ' || pg_get_constraintdef(k.oid), '' ORDER BY conname)
            FROM pg_constraint k WHERE contypid = own_type.oid AND contype = 'c' AND convalidated), '')
        FROM own_type WHERE typtype = 'd'
        UNION ALL
        SELECT 2, id, format('CREATE TABLE %s (%s)', id::regclass, (
          SELECT string_agg(format('%I %s%s', attname, format_type(atttypid, atttypmod),
            CASE WHEN attnotnull THEN ' NOT NULL' END), ', ' ORDER BY attnum)
          FROM pg_attribute WHERE attrelid = id AND attnum > 0 AND NOT attisdropped))
        FROM relation WHERE relkind <> 'v'
        UNION ALL
        SELECT 3, id, format('ALTER TABLE %s INHERIT %s', inhrelid::regclass, id::regclass)
        FROM relation JOIN pg_inherits ON inhparent = id
        WHERE relkind = 'r' AND inhrelid IN (SELECT id FROM relation)
        UNION ALL
        SELECT CASE contype WHEN 'f' THEN 6 ELSE 4 END, k.oid,
          format('ALTER TABLE ONLY %s ADD %s', id::regclass, pg_get_constraintdef(k.oid))
        FROM relation JOIN pg_constraint k ON conrelid = id
        WHERE conparentid = 0 AND (contype IN ('p', 'u', 'c', 'x') OR confrelid IN (SELECT id FROM relation))
        UNION ALL
        SELECT 5, indexrelid, pg_get_indexdef(indexrelid) FROM relation JOIN pg_index ON indrelid = id
        WHERE indisvalid AND NOT EXISTS (SELECT FROM pg_constraint
          WHERE conindid = indexrelid AND contype <> 'f')
        UNION ALL
        SELECT 7, id, format('CREATE VIEW %s AS %s', id::regclass, rtrim(pg_get_viewdef(id), ';'))
        FROM relation WHERE relkind = 'v'
      ) ddl(stage, id, statement) ORDER BY stage, id""";

  private CatalogDdl() {}

  /** Of the tables and views that the connection's role may read. Functions are left out. */
  public static String read(Connection connection) {
    try {
      String relations = Jdbc.text(connection, RELATIONS);
      // With no search path, the server writes every name in full.
      Jdbc.execute(connection, "BEGIN; SET LOCAL search_path = ''");
      List<String> statements =
          Jdbc.texts(connection, STATEMENTS.replace("?", SqlText.literal(relations)));
      Jdbc.execute(connection, "ROLLBACK");
      return String.join("\n", statements);
    } catch (SQLException e) {
      throw PostgresFailures.fault(e);
    }
  }
}
