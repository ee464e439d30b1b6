package dev.queryarena.benchmarks.latency;

import com.google.common.base.Ascii;
import dev.queryarena.datasets.generate.TpcBenchmark;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.engine.postgres.CachedPostgres;
import dev.queryarena.engine.postgres.ReadOnlyPostgres;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * Rows that every engine gets alike.
 *
 * @param description changes whenever the rows do, since timings are compared only on equal data
 * @param isPrivate no value of them may reach a run's records
 * @param opener has the rows ready on an engine, and tells a reader of what takes time
 */
record TimedTables(
    Schema schema,
    String description,
    boolean isPrivate,
    BiFunction<Engine, PrintWriter, ReadableDatabase> opener) {

  static TimedTables of(Snapshot snapshot, String label, boolean isPrivate) {
    int digest = snapshot.schema().tables().stream().map(snapshot::rows).toList().hashCode();
    String description =
        String.format(Locale.ROOT, "%s: %,d rows, digest %08x", label, snapshot.rowCount(), digest);
    return filled(snapshot.schema(), description, isPrivate, database -> database.load(snapshot));
  }

  /** Rows that go into new tables each time. */
  static TimedTables filled(
      Schema schema, String description, boolean isPrivate, Consumer<Database> loader) {
    return new TimedTables(
        schema,
        description,
        isPrivate,
        (engine, err) -> {
          err.println("Loading " + engine.kind() + " with " + description);
          Database database = engine.open(schema);
          try {
            loader.accept(database);
            return database
                .url()
                .<ReadableDatabase>map(
                    url -> new ReadOnlyPostgres(url, database::text, database::close))
                .orElse(database);
          } catch (RuntimeException e) {
            database.close();
            throw e;
          }
        });
  }

  /** The embedded PostgreSQL keeps them for the next run. */
  static TimedTables streamed(Schema schema, TpcBenchmark benchmark, double factor) {
    String description = benchmark.describe(factor);
    return new TimedTables(
        schema,
        description,
        false,
        (engine, err) -> {
          var rows = benchmark.rows(factor);
          return "embedded".equals(engine.info().settings().get("server"))
              ? CachedPostgres.open(
                  Ascii.toLowerCase(benchmark.name()) + "-" + factor,
                  engine.info().version(),
                  schema,
                  rows,
                  err)
              : filled(schema, description, false, database -> database.load(schema, rows))
                  .open(engine, err);
        });
  }

  ReadableDatabase open(Engine engine, PrintWriter err) {
    return opener.apply(engine, err);
  }
}
