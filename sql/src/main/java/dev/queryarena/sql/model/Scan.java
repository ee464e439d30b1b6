package dev.queryarena.sql.model;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.queryarena.schema.TableDef;
import java.util.List;
import java.util.Set;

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

  /** By table, the columns that a query names or a star in it stands for. */
  public static SetMultimap<String, String> columnsRead(Relation query) {
    Set<Column> named = Set.copyOf(query.all(Column.class));
    SetMultimap<String, String> read = LinkedHashMultimap.create();
    for (Scan scan : query.all(Scan.class)) {
      for (int i = 0; i < scan.columns.size(); i++) {
        if (named.contains(scan.columns.get(i))) {
          read.put(scan.table.name(), scan.table.columns().get(i).name());
        }
      }
    }
    return read;
  }

  /** The column for the table's column of this name. */
  public Column column(String name) {
    return columns.get(table.position(name));
  }
}
