package dev.queryarena.cli.tasks;

import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.TaskOptions;
import dev.queryarena.datasets.tasks.Split;
import dev.queryarena.datasets.tasks.TaskLibrary;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that narrow {@code tasks} and {@code tasks verify} to some tasks. */
final class TaskSelection {
  @Mixin private TaskOptions source = new TaskOptions();

  @Option(names = "--task", paramLabel = "ID", description = "Only this task; may repeat.")
  private List<String> named = new ArrayList<>();

  @Option(names = "--split", description = "Only this split: ${COMPLETION-CANDIDATES}.")
  private @Nullable Split split;

  /** Warns of whatever the tasks' schemas declare that is not honoured. */
  TaskLibrary library(OutputOptions output) {
    TaskLibrary library = library();
    ids().stream()
        .flatMap(id -> library.caveats(id).stream())
        .distinct()
        .forEach(caveat -> output.err().println("warning: " + caveat));
    return library;
  }

  List<String> ids() {
    named.forEach(library()::splitOf);
    return namesTasks() ? named.stream().distinct().toList() : library().taskIds();
  }

  boolean namesTasks() {
    return !named.isEmpty();
  }

  private TaskLibrary library() {
    return split == null ? source.library().everything() : source.library().split(split);
  }
}
