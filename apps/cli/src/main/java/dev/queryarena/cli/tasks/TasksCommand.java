package dev.queryarena.cli.tasks;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.auto.service.AutoService;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.datasets.tasks.Split;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.rewrite.RewriteTask;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists tasks, or shows some in full. */
@AutoService(Subcommand.class)
@Command(
    name = "tasks",
    description = "List the rewrite tasks, or show the named ones in full.",
    subcommands = VerifyCommand.class,
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena tasks",
      "  queryarena tasks --task medium_join_optimization --seed 7",
      "  queryarena tasks --split test --json",
      "  queryarena tasks --tasks my-queries/",
      "  queryarena tasks verify --tasks pack.yaml"
    })
public final class TasksCommand implements Subcommand, Runnable {
  private record Listed(@JsonUnwrapped RewriteTask task, Split split, long variants) {}

  @Mixin private TaskSelection selection = new TaskSelection();
  @Mixin private OutputOptions output = new OutputOptions();

  @Option(names = "--seed", description = "The variant to show (default: ${DEFAULT-VALUE}).")
  private long seed;

  @Override
  public void run() {
    TaskLibrary library = selection.library(output);
    List<String> ids = selection.ids();
    int width = ids.stream().mapToInt(String::length).max().orElse(0);
    String row = "%-" + Math.max(width, 4) + "s  %-10s  %-10s  %8s  %s";
    if (!output.json() && !selection.namesTasks()) {
      output.out().println(row.formatted("task", "difficulty", "split", "variants", "name"));
    }
    for (String id : ids) {
      RewriteTask task = library.task(id, seed);
      Listed listed = new Listed(task, library.splitOf(id), library.variantCount(id));
      output.result(
          listed,
          () ->
              selection.namesTasks()
                  ? inFull(listed)
                  : row.formatted(
                      id, task.difficulty(), listed.split(), listed.variants(), task.name()));
    }
  }

  private static String inFull(Listed listed) {
    RewriteTask task = listed.task();
    String heading =
        "%s: %s (%s, %s split, seed %d, %d variants)"
            .formatted(
                task.taskId(),
                task.name(),
                task.difficulty(),
                listed.split(),
                task.seed(),
                listed.variants());
    String reference = task.referenceQuery();
    return section(heading, task.taskDescription())
        + section("Hints", String.join("\n", task.hints()))
        + section("Schema", task.schemaDdl())
        + section("Sample data", task.sampleData())
        + section("Slow query", task.slowQuery())
        + section("Reference query (hidden from agents)", reference == null ? "" : reference);
  }

  private static String section(String heading, String text) {
    return text.isEmpty() ? "" : heading + "\n" + text.indent(2) + "\n";
  }
}
