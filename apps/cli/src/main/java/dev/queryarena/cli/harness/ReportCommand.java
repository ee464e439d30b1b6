package dev.queryarena.cli.harness;

import com.google.auto.service.AutoService;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.RunOptions;
import dev.queryarena.reports.leaderboard.RunViews;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunMerger;
import dev.queryarena.reports.run.RunWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Rebuilds and merges views. */
@AutoService(Subcommand.class)
@Command(
    name = "report",
    description = {
      "Rebuild a run's tables and page, or merge runs, without running anything.",
      "",
      "One run is rebuilt in place. Several are merged into a new run, in results/report unless"
          + " --out names a folder."
    },
    footer = {
      "",
      "Examples:",
      "  queryarena report results/latest",
      "  queryarena report results/latest results/my-agent --out results/together",
      "  queryarena report --history nightly/* --out results/trend"
    })
public final class ReportCommand implements Subcommand, Callable<Integer> {
  @Parameters(paramLabel = "RUN", arity = "1..*", description = "The runs' folders.")
  private List<Path> folders;

  @Option(
      names = "--history",
      description = "Show only the newest run, with trends over all of them.")
  private boolean history;

  @Mixin private RunOptions runOptions;
  @Mixin private OutputOptions output;

  @Override
  public Integer call() throws IOException {
    List<Run> runs =
        folders.stream()
            .map(Run::open)
            .sorted(Comparator.comparing(run -> run.info().startedAt()))
            .toList();
    int newest = runs.size() - 1;
    Run shown = runs.get(newest);
    if (runs.size() > 1 || runOptions.requested()) {
      shown =
          RunMerger.merge(
              history ? List.of(shown) : runs,
              runOptions.folderOr(Path.of("results", "report")),
              runOptions.existingOr(RunWriter.Existing.KEEP));
    }
    RunOptions.summarize(
        shown, RunViews.write(shown, history ? runs.subList(0, newest) : shown.history()), output);
    return ExitStatus.OK;
  }
}
