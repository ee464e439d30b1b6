package dev.queryarena.graders.rewrite;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.TableDef.ForeignKey;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Scan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes databases that obey a workload's schema and have as many rows in each table, but not the
 * same ones. Thread-safe.
 */
final class Twins {
  private static final int FEWEST_CHANGED_ROWS = 4;
  private static final int ROWS_PER_DONOR = 256;
  private static final int ONE_KEY_IN = 16;
  private static final long LARGEST_RENUMBERED_KEY = Integer.MAX_VALUE / 2;

  record Place(TableDef table, String column) {}

  /** The positions of a row, and of the one whose values it takes. */
  private record Gift(int to, int from) {}

  private record Cell(String table, String column) {}

  private final Snapshot workload;
  private final Schema schema;
  private final Supplier<Set<Cell>> surrogateKeys = Suppliers.memoize(this::findSurrogateKeys);
  private final Map<String, Set<String>> movableColumns = new ConcurrentHashMap<>();

  Twins(Snapshot workload) {
    this.workload = workload;
    this.schema = workload.schema();
  }

  /** A share of these tables' rows, and at least a few, take all but their keys from other rows. */
  Snapshot shuffled(List<TableDef> tables, double share, Random random) {
    return shuffled(Maps.toMap(tables, this::movable), rows -> mixing(rows, share, random));
  }

  /**
   * All of their rows take them from a few. Shuffling keeps most values somewhere in their column,
   * and with them a maximum or a count of distinct values.
   */
  Snapshot narrowed(List<TableDef> tables, Random random) {
    return shuffled(
        Maps.toMap(tables, this::movable),
        rows -> {
          int[] donors = random.ints(Math.max(2, rows / ROWS_PER_DONOR), 0, rows).toArray();
          return IntStream.range(0, rows)
              .mapToObj(row -> new Gift(row, donors[random.nextInt(donors.length)]))
              .toList();
        });
  }

  private static List<Gift> mixing(int rows, double share, Random random) {
    return Stream.generate(() -> new Gift(random.nextInt(rows), random.nextInt(rows)))
        .limit(Math.max(FEWEST_CHANGED_ROWS, Math.round(share * rows)))
        .toList();
  }

  /**
   * Only these move, with those that a constraint ties to them. Here a part of a key may, as the
   * day in a time series. None if no column can.
   */
  Optional<Snapshot> shuffledColumns(List<Place> places, double share, Random random) {
    Map<TableDef, Set<String>> columns = new LinkedHashMap<>();
    for (Place place : places) {
      if (findMovable(place.table(), true).contains(place.column())) {
        columns.computeIfAbsent(place.table(), table -> new HashSet<>()).add(place.column());
      }
    }
    columns.replaceAll((table, names) -> closure(names, constrainedTogether(table)));
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(shuffled(columns, rows -> mixing(rows, share, random)));
  }

  /** The gifts are asked for with the number of a table's rows, which is never 0. */
  private Snapshot shuffled(Map<TableDef, Set<String>> columns, IntFunction<List<Gift>> gifts) {
    Map<String, List<List<@Nullable Object>>> rowsByTable = new HashMap<>();
    schema.tables().forEach(table -> rowsByTable.put(table.name(), workload.rows(table)));
    columns.forEach(
        (table, names) -> {
          List<Integer> moved = names.stream().map(table::position).toList();
          List<List<@Nullable Object>> rows = workload.rows(table);
          List<List<@Nullable Object>> mixed = new ArrayList<>(rows);
          List<List<String>> keys =
              keysOf(table).filter(key -> !Collections.disjoint(key, names)).toList();
          Set<List<Object>> taken = new HashSet<>();
          rows.forEach(row -> keys.forEach(key -> taken.add(valueOf(key, table, row))));
          for (Gift gift : rows.isEmpty() ? List.<Gift>of() : gifts.apply(rows.size())) {
            List<@Nullable Object> copy = new ArrayList<>(rows.get(gift.to()));
            List<@Nullable Object> other = rows.get(gift.from());
            moved.forEach(column -> copy.set(column, other.get(column)));
            if (keys.stream().allMatch(key -> taken.add(valueOf(key, table, copy)))) {
              mixed.set(gift.to(), copy);
            }
          }
          rowsByTable.put(table.name(), mixed);
        });
    return new Snapshot(schema, rowsByTable);
  }

  private static List<Object> valueOf(
      List<String> key, TableDef table, List<@Nullable Object> row) {
    return List.of(key, key.stream().map(name -> row.get(table.position(name))).toList());
  }

  /** Moves some integer keys past all the others, wherever they occur. */
  Snapshot renumbered(Snapshot database, Random random) {
    Map<Long, Boolean> moves = new HashMap<>();
    return renumbered(
        database, key -> moves.computeIfAbsent(key, unused -> random.nextInt(ONE_KEY_IN) == 0));
  }

  /** The same for the keys of one row of each of these tables. */
  Snapshot withFewKeysMoved(Snapshot database, List<TableDef> tables, Random random) {
    Set<@Nullable Object> moved = new HashSet<>();
    for (TableDef table : tables) {
      List<List<@Nullable Object>> rows = database.rows(table);
      if (!rows.isEmpty()) {
        List<@Nullable Object> row = rows.get(random.nextInt(rows.size()));
        surrogatesOf(table).forEach(column -> moved.add(row.get(column)));
      }
    }
    return renumbered(database, moved::contains);
  }

