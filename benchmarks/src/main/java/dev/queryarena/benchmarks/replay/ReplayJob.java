package dev.queryarena.benchmarks.replay;

import dev.queryarena.InputException;
import dev.queryarena.commands.EngineOptions;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OpenEngines;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.Progress;
import dev.queryarena.commands.RunOptions;
import dev.queryarena.commands.TaskOptions;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.graders.rewrite.RewriteGrader.Depth;
import dev.queryarena.reports.leaderboard.RunViews;
import dev.queryarena.reports.run.InputDigest;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.RunInfo;
import dev.queryarena.reports.run.RunWriter;
import dev.queryarena.reports.text.NumberText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of a replay, and all that it does apart from spreading the rows over workers. */
public final class ReplayJob {
  /** Appends every row's records to the run, in the input's order. */
  public interface Player {
    void play(SubmissionSource source, RowGrader grader, RunWriter run, Runnable onAttempt);
  }

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Submission files.")
  private List<Path> files;

  @Option(
      names = "--depth",
      paramLabel = "deep|fast",
      description =
          "Search deeply for counterexamples (default), or use only the suite that training steps use.")
  private Depth depth = Depth.DEEP;

  @Mixin private RunOptions runOptions;
  @Mixin private TaskOptions taskOptions;
  @Mixin private EngineOptions engineOptions;
  @Mixin private OutputOptions output;

  /** Writes or resumes the run, prints its summary, and gives the exit status. */
  public int run(Player player) throws IOException {
    Path folder = runOptions.folder();
    refuseOwnFiles(folder);
    SubmissionSource source = SubmissionSource.of(files);
    SubmissionScan survey = SubmissionScan.of(source, taskOptions.library());
    Run run;
    try (OpenEngines engines = openEngines();
        RunWriter writer =
            RunWriter.open(
                folder,
                describe(survey, engines),
                runOptions.existingOr(RunWriter.Existing.KEEP))) {
      if (writer.attempts() > 0) {
        output
            .err()
            .println(
                "Resuming after " + NumberText.count(writer.attempts(), "finished attempt") + ".");
      }
      try (Progress progress =
          new Progress(output.err(), "Grading", survey.attempts(engines.byName().size()))) {
        player.play(source, grader(engines), writer, progress::step);
      }
      run = writer.finish(List.of());
    }
    output.err().println("Writing the leaderboards.");
    RunOptions.summarize(run, RunViews.write(run), output);
    return ExitStatus.OK;
  }

  /** For a worker in another process: a grader on engines that last as long as the action. */
  public <T> T withGrader(Function<RowGrader, T> action) {
    try (OpenEngines engines = openEngines()) {
      return action.apply(grader(engines));
    }
  }

  private OpenEngines openEngines() {
    return OpenEngines.of(engineOptions, engineOptions.kinds(EngineKind.POSTGRES));
  }

  private RowGrader grader(OpenEngines engines) {
    return RowGrader.on(engines.byName(), depth, taskOptions.library());
  }

  private RunInfo describe(SubmissionScan survey, OpenEngines engines) {
    Map<String, String> settings =
        Map.of(
            "depth",
            depth.name().toLowerCase(Locale.ROOT),
            "tpch_scale",
            Double.toString(taskOptions.tpchScale()));
    RunInfo.Setup setup = new RunInfo.Setup(survey.seeds(), engines.infos(), settings, Map.of());
    // The engines' order is that of the records.
    String input =
        new InputDigest().add(survey.digest()).add(setup).add(engines.byName().keySet()).finish();
    return RunInfo.starting("replay", input, setup);
  }

  private void refuseOwnFiles(Path folder) throws IOException {
    for (RunFile own : RunFile.values()) {
      for (Path file : files) {
        if (Files.exists(own.in(folder))
            && Files.exists(file)
            && Files.isSameFile(own.in(folder), file)) {
          throw new InputException(file + " would be replaced by the run; choose another --out");
        }
      }
    }
  }
}
