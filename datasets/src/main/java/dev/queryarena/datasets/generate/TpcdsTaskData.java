package dev.queryarena.datasets.generate;

import com.google.common.base.Suppliers;
import dev.queryarena.InputException;
import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives each query on TPC-DS's schema a workload of the tables that it reads: a sample of the
 * benchmark's rows, and a few made to meet its conditions, which so small a sample rarely does.
 */
final class TpcdsTaskData extends TaskData {
  private record QueryRows(TpcdsTaskData data, String query) implements TaskRows {
    @Override
    public Snapshot get() {
      return data.workloads.computeIfAbsent(query, data::forQuery);
    }

    @Override
    public Schema schema() {
      return data.schema();
    }

    @Override
    public Snapshot scaled(double scale) {
      throw new InputException("set the size of TPC-DS with --tpcds-scale, not --scale");
    }

    @Override
    public Optional<TpcBenchmark> benchmark() {
      return Optional.of(TpcBenchmark.TPCDS);
    }
  }

  private final Map<TableDef, List<List<@Nullable Object>>> samples = new ConcurrentHashMap<>();
  private final ConcurrentMap<String, Snapshot> workloads = cache();
  private final Supplier<Constraints> constraints =
      Suppliers.memoize(() -> new Constraints(schema()));

  TpcdsTaskData(String ddl, Supplier<Schema> schema) {
    super(ddl, schema);
  }

  @Override
  public TaskRows workload(String query, QueryFootprint footprint) {
    return new QueryRows(this, query);
  }

  @Override
  public Snapshot sample(String query, QueryFootprint footprint) {
    return sharedSample(() -> with(Snapshot.empty(schema()), footprint.tables()), footprint);
  }

  @Override
  public void vet() {}

  @Override
  Snapshot sharedAt(double scale) {
    return with(Snapshot.empty(schema()), schema().tables());
  }

  private Snapshot forQuery(String sql) {
    Query query = Query.parse(sql);
    List<TableDef> tables = QueryFootprint.of(query, schema()).tables();
    return FittedRows.of(constraints.get(), query, planted -> with(planted.best(), tables));
  }

  /** Where a key is in both, the planted row stays, and the sample's rows then refer to it. */
  private Snapshot with(Snapshot planted, List<TableDef> tables) {
    Map<String, List<List<@Nullable Object>>> rowsByTable = new HashMap<>();
    for (TableDef table : tables) {
      List<List<@Nullable Object>> rows = new ArrayList<>(planted.rows(table));
      rows.addAll(samples.computeIfAbsent(table, TpcdsData::sample));
      constraints.get().removeInvalid(schema().tables().indexOf(table), rows);
      rowsByTable.put(table.name(), rows);
    }
    return new Snapshot(schema(), rowsByTable);
  }
}
