package dev.queryarena.datasets.generate;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import dev.queryarena.datasets.records.PackNode;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** A schema with the source of its rows. Nothing is read or generated until it is needed. */
public abstract class TaskData {
  private static final int KEPT = 256;

  private final String ddl;
  private final Supplier<Schema> schema;
  private final ConcurrentMap<List<TableDef>, Snapshot> samples = cache();

  /** The workload of every task that needs none of its own. */
  final TaskRows shared = new SharedRows();

  TaskData(String ddl, Supplier<Schema> schema) {
    this.ddl = ddl.strip();
    this.schema = schema;
  }

  /**
   * The tables as a pack's {@code data} has them. Those that it leaves out are generated.
   *
   * @param files finds the file that a value names
   * @param showRows false keeps the rows of CSV files private
   */
  public static TaskData described(
      String ddl,
      String ddlSource,
      Map<String, PackNode> tables,
      Function<PackNode, Path> files,
      boolean showRows) {
    return new Generated(
        ddl, schemaOf(ddl, ddlSource), schema -> DataReader.read(schema, tables, files), showRows);
  }

  /**
   * The tables that have a CSV file are loaded, and the others generated.
   *
   * @param files gives them by the name of their table
   * @param showRows false keeps their rows private
   */
  public static TaskData loaded(
      String ddl, String ddlSource, Function<Schema, Map<String, Path>> files, boolean showRows) {
    return new Generated(
        ddl,
        schemaOf(ddl, ddlSource),
        schema -> new DataGenerator(schema, Map.of(), CsvTables.load(schema, files.apply(schema))),
        showRows);
  }

  public static TaskData tpch(String ddl, String ddlSource, double factor) {
    return new Tpch(ddl, schemaOf(ddl, ddlSource), factor);
  }

  public static TaskData tpcds() {
    String ddl = TpcdsData.ddl();
    return new TpcdsTaskData(ddl, schemaOf(ddl, "TPC-DS's schema"));
  }

  private static Supplier<Schema> schemaOf(String ddl, String source) {
    return Suppliers.memoize(() -> SchemaReader.read(ddl, source));
  }

  public final String ddl() {
    return ddl;
  }

  public final Schema schema() {
    return schema.get();
  }

  /** What agents may see: this, or generated rows in place of private ones. */
  public TaskData shown() {
    return this;
  }

  /** Changes whenever a row that comes from a file does. */
  public String loadedRowsDigest() {
    return "";
  }

  /** The data on which the query's work is counted. Equal for equal tasks, as graders need. */
  public abstract TaskRows workload(String query, QueryFootprint footprint);

  /** A few rows of the tables that the query reads. */
  public abstract Snapshot sample(String query, QueryFootprint footprint);

  /** Reads all that the rows depend on, so that any mistake in it is thrown now. */
  public abstract void vet();

  abstract Snapshot sharedAt(double scale);

  final Snapshot sharedSample(Supplier<Snapshot> data, QueryFootprint footprint) {
    return samples.computeIfAbsent(footprint.tables(), tables -> SampleRows.of(data.get(), tables));
  }

  static <K, V> ConcurrentMap<K, V> cache() {
    return CacheBuilder.newBuilder().maximumSize(KEPT).<K, V>build().asMap();
  }

  private final class SharedRows implements TaskRows {
    private final Supplier<Snapshot> rows = Suppliers.memoize(() -> sharedAt(1));

    @Override
    public Snapshot get() {
      return rows.get();
    }

    @Override
    public Schema schema() {
      return TaskData.this.schema();
    }

    @Override
    public Snapshot scaled(double scale) {
      return sharedAt(scale);
    }

    @Override
    public Optional<TpcBenchmark> benchmark() {
      return TaskData.this instanceof Tpch ? Optional.of(TpcBenchmark.TPCH) : Optional.empty();
    }
  }

  private static final class Generated extends TaskData {
    private record OwnWorkload(Generated data, String query) implements TaskRows {
      @Override
      public Snapshot get() {
        return data.own.computeIfAbsent(query, absent -> scaled(1));
      }

      @Override
      public Schema schema() {
        return data.schema();
      }

      @Override
      public Snapshot scaled(double scale) {
        return data.generator.get().forQuery(Query.parse(query), scale);
      }
    }

    private final Supplier<DataGenerator> generator;
    private final ConcurrentMap<String, Snapshot> own = cache();
    private final Supplier<TaskData> shown;
    private final Supplier<String> loadedRowsDigest;

    Generated(
        String ddl,
        Supplier<Schema> schema,
        Function<Schema, DataGenerator> reader,
        boolean showRows) {
      super(ddl, schema);
      this.generator = Suppliers.memoize(() -> reader.apply(schema()));
      this.loadedRowsDigest = Suppliers.memoize(() -> generator.get().loadedRowsDigest());
      // All tables are made anew, since a generated one copies keys from those that it refers to.
      this.shown =
          Suppliers.memoize(
              () ->
                  showRows || !generator.get().hasLoadedRows()
                      ? this
                      : new Generated(
                          ddl, schema, same -> generator.get().withoutLoadedRows(), true));
    }

    @Override
    public TaskData shown() {
      return shown.get();
    }

    @Override
    public String loadedRowsDigest() {
      return loadedRowsDigest.get();
    }

    @Override
    public TaskRows workload(String query, QueryFootprint footprint) {
      return shares(footprint) ? shared : new OwnWorkload(this, query);
    }

    @Override
    public Snapshot sample(String query, QueryFootprint footprint) {
      return shares(footprint)
          ? sharedSample(shared, footprint)
          : SampleRows.of(workload(query, footprint).get(), footprint.tables());
    }

    @Override
    public void vet() {
      var unused = generator.get();
    }

    @Override
    Snapshot sharedAt(double scale) {
      return generator.get().everyTable(scale);
    }

    private boolean shares(QueryFootprint footprint) {
      return generator.get().describes(footprint);
    }
  }

  private static final class Tpch extends TaskData {
    private final double factor;
    private final Supplier<Snapshot> smallest;

    Tpch(String ddl, Supplier<Schema> schema, double factor) {
      super(ddl, schema);
      this.factor = factor;
      // Listing tasks must not generate a large scale factor just for three rows of each table.
      this.smallest =
          factor == TpchData.SMALLEST_SCALE
              ? shared
              : Suppliers.memoize(() -> TpchData.generate(schema(), TpchData.SMALLEST_SCALE));
    }

    @Override
    public TaskRows workload(String query, QueryFootprint footprint) {
      return shared;
    }

    @Override
    public Snapshot sample(String query, QueryFootprint footprint) {
      return sharedSample(smallest, footprint);
    }

    @Override
    public void vet() {
      var unused = smallest.get();
    }

    @Override
    Snapshot sharedAt(double scale) {
      return TpchData.generate(schema(), factor * scale);
    }
  }
}
