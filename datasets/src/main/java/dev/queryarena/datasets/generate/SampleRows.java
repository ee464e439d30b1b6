package dev.queryarena.datasets.generate;

import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Cuts a few rows out of a database, with the rows that they refer to, so that they load. */
final class SampleRows {
  private static final int ROWS_A_TABLE = 3;

  private record Place(TableDef table, int row) {}

  private SampleRows() {}

  static Snapshot of(Snapshot data, Collection<TableDef> tables) {
    Deque<Place> waiting = new ArrayDeque<>();
    for (TableDef table : tables) {
      for (int i = 0; i < Math.min(ROWS_A_TABLE, data.rows(table).size()); i++) {
        waiting.add(new Place(table, i));
      }
    }
    Map<String, TreeSet<Integer>> chosen = new HashMap<>();
    while (!waiting.isEmpty()) {
      Place place = waiting.remove();
      if (chosen.computeIfAbsent(place.table().name(), name -> new TreeSet<>()).add(place.row())) {
        waiting.addAll(parents(data, place));
      }
    }
    Map<String, List<List<@Nullable Object>>> rows = new HashMap<>();
    chosen.forEach(
        (name, places) -> {
          List<List<@Nullable Object>> all = data.rows(data.schema().table(name).orElseThrow());
          rows.put(name, places.stream().map(all::get).toList());
        });
    return new Snapshot(data.schema(), rows);
  }

  private static List<Place> parents(Snapshot data, Place child) {
    List<Place> parents = new ArrayList<>();
    for (TableDef.ForeignKey key : child.table().foreignKeys()) {
      TableDef parent = data.schema().table(key.parent()).orElseThrow();
      List<Object> wanted =
          RowKeys.key(child.table(), key.columns(), data.rows(child.table()).get(child.row()));
      List<List<@Nullable Object>> candidates = data.rows(parent);
      for (int i = 0; wanted != null && i < candidates.size(); i++) {
        if (wanted.equals(RowKeys.key(parent, key.parentColumns(), candidates.get(i)))) {
          parents.add(new Place(parent, i));
          break;
        }
      }
    }
    return parents;
  }
}
