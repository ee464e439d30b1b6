package dev.queryarena.cli.harness;

import com.google.auto.service.AutoService;
import dev.queryarena.InputException;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.io.AtomicFiles;
import dev.queryarena.reports.regression.Baseline;
import dev.queryarena.reports.regression.ComparisonFormat;
import dev.queryarena.reports.regression.RunComparison;
import dev.queryarena.reports.run.GraderVersions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reports regressions between two runs. */
@AutoService(Subcommand.class)
@Command(
    name = "compare",
    description = {
      "Find regressions between a baseline and a run.",
      "",
      "Any drop in a score is a regression. A timing is one only if the change is large and"
          + " significant. The exit status is 1 if there is a regression, and else 2 if"
          + " the scores come from different versions of the grader."
    },
    footer = {
      "",
      "Examples:",
      "  queryarena compare baseline.json results/latest",
      "  queryarena compare results/main results/branch --format markdown",
      "  queryarena compare baseline.json results/latest --junit report.xml"
    })
public final class CompareCommand implements Subcommand, Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "BASELINE",
      description = "A run's folder, or a file from `baseline save`.")
  private Path baseline;

  @Parameters(index = "1", paramLabel = "RUN", description = "Likewise.")
  private Path run;

  @Option(
      names = "--format",
      paramLabel = "table|markdown|junit",
      description = "How to print the result (default: table).")
  private ComparisonFormat format = ComparisonFormat.TABLE;

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write JUnit XML to this file.")
  private @Nullable Path junit;

  @Option(
      names = "--min-ratio",
      paramLabel = "RATIO",
      description = "The least slowdown that counts (default: ${DEFAULT-VALUE}).")
  private double minRatio = RunComparison.DEFAULT_MIN_RATIO;

  @Option(names = "--exact", description = "Also fail if a score rose or is new.")
  private boolean exact;

  @Mixin private OutputOptions output;

  @Override
  public Integer call() throws IOException {
    if (!(minRatio >= 1)) {
      throw new InputException("--min-ratio must be at least 1, such as 1.2 for 20% slower");
    }
    RunComparison comparison =
        RunComparison.of(Baseline.read(baseline), Baseline.read(run), minRatio);
    if (junit != null) {
      AtomicFiles.write(junit, ComparisonFormat.JUNIT.write(comparison));
    }
    if (output.json()) {
      comparison.checks().forEach(check -> output.result(check, String::new));
    } else {
      output.out().append(format.write(comparison)).flush();
    }
    if (comparison.gradersDiffer()) {
      output
          .err()
          .println(
              "error: the scores come from different versions of the grader; "
                  + GraderVersions.REMEDY);
    }
    if (comparison.regressed() || (exact && comparison.scoresDiffer())) {
      return ExitStatus.FINDING;
    }
    // A gate that compared no scores must not pass.
    return comparison.gradersDiffer() ? ExitStatus.BAD_INPUT : ExitStatus.OK;
  }
}
