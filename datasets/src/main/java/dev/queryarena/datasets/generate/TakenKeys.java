package dev.queryarena.datasets.generate;

import dev.queryarena.schema.TableDef;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values that a table's rows have in its primary and unique keys. */
final class TakenKeys {
  private final TableDef table;
  private final Map<List<String>, Set<@Nullable List<Object>>> taken = new LinkedHashMap<>();

  TakenKeys(TableDef table) {
    this.table = table;
    RowKeys.keys(table).forEach(key -> taken.put(key, new HashSet<>()));
  }

  /** Takes the row's values, unless it repeats a key; then returns that key's columns. */
  Optional<List<String>> take(List<@Nullable Object> row) {
    for (var key : taken.entrySet()) {
      List<Object> values = RowKeys.key(table, key.getKey(), row);
      if (values != null && key.getValue().contains(values)) {
        return Optional.of(key.getKey());
      }
    }
    taken.forEach((columns, values) -> values.add(RowKeys.key(table, columns, row)));
    return Optional.empty();
  }
}
