package dev.queryarena.datasets.generate;

import dev.queryarena.schema.TableDef;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads keys out of rows. */
final class RowKeys {
  private RowKeys() {}

  /** The values of the columns, equal when SQL finds them equal; null if any is NULL. */
  static @Nullable List<Object> key(
      TableDef table, List<String> columns, List<@Nullable Object> row) {
    List<Object> key = new ArrayList<>(columns.size());
    for (String column : columns) {
      Object value = row.get(table.position(column));
      if (value == null) {
        return null;
      }
      key.add(value instanceof BigDecimal number ? plain(number) : value);
    }
    return key;
  }

  /** The primary key, if there is one, and the other unique keys. */
  static List<List<String>> keys(TableDef table) {
    List<List<String>> keys = new ArrayList<>(table.uniqueKeys());
    if (!table.primaryKey().isEmpty()) {
      keys.add(0, table.primaryKey());
    }
    return keys;
  }

  /** Whether the column is part of a foreign key. */
  static boolean refers(TableDef table, String column) {
    return table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column));
  }

  private static Object plain(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    boolean whole = stripped.scale() <= 0 && stripped.precision() - stripped.scale() < 19;
    return whole ? (Object) stripped.longValue() : stripped;
  }
}
