package dev.queryarena.spark;

import dev.queryarena.InputException;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say how work is spread over the cluster. */
final class ClusterOptions {
  private static final String REDACTION = "spark.redaction.regex";

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description =
          "Parts of a wave, each with an engine of its own (default: spark.default.parallelism).")
  private @Nullable Integer partitions;

  @Option(
      names = "--wave",
      paramLabel = "N",
      description = "Records made before the driver writes them (default: ${DEFAULT-VALUE}).")
  private int waveSize = 50_000;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  /** The whole command line, for executors to parse. */
  String[] arguments() {
    return command.root().commandLine().getParseResult().originalArgs().toArray(String[]::new);
  }

  Cluster connect() {
    if (waveSize < 1 || (partitions != null && partitions < 1)) {
      throw new InputException("--partitions and --wave must be at least 1");
    }
    SparkConf settings = new SparkConf().setAppName("QueryArena " + command.name());
    if (!settings.contains("spark.master")) {
      throw new InputException("start this job with spark-submit, which names the cluster");
    }
    // The launcher's stack, which the deepest query that is accepted needs.
    settings.setIfMissing("spark.executor.defaultJavaOptions", "-Xss8m");
    // Spark shows the driver's command line in its UI and event log, unless this matches it.
    String secrets = settings.get(REDACTION, "(?i)secret|password|token|access[.]?key");
    settings.set(REDACTION, secrets + "|postgres(ql)?://[^ /]*:[^ ]*@");
    return new Cluster(new JavaSparkContext(settings), partitions, waveSize);
  }
}
