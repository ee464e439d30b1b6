package dev.queryarena.engine.postgres;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import java.util.List;

/**
 * By table, the columns whose statistics may decide a query's plan. ANALYZE sorts each column that
 * it is given, so the others would only slow the load. Each table that the query reads has at least
 * one.
 */
final class PlannedColumns {
  private PlannedColumns() {}

  static SetMultimap<String, String> of(Query query, Schema schema) {
    Relation model;
    try {
      model = query.model(schema);
    } catch (QueryRejected unknown) {
      return all(schema);
    }
    // A parent's statistics cover its heirs, so with inheritance all tables are loaded at once.
    if (!schema.heirs().isEmpty()) {
      return all(schema);
    }
    SetMultimap<String, String> columns = Scan.columnsRead(model);
    for (Scan scan : model.all(Scan.class)) {
      TableDef table = scan.table();
      // The cost of an index depends on its columns, whether the query names them or not.
      columns.putAll(table.name(), table.primaryKey());
      table.uniqueKeys().forEach(key -> columns.putAll(table.name(), key));
      table
          .indexes()
          .forEach(
              index ->
                  columns.putAll(
                      table.name(), index.columns().isEmpty() ? names(table) : index.columns()));
      columns.putAll(table.name(), Iterables.limit(names(table), 1));
    }
    return columns;
  }

  static SetMultimap<String, String> all(Schema schema) {
    SetMultimap<String, String> columns = HashMultimap.create();
    schema.tables().forEach(table -> columns.putAll(table.name(), names(table)));
    return columns;
  }

  private static List<String> names(TableDef table) {
    return Lists.transform(table.columns(), ColumnDef::name);
  }
}
