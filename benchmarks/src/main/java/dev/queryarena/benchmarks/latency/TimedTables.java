package dev.queryarena.benchmarks.latency;

import dev.queryarena.engine.Database;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Rows that every engine gets alike.
 *
 * @param description changes whenever the rows do, since timings are compared only on equal data
 * @param isPrivate no value of them may reach a run's records
 */
record TimedTables(
    Schema schema, String description, boolean isPrivate, Consumer<Database> loader) {
  static TimedTables of(Snapshot snapshot, String label, boolean isPrivate) {
    int digest = snapshot.schema().tables().stream().map(snapshot::rows).toList().hashCode();
    String description =
        String.format(Locale.ROOT, "%s: %,d rows, digest %08x", label, snapshot.rowCount(), digest);
    return new TimedTables(
        snapshot.schema(), description, isPrivate, database -> database.load(snapshot));
  }
}
