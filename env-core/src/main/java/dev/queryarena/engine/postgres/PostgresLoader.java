package dev.queryarena.engine.postgres;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.InsertScript;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.syntax.SqlText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts snapshots into scratch schemas, and keeps the most recent schemas for reuse. */
final class PostgresLoader {
  private static final int MAX_SCHEMAS = 24;

  private static final String SPILLED =
      """
      SELECT name FROM unnest(ARRAY[%s]::text[]) AS name
      WHERE pg_relation_size('%s.' || name) > current_setting('block_size')::int""";

  /** The rows do not fit the schema. */
  static final class BadData extends Exception {
    private static final long serialVersionUID = 1;

    BadData(SQLException cause) {
      super(PostgresFailures.message(cause), cause);
    }

    QueryFailure failure() {
      return new QueryFailure(QueryFailure.Kind.BAD_DATA, String.valueOf(getMessage()));
    }
  }

  private record SmallTables(Schema schema, boolean constrained) {}

  private record Shape(Schema schema, List<Integer> sizes) {
    static Shape of(Snapshot rows) {
      Schema schema = rows.schema();
      return new Shape(schema, schema.tables().stream().map(t -> rows.rows(t).size()).toList());
    }
  }

  /** Stands for a workload, so that a twin's rows can leave the heap once it has been run on. */
  private record Workload(Shape shape, Object identity) {}

  private static final class Installed {
    final String name;
    List<String> filledTables = List.of();

    /** Those that may be longer than one page. */
    Set<String> spilledTables = new LinkedHashSet<>();

    @Nullable Snapshot contents;
    long uses;

    /** The tables of a workload that some query has needed, with their analysed columns. */
    final SetMultimap<String, String> loaded = HashMultimap.create();

    Installed(String name) {
      this.name = name;
    }
  }

  private final PostgresScratch scratch;
  private final PostgresLink link;

  /** By {@link SmallTables} or {@link Workload}, in order of last use. */
  private final Map<Object, Installed> installed = new LinkedHashMap<>(16, 0.75f, true);

  private final Map<Snapshot, Workload> workloads = new WeakHashMap<>();

  PostgresLoader(PostgresScratch scratch) {
    this.scratch = scratch;
    this.link = scratch.ownerLink();
  }

  /** Returns the name of the schema that now holds the rows. */
  @SuppressWarnings("ReferenceEquality")
  String loadSmall(Snapshot snapshot, boolean constrained) throws SQLException, BadData {
    Schema schema = snapshot.schema();
    Installed tables =
        install(new SmallTables(schema, constrained), schema, () -> smallDdl(schema, constrained));
    if (tables.contents == snapshot) {
      return tables.name;
    }
    tables.contents = null;
    // DELETE is far quicker than TRUNCATE but leaves dead rows. Within one page they are harmless:
    // new rows follow them in order, and the planner takes a table that was never analysed for ten
    // pages at least. Past it, new rows go into earlier pages' gaps, so the load is done again.
    Set<String> truncated = new LinkedHashSet<>();
    do {
      truncated.addAll(tables.spilledTables);
      refill(tables, snapshot, truncated);
    } while (!truncated.containsAll(tables.spilledTables));
    tables.contents = snapshot;
    return tables.name;
  }

  private void refill(Installed tables, Snapshot snapshot, Set<String> truncated)
      throws SQLException, BadData {
    List<String> filled =
        snapshot.schema().tables().stream()
            .filter(table -> !snapshot.rows(table).isEmpty())
            .map(table -> SqlText.identifier(table.name()))
            .toList();
    List<String> script = new ArrayList<>();
    script.add(scratch.enter(tables.name));
    if (!truncated.isEmpty()) {
      script.add("TRUNCATE " + String.join(", ", truncated) + " CASCADE");
    }
    if (!tables.filledTables.isEmpty()) {
      script.add(deleteAll(tables.filledTables));
    }
    script.addAll(InsertScript.of(snapshot));
    script.add(
        SPILLED.formatted(
            filled.stream().map(SqlText::literal).collect(joining(", ")), tables.name));
    script.add("COMMIT");
    List<ResultTable> results;
    try {
      results = link.exchange(Allowance.forLoading(snapshot), script);
    } catch (SQLException e) {
      // Rows that were rolled back take up room too.
      tables.spilledTables.addAll(filled);
      throw badData(e);
    }
    tables.filledTables = filled;
    tables.spilledTables = new LinkedHashSet<>();
    for (List<@Nullable Object> row : results.get(results.size() - 1).rows()) {
      tables.spilledTables.add(String.valueOf(row.get(0)));
    }
  }

  /** Returns the name of a schema that now holds what the query reads, indexed and analysed. */
  String loadWorkload(Snapshot workload, Query query) throws SQLException, BadData {
    return load(workload, PlannedColumns.of(query, workload.schema()));
  }

