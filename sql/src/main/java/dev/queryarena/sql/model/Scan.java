package dev.queryarena.sql.model;

import dev.queryarena.schema.TableDef;
import java.util.List;

/**
 * The rows of one table, without those of tables that inherit from it.
 *
 * @param columns one for each of the table's, in order
 * @param hasHeirs tables do inherit from it, so SQL must say ONLY
 */
public record Scan(TableDef table, String alias, List<Column> columns, boolean hasHeirs)
    implements Source {
  public Scan {
    columns = List.copyOf(columns);
  }

  /** With new columns. */
  public static Scan of(TableDef table, String alias, boolean hasHeirs) {
    return new Scan(
        table,
        alias,
        table.columns().stream().map(column -> new Column(column.name(), column.type())).toList(),
        hasHeirs);
  }

  /** The column for the table's column of this name. */
  public Column column(String name) {
    return columns.get(table.position(name));
  }
}
