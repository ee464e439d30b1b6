package dev.queryarena.schema;

import java.util.List;
import java.util.Optional;

/**
 * A table with its constraints. Names are as the engine stores them.
 *
 * @param primaryKey empty if there is none
 * @param uniqueKeys besides the primary key; rows with a NULL in a key never collide
 * @param checks SQL conditions over the table's unqualified columns that no row makes false
 * @param indexes those that the DDL declares besides the keys
 * @param deferrable the columns of each key and foreign key that a transaction may break until it
 *     ends
 * @param collated the columns that are declared with a collation, which engines do not honour
 */
public record TableDef(
    String name,
    List<ColumnDef> columns,
    List<String> primaryKey,
    List<List<String>> uniqueKeys,
    List<ForeignKey> foreignKeys,
    List<String> checks,
    List<Index> indexes,
    List<List<String>> deferrable,
    List<String> collated) {

  /** Where all of {@code columns} have values, the parent table has a row with those values. */
  public record ForeignKey(List<String> columns, String parent, List<String> parentColumns) {}

  /**
   * An index. A unique one on plain columns is in {@code uniqueKeys} instead.
   *
   * @param columns empty if the index is partial or on expressions
   * @param keys SQL expressions over the table's unqualified columns
   * @param predicate the condition on the rows that it holds; empty for all rows
   */
  public record Index(List<String> columns, boolean unique, List<String> keys, String predicate) {
    /** What follows {@code CREATE INDEX ON table}, such as {@code ((lower(email)))}. */
    public String definition() {
      return "(("
          + String.join("), (", keys)
          + "))"
          + (predicate.isEmpty() ? "" : " WHERE " + predicate);
    }
  }

  public TableDef {
    columns = List.copyOf(columns);
    primaryKey = List.copyOf(primaryKey);
    uniqueKeys = List.copyOf(uniqueKeys);
    foreignKeys = List.copyOf(foreignKeys);
    checks = List.copyOf(checks);
    indexes = List.copyOf(indexes);
    deferrable = List.copyOf(deferrable);
    collated = List.copyOf(collated);
  }

  public TableDef(
      String name,
      List<ColumnDef> columns,
      List<String> primaryKey,
      List<List<String>> uniqueKeys,
      List<ForeignKey> foreignKeys,
      List<String> checks,
      List<Index> indexes) {
    this(name, columns, primaryKey, uniqueKeys, foreignKeys, checks, indexes, List.of(), List.of());
  }

  public Optional<ColumnDef> column(String columnName) {
    int position = position(columnName);
    return position < 0 ? Optional.empty() : Optional.of(columns.get(position));
  }

  /** The column's place in a row, or -1 if there is no such column. */
  public int position(String columnName) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equals(columnName)) {
        return i;
      }
    }
    return -1;
  }
}
