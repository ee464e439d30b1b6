package dev.queryarena.commands;

import dev.queryarena.InputException;
import dev.queryarena.reports.leaderboard.RunSummary;
import dev.queryarena.reports.leaderboard.RunViews;
import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.InputDigest;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.RunInfo;
import dev.queryarena.reports.run.RunWriter;
import dev.queryarena.reports.run.RunWriter.Existing;
import dev.queryarena.reports.text.NumberText;
import dev.queryarena.reports.text.TextColumns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that writes a run, and the summary that it ends with. */
public final class RunOptions {
  private static final int UNGRADED_SHOWN = 10;

  @Option(names = "--out", paramLabel = "DIR", description = "The folder to write the run to.")
  private @Nullable Path out;

  @Option(names = "--overwrite", description = "Replace a run that the folder already holds.")
  private boolean overwrite;

  public boolean requested() {
    return out != null;
  }

  /** The folder, for a command that has no default. */
  public Path folder() {
    if (out == null) {
      throw new InputException("name a folder for the run with --out DIR");
    }
    return out;
  }

  public Path folderOr(Path fallback) {
    return out == null ? fallback : out;
  }

  /** What to do with a run in the folder: the command's own rule, unless the user overrode it. */
  public Existing existingOr(Existing rule) {
    return overwrite ? Existing.REPLACE : rule;
  }

  /** Writes attempts that are already at hand as a run, with its views. */
  public Run write(String command, List<? extends Attempt> attempts) throws IOException {
    InputDigest digest = new InputDigest();
    attempts.forEach(digest::add);
    RunInfo info = RunInfo.starting(command, digest.finish(), RunInfo.Setup.NONE);
    try (RunWriter writer = RunWriter.open(folder(), info, existingOr(Existing.KEEP))) {
      attempts.forEach(writer::append);
      Run run = writer.finish(List.of());
      RunViews.write(run);
      return run;
    }
  }

  /** Prints the head of the leaderboards and where the page is. */
  public static void summarize(Run run, RunSummary summary, OutputOptions output) {
    summary.ungraded().stream()
        .limit(UNGRADED_SHOWN)
        .forEach(
            row ->
                output
                    .err()
                    .println(
                        TextColumns.printable("warning: " + row.source() + ": " + row.message())));
    if (summary.ungradedCount() > 0) {
      output
          .err()
          .println(
              "warning: "
                  + NumberText.count(summary.ungradedCount(), "row")
                  + " could not be graded; see "
                  + run.file(RunFile.RESULTS));
    }
    if (output.json()) {
      summary.rows().forEach(row -> output.result(row, String::new));
    }
    Path page = run.file(RunFile.PAGE).toAbsolutePath().normalize();
    output.result(
        Map.of(
            "page",
            page.toString(),
            "ungraded",
            summary.ungradedCount(),
            "ungradable",
            summary.ungradableCount(),
            "grader_version",
            run.info().graderVersion()),
        () -> summary.text() + "\nPage: " + page);
  }
}
