package dev.queryarena.commands;

import dev.queryarena.datasets.generate.TpcBenchmark;
import dev.queryarena.datasets.tasks.TaskLibrary;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which rewrite tasks a command plays. */
public final class TaskOptions {
  @Option(
      names = "--tasks",
      paramLabel = "PACK",
      description =
          "Your own tasks instead of the built-in ones: a YAML or JSON pack, or a folder with"
              + " schema.sql and a .sql file for each query.")
  private @Nullable Path pack;

  @Option(
      names = "--tpch-scale",
      paramLabel = "FACTOR",
      description =
          "The scale factor at which tasks on TPC-H's schema are timed. tpch_q01 to tpch_q22 are graded at this or at 0.015, whichever is less.")
  private @Nullable Double tpchScale;

  @Option(
      names = "--tpcds-scale",
      paramLabel = "FACTOR",
      description = "The scale factor at which tpcds_q01 to tpcds_q99 are timed.")
  private @Nullable Double tpcdsScale;

  private @Nullable TaskLibrary library;

  public TaskLibrary library() {
    if (library == null) {
      scaleFactors().forEach(TpcBenchmark::check);
      library =
          pack == null ? TaskLibrary.builtIn(tpchScale()) : TaskLibrary.load(pack, tpchScale());
    }
    return library;
  }

  /** The user's pack; null for the built-in tasks. */
  public @Nullable Path pack() {
    return pack;
  }

  /** The scale factor at which TPC-H's queries are graded. */
  public double tpchScale() {
    return Math.min(Objects.requireNonNullElse(tpchScale, 1.0), TaskLibrary.DEFAULT_TPCH_SCALE);
  }

  /** Those that the user chose, for timing. */
  public Map<TpcBenchmark, Double> scaleFactors() {
    Map<TpcBenchmark, Double> factors = new EnumMap<>(TpcBenchmark.class);
    factors.compute(TpcBenchmark.TPCH, (benchmark, none) -> tpchScale);
    factors.compute(TpcBenchmark.TPCDS, (benchmark, none) -> tpcdsScale);
    return factors;
  }
}
