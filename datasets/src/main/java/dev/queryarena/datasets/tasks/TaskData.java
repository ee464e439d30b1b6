package dev.queryarena.datasets.tasks;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import dev.queryarena.datasets.generate.DataGenerator;
import dev.queryarena.datasets.generate.Footprint;
import dev.queryarena.datasets.generate.Samples;
import dev.queryarena.datasets.tpch.TpchData;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.InsertScript;
import dev.queryarena.sql.Query;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** A schema with the source of its rows. Nothing is read or generated until it is needed. */
abstract class TaskData {
  private static final int KEPT = 256;

  private final String ddl;
  private final Supplier<Schema> schema;
  private final ConcurrentMap<List<TableDef>, String> samples = cache();

  /** The workload of every task that needs none of its own. */
  final Supplier<Snapshot> shared = Suppliers.memoize(() -> sharedAt(1));

  private TaskData(String ddl, Supplier<Schema> schema) {
    this.ddl = ddl.strip();
    this.schema = schema;
  }

  /** Rows that the generator takes from files are private, unless {@code showRows} is true. */
  static TaskData generated(
      String ddl, String ddlSource, Function<Schema, DataGenerator> generator, boolean showRows) {
    return new Generated(ddl, schemaOf(ddl, ddlSource), generator, showRows);
  }

  static TaskData tpch(String ddl, String ddlSource, double factor) {
    return new Tpch(ddl, schemaOf(ddl, ddlSource), factor);
  }

  private static Supplier<Schema> schemaOf(String ddl, String source) {
    return Suppliers.memoize(() -> SchemaReader.read(ddl, source));
  }

  final String ddl() {
    return ddl;
  }

  final Schema schema() {
    return schema.get();
  }

  /** What agents may see: this, or generated rows in place of private ones. */
  TaskData shown() {
    return this;
  }

  /** Changes whenever a row that comes from a file does. */
  String loadedRowsDigest() {
    return "";
  }

  /** The data on which the query's work is counted. Equal for equal tasks, as graders need. */
  abstract Supplier<Snapshot> workload(String query, Footprint footprint);

  /** The same data at {@code scale} times the size, made anew. */
  abstract Snapshot scaled(String query, Footprint footprint, double scale);

  /** A few rows of the tables that the query reads, as INSERT statements. */
  abstract String sample(String query, Footprint footprint);

  /** Reads all that the rows depend on, so that any mistake in it is thrown now. */
  abstract void vet();

  abstract Snapshot sharedAt(double scale);

  final String sharedSample(Supplier<Snapshot> data, Footprint footprint) {
    return samples.computeIfAbsent(
        footprint.tables(), tables -> InsertScript.text(Samples.of(data.get(), tables)));
  }

  private static <K, V> ConcurrentMap<K, V> cache() {
    return CacheBuilder.newBuilder().maximumSize(KEPT).<K, V>build().asMap();
  }

  private static final class Generated extends TaskData {
    private record OwnWorkload(Generated data, String query) implements Supplier<Snapshot> {
      @Override
      public Snapshot get() {
        return data.own.computeIfAbsent(query, absent -> data.forQuery(query, 1));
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
    TaskData shown() {
      return shown.get();
    }

    @Override
    String loadedRowsDigest() {
      return loadedRowsDigest.get();
    }

    @Override
    Supplier<Snapshot> workload(String query, Footprint footprint) {
      return shares(footprint) ? shared : new OwnWorkload(this, query);
    }

    @Override
    Snapshot scaled(String query, Footprint footprint, double scale) {
      return shares(footprint) ? sharedAt(scale) : forQuery(query, scale);
    }

    @Override
    String sample(String query, Footprint footprint) {
      return shares(footprint)
          ? sharedSample(shared, footprint)
          : InsertScript.text(Samples.of(workload(query, footprint).get(), footprint.tables()));
    }

    @Override
    void vet() {
      var unused = generator.get();
    }

    @Override
    Snapshot sharedAt(double scale) {
      return generator.get().everyTable(scale);
    }

    private boolean shares(Footprint footprint) {
      return generator.get().describes(footprint);
    }

    private Snapshot forQuery(String query, double scale) {
      return generator.get().forQuery(Query.parse(query), scale);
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
    Supplier<Snapshot> workload(String query, Footprint footprint) {
      return shared;
    }

    @Override
    Snapshot scaled(String query, Footprint footprint, double scale) {
      return sharedAt(scale);
    }

    @Override
    String sample(String query, Footprint footprint) {
      return sharedSample(smallest, footprint);
    }

    @Override
    void vet() {
      var unused = smallest.get();
    }

    @Override
    Snapshot sharedAt(double scale) {
      return TpchData.generate(schema(), factor * scale);
    }
  }
}
