package dev.queryarena.advisor.live;

import com.google.common.collect.Streams;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlError;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads one table's size, statistics and indexes. */
final class LiveTableReader {
  /** The sums run over the table's partitions, or over the table itself. */
  private static final String SUMMARY =
      """
      SELECT n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind = 'p',
        leaves.rows, leaves.bytes,
        leaves.analyzed OR EXISTS (
          SELECT FROM pg_stats WHERE schemaname = n.nspname AND tablename = c.relname),
        leaves.changed, leaves.rewritten
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace, LATERAL (
        SELECT sum(CASE WHEN l.reltuples > 0 THEN l.reltuples
                   ELSE pg_stat_get_live_tuples(l.oid) END) AS rows,
          sum(pg_relation_size(l.oid)) AS bytes,
          bool_and(coalesce(pg_stat_get_last_analyze_time(l.oid),
            pg_stat_get_last_autoanalyze_time(l.oid)) IS NOT NULL) AS analyzed,
          sum(pg_stat_get_mod_since_analyze(l.oid)) AS changed,
          sum(pg_stat_get_tuples_updated(l.oid) + pg_stat_get_tuples_deleted(l.oid)) AS rewritten
        FROM pg_class l WHERE l.relkind <> 'p' AND l.oid = ANY (
          ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid)) || c.oid)) leaves
      WHERE c.oid = ?""";

  private static final String STATISTICS =
      """
      SELECT s.attname,
        CASE WHEN s.n_distinct < 0 THEN -s.n_distinct * c.reltuples ELSE s.n_distinct END,
        s.correlation, s.most_common_freqs[1]
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      JOIN pg_stats s ON s.schemaname = n.nspname AND s.tablename = c.relname WHERE c.oid = ?""";

  private static final String CLASS_NAME =
      "CASE WHEN pg_opclass_is_visible(o.oid) THEN '' ELSE o.opcnamespace::regnamespace || '.' END || o.opcname";

  private static final String INDEXES =
      """
      SELECT c.relname, m.amname,
        ARRAY(SELECT pg_get_indexdef(i.indexrelid, k, true) FROM generate_series(1, i.indnkeyatts) k),
        ARRAY(SELECT CASE WHEN o.opcdefault THEN '' ELSE ' ' || %s END
            || (ARRAY['', ' DESC NULLS LAST', ' NULLS FIRST', ' DESC'])[i.indoption[k - 1] + 1]
          FROM generate_series(1, i.indnkeyatts) k JOIN pg_opclass o ON o.oid = i.indclass[k - 1]
          ORDER BY k),
        ARRAY(SELECT pg_get_indexdef(i.indexrelid, k, true)
          FROM generate_series(i.indnkeyatts + 1, i.indnatts) k),
        pg_get_expr(i.indpred, i.indrelid, true), i.indisunique, i.indisvalid
      FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
      WHERE i.indrelid = ? ORDER BY c.relname"""
          .formatted(CLASS_NAME);

  private LiveTableReader() {}

  static Optional<String> trigramClass(LiveSession session) {
    return session
        .lookup(
            "SELECT " + CLASS_NAME + " FROM pg_opclass o WHERE opcname = 'gin_trgm_ops'",
            row -> row.getString(1))
        .stream()
        .findFirst();
  }

  static LiveTable read(LiveSession session, long id, String storedName, Schema schema) {
    Map<String, LiveTable.Statistics> statistics = new HashMap<>();
    session
        .lookup(
            STATISTICS,
            row ->
                Map.entry(
                    row.getString(1),
                    new LiveTable.Statistics(row.getDouble(2), row.getDouble(3), row.getDouble(4))),
            id)
        .forEach(column -> statistics.put(column.getKey(), column.getValue()));
    List<Column> columns = Scan.of(schema.table(storedName).orElseThrow(), "", false).columns();
    Function<String, Optional<Expression>> model =
        text -> {
          try {
            return Optional.of(Binder.expression(text, schema, "", columns));
          } catch (SqlError e) {
            return Optional.empty();
          }
        };
    List<LiveTable.Index> indexes = session.lookup(INDEXES, row -> index(row, model), id);
    return session
        .lookup(
            SUMMARY,
            row ->
                new LiveTable(
                    row.getString(1),
                    row.getString(2),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    row.getDouble(5),
                    row.getLong(6),
                    row.getBoolean(7),
                    row.getLong(8),
                    row.getLong(9),
                    statistics,
                    indexes),
            id)
        .get(0);
  }

  /** Its expressions are printed from their models, so that they equal those of a candidate. */
  private static LiveTable.Index index(ResultSet row, Function<String, Optional<Expression>> model)
      throws SQLException {
    String predicate = row.getString(6);
    return new LiveTable.Index(
        row.getString(1),
        row.getString(2),
        Streams.zip(
                CatalogReader.texts(row, 3).stream(),
                CatalogReader.texts(row, 4).stream(),
                (key, options) -> model.apply(key).map(LiveTable::key).orElse(key) + options)
            .toList(),
        CatalogReader.texts(row, 5),
        predicate == null ? null : model.apply(predicate).map(SqlPrinter::print).orElse(predicate),
        row.getBoolean(7),
        row.getBoolean(8));
  }
}
