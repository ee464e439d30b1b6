package dev.queryarena.graders.search.generate;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A valid database with as many rows in each table as a given one, and other results. Each row
 * keeps its keys and takes the rest from a random row of its table.
 */
public final class ShuffledCopy {
  /** Tasks share workloads, and an engine loads a snapshot again unless it is the same object. */
  private static final LoadingCache<Snapshot, Snapshot> BUILT =
      CacheBuilder.newBuilder()
          .weakKeys()
          .softValues()
          .build(CacheLoader.from(ShuffledCopy::build));

  private ShuffledCopy() {}

  /** The same every time. */
  public static Snapshot of(Snapshot database) {
    return BUILT.getUnchecked(database);
  }

  private static Snapshot build(Snapshot database) {
    Constraints constraints = new Constraints(database.schema());
    List<TableDef> tables = constraints.schema().tables();
    Map<String, List<List<@Nullable Object>>> rowsByTable = new HashMap<>();
    for (int table = 0; table < tables.size(); table++) {
      List<List<@Nullable Object>> rows = database.rows(tables.get(table));
      Set<Integer> kept = keptColumns(table, constraints.of(table));
      RandomChoices random = new RandomChoices(table);
      List<List<@Nullable Object>> mixed = new ArrayList<>(rows.size());
      for (List<@Nullable Object> row : rows) {
        List<@Nullable Object> copy = new ArrayList<>(random.pick(rows));
        kept.forEach(column -> copy.set(column, row.get(column)));
        mixed.add(copy);
      }
      rowsByTable.put(tables.get(table).name(), mixed);
    }
    return new Snapshot(constraints.schema(), rowsByTable);
  }

  private static Set<Integer> keptColumns(int table, TableRules rules) {
    Set<Integer> kept = new HashSet<>();
    rules.keys().forEach(kept::addAll);
    rules.uniqueIndexes().stream()
        .flatMap(index -> Stream.concat(index.key().stream(), Stream.of(index.where())))
        .forEach(quantity -> kept.addAll(columns(quantity, rules)));
    List<Collection<Integer>> groups = new ArrayList<>();
    rules.checks().forEach(check -> groups.add(columns(check, rules)));
    for (TableRules.Reference reference : rules.references()) {
      groups.add(reference.columns());
      if (reference.parent() == table) {
        // Another parent could close a cycle, which a recursive query would never leave.
        kept.addAll(reference.columns());
      }
    }
    // The columns of one constraint have to come from one row.
    boolean grew = true;
    while (grew) {
      grew = false;
      for (Collection<Integer> group : groups) {
        grew |= !Collections.disjoint(group, kept) && kept.addAll(group);
      }
    }
    return kept;
  }

  /** A quantity that is not fully understood may read any column. */
  private static List<Integer> columns(Quantity quantity, TableRules rules) {
    return quantity.find(Known.class).contains(Known.NOTHING)
        ? IntStream.range(0, rules.table().columns().size()).boxed().toList()
        : TableRules.columns(quantity);
  }
}
