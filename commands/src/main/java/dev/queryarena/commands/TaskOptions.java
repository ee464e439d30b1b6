package dev.queryarena.commands;

import dev.queryarena.datasets.tasks.TaskLibrary;
import java.nio.file.Path;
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
      description = "The scale factor for tpch_q01 to tpch_q22 (default: ${DEFAULT-VALUE}).")
  private double tpchScale = TaskLibrary.DEFAULT_TPCH_SCALE;

  private @Nullable TaskLibrary library;

  public TaskLibrary library() {
    if (library == null) {
      library = pack == null ? TaskLibrary.builtIn(tpchScale) : TaskLibrary.load(pack, tpchScale);
    }
    return library;
  }

  /** The user's pack; null for the built-in tasks. */
  public @Nullable Path pack() {
    return pack;
  }

  public double tpchScale() {
    return tpchScale;
  }
}
