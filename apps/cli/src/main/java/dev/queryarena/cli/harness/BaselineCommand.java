package dev.queryarena.cli.harness;

import com.google.auto.service.AutoService;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.reports.regression.Baseline;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.text.NumberText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Keeps what {@code compare} needs of a run. */
@AutoService(Subcommand.class)
@Command(
    name = "baseline",
    description = "Save a run's scores and timings for `compare`.",
    subcommands = BaselineCommand.Save.class)
public final class BaselineCommand implements Subcommand {
  @Command(
      name = "save",
      description = "Write a run's scores and timings to one file that is fit to commit.",
      footer = {
        "",
        "Example:",
        "  queryarena baseline save results/latest baseline.json --scores-only"
      })
  static final class Save implements Callable<Integer> {
    @Parameters(
        index = "0",
        arity = "0..1",
        paramLabel = "RUN",
        description = "Default: ${DEFAULT-VALUE}.")
    private Path run = Path.of("results", "latest");

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "FILE",
        description = "Default: ${DEFAULT-VALUE}.")
    private Path file = Path.of("baseline.json");

    @Option(
        names = "--scores-only",
        description = "Leave out timings, which hold for one machine only.")
    private boolean scoresOnly;

    @Mixin private OutputOptions output;

    @Override
    public Integer call() throws IOException {
      Baseline whole = Baseline.of(Run.open(run));
      Baseline baseline = scoresOnly ? whole.withoutTimings() : whole;
      baseline.write(file);
      int scores = baseline.scores().stream().mapToInt(each -> each.values().size()).sum();
      int timings = baseline.timings().size();
      output.result(
          Map.of("file", file.toString(), "scores", scores, "timings", timings),
          () ->
              "Saved %s and %s as %s"
                  .formatted(
                      NumberText.count(scores, "score"),
                      NumberText.count(timings, "timing"),
                      file));
      return ExitStatus.OK;
    }
  }
}
