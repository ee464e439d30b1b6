package dev.queryarena.datasets.generate;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fills a schema with rows that obey its constraints. The same input gives the same rows. */
final class DataGenerator {
  /** For a table that is not described, and to which others refer. */
  private static final int PARENT_ROWS = 200;

  /** For any other, by the query's loops: each multiplies its work by the size of a table. */
  private static final List<Integer> ROWS_BY_LOOPS = List.of(1000, 1000, 200, 50);

  private final Schema schema;
  private final Constraints constraints;
  private final Map<String, TableSpec> specs;
  private final Map<String, List<List<@Nullable Object>>> loaded;

  /**
   * Makes a generator.
   *
   * @param specs for the tables of which something is known
   * @param loaded for the tables whose rows are given
   */
  DataGenerator(
      Schema schema,
      Map<String, TableSpec> specs,
      Map<String, List<List<@Nullable Object>>> loaded) {
    this.schema = schema;
    this.constraints = new Constraints(schema);
    this.specs = specs;
    this.loaded = loaded;
  }

  static Snapshot generate(Schema schema, Map<String, TableSpec> specs, double scale) {
    return new DataGenerator(schema, specs, Map.of()).everyTable(scale);
  }

  boolean hasLoadedRows() {
    return !loaded.isEmpty();
  }

  /** A generator that knows nothing of the given rows, and makes up those tables too. */
  DataGenerator withoutLoadedRows() {
    return new DataGenerator(schema, specs, Map.of());
  }

  String loadedRowsDigest() {
    Hasher hasher = Hashing.sha256().newHasher();
    new TreeMap<>(loaded)
        .forEach(
            (table, rows) -> {
              hasher.putUnencodedChars(table);
              rows.forEach(
                  row ->
                      row.forEach(value -> hasher.putUnencodedChars(SqlText.literal(value) + ",")));
            });
    return hasher.hash().toString();
  }

  /** Rows made with no query in mind. */
  Snapshot everyTable(double scale) {
    Map<String, TableSpec> all = new HashMap<>(specs);
    schema.tables().forEach(table -> all.putIfAbsent(table.name(), TableSpec.of(PARENT_ROWS)));
    return fill(all, MatchingRows.NONE, Map.of(), scale);
  }

  /** Whether all that a query reads is given, described or a key, so that it needs no own rows. */
  boolean describes(QueryFootprint footprint) {
    return footprint.tables().stream()
        .filter(table -> !loaded.containsKey(table.name()))
        .allMatch(
            table -> specs.containsKey(table.name()) && openColumns(table, footprint).isEmpty());
  }

  /** Rows that meet the query's conditions often enough, in the tables that it needs. */
  Snapshot forQuery(Query query, double scale) {
    QueryFootprint footprint = QueryFootprint.of(query, schema);
    int rows = ROWS_BY_LOOPS.get(Math.min(footprint.loops(), ROWS_BY_LOOPS.size() - 1));
    Map<String, TableSpec> needed = new HashMap<>();
    Map<String, List<Integer>> steered = new HashMap<>();
    Set<String> parents = ancestors(footprint.tables());
    parents.forEach(name -> needed.put(name, TableSpec.of(Math.min(rows, PARENT_ROWS))));
    for (TableDef table : footprint.tables()) {
      needed.putIfAbsent(table.name(), TableSpec.of(rows));
      steered.put(table.name(), openColumns(table, footprint));
    }
    needed.replaceAll(specs::getOrDefault);
    Function<MatchingRows, Snapshot> fill = witnesses -> fill(needed, witnesses, steered, scale);
    // A user's own rows are never dropped.
    return hasLoadedRows()
        ? fill.apply(MatchingRows.of(constraints, query))
        : FittedRows.of(constraints, query, fill);
  }

  private Snapshot fill(
      Map<String, TableSpec> wanted,
      MatchingRows witnesses,
      Map<String, List<Integer>> steered,
      double scale) {
    // Every table starts with its witness rows, which also give a cycle of foreign keys a start.
    Map<String, List<List<@Nullable Object>>> rows = new HashMap<>();
    for (TableDef table : schema.tables()) {
      List<List<@Nullable Object>> first = witnesses.bestRows(table);
      rows.put(table.name(), new ArrayList<>(loaded.getOrDefault(table.name(), first)));
    }
    List<List<List<@Nullable Object>>> tables = new ArrayList<>();
    for (TableDef table : schema.tables()) {
      TableSpec spec = wanted.get(table.name());
      List<List<@Nullable Object>> own = rows.getOrDefault(table.name(), List.of());
      if (spec != null && !loaded.containsKey(table.name())) {
        BorrowedValues donors =
            new BorrowedValues(
                constraints,
                table,
                witnesses.rows(table),
                steered.getOrDefault(table.name(), List.of()),
                spec.rowsAt(scale));
        new TableFiller(schema, table, spec, scale, donors, rows).fill();
        constraints.removeInvalid(tables.size(), own);
      }
      tables.add(own);
    }
    return constraints.withoutOrphans(tables);
  }

  /** The positions of the columns that the query names and nothing else settles. */
  private List<Integer> openColumns(TableDef table, QueryFootprint footprint) {
    TableSpec spec = specs.getOrDefault(table.name(), TableSpec.of(0));
    return footprint.columns().get(table.name()).stream()
        .filter(column -> !spec.columns().containsKey(column))
        .filter(column -> !RowKeys.keys(table).contains(List.of(column)))
        .filter(column -> !RowKeys.refers(table, column))
        .map(table::position)
        .toList();
  }

  /** The other tables that these refer to, however indirectly. */
  private Set<String> ancestors(List<TableDef> tables) {
    Set<String> found = new HashSet<>();
    Deque<TableDef> waiting = new ArrayDeque<>(tables);
    while (!waiting.isEmpty()) {
      TableDef child = waiting.remove();
      for (TableDef.ForeignKey key : child.foreignKeys()) {
        if (!key.parent().equals(child.name()) && found.add(key.parent())) {
          waiting.add(schema.table(key.parent()).orElseThrow());
        }
      }
    }
    return found;
  }
}
