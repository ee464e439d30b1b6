package dev.queryarena.benchmarks.latency;

import dev.queryarena.InputException;
import dev.queryarena.datasets.generate.TaskRows;
import dev.queryarena.datasets.generate.TpcBenchmark;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.rewrite.RewriteTask;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the rows on which a task is timed.
 *
 * @param scale multiplies a workload
 * @param factors for the tasks on a benchmark's schema, in place of their workloads
 * @param own for every task, in place of all that
 */
public record TimedData(
    double scale, Map<TpcBenchmark, Double> factors, @Nullable OwnDatabase own) {
  public static final TimedData WORKLOADS = new TimedData(1, Map.of(), null);

  /**
   * Rows that are made when their turn comes.
   *
   * @param key equal for tasks that share them
   * @param label names the table of latencies
   */
  record Choice(Object key, String label, Supplier<TimedTables> tables) {}

  public TimedData {
    if (!(scale > 0 && Double.isFinite(scale))) {
      throw new InputException("--scale must be above 0");
    }
  }

  /** Refuses, before any work is done, what H2 cannot be timed on. */
  public void checkFor(Collection<EngineKind> engines) {
    if (engines.contains(EngineKind.H2)) {
      if (own != null) {
        throw new InputException("--data-connection times on PostgreSQL; leave out --engine h2");
      }
      factors.forEach(TpcBenchmark::checkInMemory);
    }
  }

  Choice of(RewriteTask task) {
    TaskRows rows = (TaskRows) task.workload();
    if (own != null) {
      return new Choice(task.schemaDdl(), own.label(), () -> own.tables(rows.schema()));
    }
    TpcBenchmark benchmark = rows.benchmark().orElse(null);
    Double factor = benchmark == null ? null : factors.get(benchmark);
    if (benchmark != null && factor != null) {
      return new Choice(
          List.of(benchmark, task.schemaDdl()),
          benchmark.describe(factor),
          () -> TimedTables.streamed(rows.schema(), benchmark, factor));
    }
    return new Choice(
        rows,
        scale == 1 ? "tasks" : "tasks at scale " + scale,
        () ->
            TimedTables.of(
                scale == 1 ? rows.get() : rows.scaled(scale),
                "the tasks' data",
                task.hasPrivateRows()));
  }
}