  private Snapshot renumbered(Snapshot database, Predicate<Long> moves) {
    long largest = 0;
    for (TableDef table : schema.tables()) {
      for (int column : surrogatesOf(table)) {
        for (List<@Nullable Object> row : database.rows(table)) {
          largest = Math.max(largest, row.get(column) instanceof Long key ? key : 0);
        }
      }
    }
    if (largest >= LARGEST_RENUMBERED_KEY) {
      return database;
    }
    Map<String, List<List<@Nullable Object>>> rowsByTable = new HashMap<>();
    for (TableDef table : schema.tables()) {
      List<Integer> columns = surrogatesOf(table);
      List<List<@Nullable Object>> rows = new ArrayList<>();
      for (List<@Nullable Object> row : database.rows(table)) {
        List<@Nullable Object> copy = new ArrayList<>(row);
        for (int column : columns) {
          if (row.get(column) instanceof Long key && key > 0 && moves.test(key)) {
            copy.set(column, key + largest);
          }
        }
        rows.add(copy);
      }
      rowsByTable.put(table.name(), rows);
    }
    return new Snapshot(schema, rowsByTable);
  }

  private List<Integer> surrogatesOf(TableDef table) {
    return IntStream.range(0, table.columns().size())
        .filter(
            i ->
                surrogateKeys.get().contains(new Cell(table.name(), table.columns().get(i).name())))
        .boxed()
        .toList();
  }

  /** Integer keys and references of whose values no constraint says more than that they match. */
  private Set<Cell> findSurrogateKeys() {
    Set<Cell> keys = new HashSet<>();
    Set<Cell> fixed = new HashSet<>();
    List<List<Cell>> links = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      Function<String, Cell> cell = column -> new Cell(table.name(), column);
      if (table.primaryKey().size() == 1) {
        keys.add(cell.apply(table.primaryKey().get(0)));
      }
      for (ForeignKey key : table.foreignKeys()) {
        Streams.forEachPair(
            key.columns().stream(),
            key.parentColumns().stream(),
            (own, parent) -> links.add(List.of(cell.apply(own), new Cell(key.parent(), parent))));
      }
      Stream.concat(table.checks().stream(), uniqueIndexParts(table))
          .flatMap(text -> columnsIn(text, table).stream())
          .forEach(column -> fixed.add(cell.apply(column)));
      table.columns().stream()
          .filter(column -> !List.of(Type.INTEGER, Type.BIGINT).contains(column.type().type()))
          .forEach(column -> fixed.add(cell.apply(column.name())));
    }
    return Sets.difference(closure(keys, links), closure(fixed, links)).immutableCopy();
  }

  private Set<String> movable(TableDef table) {
    return movableColumns.computeIfAbsent(table.name(), name -> findMovable(table, false));
  }

  private Set<String> findMovable(TableDef table, boolean partsOfKeys) {
    Set<String> kept = new HashSet<>();
    keysOf(table).filter(key -> !partsOfKeys || key.size() == 1).forEach(kept::addAll);
    schema.tables().stream()
        .flatMap(child -> child.foreignKeys().stream())
        .filter(key -> key.parent().equals(table.name()))
        .forEach(key -> kept.addAll(key.parentColumns()));
    uniqueIndexParts(table).forEach(text -> kept.addAll(columnsIn(text, table)));
    // Another parent could close a cycle, which a recursive query would never leave.
    table.foreignKeys().stream()
        .filter(key -> key.parent().equals(table.name()))
        .forEach(key -> kept.addAll(key.columns()));
    Set<String> all = Set.copyOf(Lists.transform(table.columns(), ColumnDef::name));
    return Sets.difference(all, closure(kept, constrainedTogether(table))).immutableCopy();
  }

  private static Stream<List<String>> keysOf(TableDef table) {
    return Stream.concat(Stream.of(table.primaryKey()), table.uniqueKeys().stream());
  }

  /** The columns of one constraint have to come from one row. */
  private List<List<String>> constrainedTogether(TableDef table) {
    return Stream.concat(
            table.checks().stream().map(check -> columnsIn(check, table)),
            table.foreignKeys().stream().map(ForeignKey::columns))
        .toList();
  }

  /** Adds to the set each group that has a member in it. */
  private static <T> Set<T> closure(Set<T> set, List<List<T>> groups) {
    boolean grew = true;
    while (grew) {
      grew = false;
      for (List<T> group : groups) {
        grew |= !Collections.disjoint(group, set) && set.addAll(group);
      }
    }
    return set;
  }

  private static Stream<String> uniqueIndexParts(TableDef table) {
    return table.indexes().stream()
        .filter(TableDef.Index::unique)
        .flatMap(index -> Stream.concat(index.keys().stream(), Stream.of(index.predicate())))
        .filter(text -> !text.isEmpty());
  }

  private List<String> columnsIn(String expression, TableDef table) {
    List<Column> columns = Scan.of(table, "", false).columns();
    return Nodes.freeColumns(Binder.expression(expression, schema, table.name(), columns)).stream()
        .map(Column::name)
        .toList();
  }
}
