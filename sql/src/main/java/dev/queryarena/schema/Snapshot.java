package dev.queryarena.schema;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one database. Values have the classes that {@link ColumnType.Kind} names.
 *
 * <p>Engines recognise a snapshot they have loaded by its identity, so reuse the object, and never
 * change the lists it was made from.
 */
public final class Snapshot {
  private final Schema schema;
  private final Map<String, List<List<@Nullable Object>>> rowsByTable;
  private final long rowCount;

  /** A table that the map leaves out is empty. */
  public Snapshot(Schema schema, Map<String, List<List<@Nullable Object>>> rowsByTable) {
    this.schema = schema;
    this.rowsByTable = Map.copyOf(rowsByTable);
    this.rowCount = rowsByTable.values().stream().mapToLong(List::size).sum();
  }

  public static Snapshot empty(Schema schema) {
    return new Snapshot(schema, Map.of());
  }

  public Schema schema() {
    return schema;
  }

  public List<List<@Nullable Object>> rows(TableDef table) {
    return rowsByTable.getOrDefault(table.name(), List.of());
  }

  public long rowCount() {
    return rowCount;
  }

  @Override
  public String toString() {
    return new TreeMap<>(rowsByTable).toString();
  }
}
