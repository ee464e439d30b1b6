package dev.queryarena.graders.search;

import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Removes rows from a counterexample, many at first and then one by one, while it stays one. */
final class Shrinker {
  /** The work of trying a database, besides its rows. */
  private static final long FEE = 30;

  private final Original original;
  private final Query candidate;
  private final List<TableDef> tables;
  private Trial smallest;
  private long workLeft;

  private Shrinker(Original original, Query candidate, Trial found, long work) {
    this.workLeft = work;
    this.original = original;
    this.candidate = candidate;
    this.tables = found.database().schema().tables();
    this.smallest = found;
  }

  static Trial shrink(Original original, Query candidate, Trial found, long work) {
    Shrinker shrinker = new Shrinker(original, candidate, found, work);
    int chunk = (int) Long.highestOneBit(found.database().rowCount());
    while (chunk > 0) {
      boolean removed = shrinker.sweep(chunk);
      // A row may have been needed only for the sake of one that has just gone.
      chunk = chunk == 1 && removed ? 1 : chunk / 2;
    }
    return shrinker.smallest;
  }

  /** Parents come first, since each takes its children along. */
  private boolean sweep(int chunk) {
    long before = smallest.database().rowCount();
    for (TableDef table : tables) {
      int start = 0;
      while (start < size(table) && 2 * size(table) > chunk && workLeft > 0) {
        if (!remove(table, start, Math.min(start + chunk, size(table)))) {
          start += chunk;
        }
      }
    }
    return smallest.database().rowCount() < before;
  }

  private boolean remove(TableDef table, int start, int end) {
    List<List<List<@Nullable Object>>> rows = new ArrayList<>();
    tables.forEach(each -> rows.add(new ArrayList<>(smallest.database().rows(each))));
    rows.get(tables.indexOf(table)).subList(start, end).clear();
    Snapshot smaller = original.constraints.withoutOrphans(rows);
    Trial seen = original.observe(List.of(smaller), candidate).get(0);
    boolean isLost = seen.evidence().compareTo(smallest.evidence()) < 0;
    // A halving that works has paid for itself.
    workLeft -= FEE + (isLost ? smaller.rowCount() : Math.min(smaller.rowCount(), 10 * FEE));
    if (SearchFindings.timedOut(seen)) {
      workLeft = 0;
    }
    if (isLost) {
      return false;
    }
    smallest = seen;
    return true;
  }

  private int size(TableDef table) {
    return smallest.database().rows(table).size();
  }
}