  private String load(Snapshot workload, SetMultimap<String, String> needed)
      throws SQLException, BadData {
    Workload key =
        workloads.computeIfAbsent(workload, rows -> new Workload(Shape.of(rows), new Object()));
    if (installed.size() == MAX_SCHEMAS && !installed.containsKey(key)) {
      takeOverTables(key);
    }
    Installed tables =
        install(key, workload.schema(), () -> new PostgresDdl(workload.schema()).indexedTables());
    tables.uses++;
    if (tables.loaded.entries().containsAll(needed.entries())) {
      return tables.name;
    }
    List<TableDef> missing = new ArrayList<>();
    List<String> analysis = new ArrayList<>();
    for (TableDef table : workload.schema().tables()) {
      Set<String> columns =
          Sets.difference(needed.get(table.name()), tables.loaded.get(table.name()));
      if (!columns.isEmpty()) {
        if (!tables.loaded.containsKey(table.name())) {
          missing.add(table);
        }
        analysis.addAll(
            BulkLoad.analysis(
                tables.name, table, rowsWithHeirs(workload, table), List.copyOf(columns)));
      }
    }
    try {
      link.transact(
          Allowance.forLoading(workload),
          (connection, begin) -> {
            BulkLoad.fill(connection, begin, tables.name, workload, missing);
            Jdbc.execute(
                connection,
                Stream.of(List.of(begin), analysis, List.of("COMMIT"))
                    .flatMap(List::stream)
                    .toList());
            return tables;
          });
    } catch (SQLException e) {
      installed.remove(key);
      scratch.drop(link, tables.name);
      throw badData(e);
    }
    tables.loaded.putAll(needed);
    return tables.name;
  }

  private static long rowsWithHeirs(Snapshot workload, TableDef table) {
    Schema schema = workload.schema();
    return workload.rows(table).size()
        + schema.heirs().getOrDefault(table.name(), List.of()).stream()
            .flatMap(heir -> schema.table(heir).stream())
            .mapToLong(heir -> workload.rows(heir).size())
            .sum();
  }

  /**
   * Twins of a workload come and go, and dropping and creating tables costs as much as filling
   * them. The sizes must match, since ANALYZE leaves old statistics on an empty table.
   */
  private void takeOverTables(Workload workload) {
    List<Map.Entry<Object, Installed>> alike =
        installed.entrySet().stream()
            .filter(
                each ->
                    each.getKey() instanceof Workload other
                        && other.shape().equals(workload.shape()))
            .toList();
    // One of them is the workload itself, to which every answer comes back.
    if (alike.size() > 1) {
      Object twin =
          Collections.min(alike, Comparator.comparingLong(each -> each.getValue().uses)).getKey();
      Installed tables = Objects.requireNonNull(installed.remove(twin));
      tables.uses = 0;
      tables.loaded.clear();
      installed.put(workload, tables);
    }
  }

  /** The same for all tables, once the rows have been found to obey every constraint. */
  String loadChecked(Snapshot large) throws SQLException, BadData {
    String name = load(large, PlannedColumns.all(large.schema()));
    List<String> script = new ArrayList<>(List.of(scratch.enter(name)));
    script.addAll(new PostgresDdl(large.schema()).constraints());
    // Foreign keys would change the plans by which work is counted.
    script.add("ROLLBACK");
    try {
      link.exchange(Allowance.forLoading(large), script);
    } catch (SQLException e) {
      throw badData(e);
    }
    return name;
  }

  private static BadData badData(SQLException error) throws SQLException {
    if (PostgresFailures.isFault(error)) {
      throw error;
    }
    return new BadData(error);
  }

  private static List<String> smallDdl(Schema schema, boolean constrained) {
    PostgresDdl writer = new PostgresDdl(schema);
    List<String> ddl = new ArrayList<>(writer.tables());
    if (constrained) {
      ddl.addAll(writer.indexes());
      ddl.addAll(writer.constraints());
    }
    return ddl;
  }

  /** In one statement, so that foreign keys are checked only once all rows are gone. */
  private static String deleteAll(List<String> tables) {
    List<String> steps = new ArrayList<>();
    tables.forEach(
        table -> steps.add("step" + steps.size() + " AS (DELETE FROM ONLY " + table + ")"));
    return "WITH " + String.join(", ", steps) + " SELECT";
  }

  private Installed install(Object key, Schema schema, Supplier<List<String>> ddl)
      throws SQLException {
    Installed tables = installed.get(key);
    if (tables == null) {
      if (installed.size() == MAX_SCHEMAS) {
        Iterator<Installed> oldestFirst = installed.values().iterator();
        scratch.drop(link, oldestFirst.next().name);
        oldestFirst.remove();
      }
      tables = new Installed(scratch.newSchemaName(schema));
      scratch.create(link, tables.name, ddl.get());
      installed.put(key, tables);
    }
    return tables;
  }

  /** After a crash the server empties unlogged tables, so nothing loaded is trusted any more. */
  void forget() {
    installed.clear();
  }

  void disconnect() {
    link.disconnect();
  }
}
