package dev.queryarena.datasets.generate;

import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import java.util.Optional;
import java.util.function.Supplier;

/** A task's workload, with the ways to have more such rows for timing. */
public interface TaskRows extends Supplier<Snapshot> {
  Schema schema();

  /** The same data at {@code scale} times the size, made anew. */
  Snapshot scaled(double scale);

  /** The benchmark whose generator makes such rows at any scale factor, if there is one. */
  default Optional<TpcBenchmark> benchmark() {
    return Optional.empty();
  }
}
