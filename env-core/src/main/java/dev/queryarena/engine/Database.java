package dev.queryarena.engine;

import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Ordinary tables with their keys and indexes, reached by plain JDBC with no sandbox and no result
 * reuse. For trusted SQL only. Not thread-safe. Closing it removes the tables.
 */
public interface Database extends ReadableDatabase {
  /** Appends rows in bulk. Foreign keys are not checked. */
  void insert(TableDef table, Iterable<List<@Nullable Object>> rows);

  /** Gathers the planner's statistics; call it once the rows are in. */
  void analyze();

  default void load(Snapshot snapshot) {
    load(snapshot.schema(), snapshot::rows);
  }

  default void load(Schema schema, Function<TableDef, Iterable<List<@Nullable Object>>> rows) {
    schema.tables().forEach(table -> insert(table, rows.apply(table)));
    analyze();
  }
}
