package dev.queryarena.benchmarks.replay;

import dev.queryarena.InputException;
import dev.queryarena.benchmarks.jmh.JmhSession;
import dev.queryarena.benchmarks.latency.OwnDatabase;
import dev.queryarena.benchmarks.latency.SubmissionTimer;
import dev.queryarena.benchmarks.replay.TimingOptions.Request;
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
import dev.queryarena.reports.text.TextColumns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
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
    return replay(player, null);
  }

  /** Also times the submissions, if the options ask for that. */
  public int run(Player player, TimingOptions options) throws IOException {
    return replay(player, options.request(taskOptions, engineOptions.kinds(EngineKind.POSTGRES)));
  }

  private int replay(Player player, @Nullable Request timing) throws IOException {
    Path folder = runOptions.folder();
    refuseOwnFiles(folder);
    OwnDatabase own = timing == null ? null : timing.data().own();
    SubmissionSource read = SubmissionSource.of(files);
    SubmissionSource source =
        own == null ? read : read.withSchema(own.ddl(), taskOptions.library());
    SubmissionScan survey = SubmissionScan.of(source, taskOptions.library());
    Run run;
    try (OpenEngines engines = openEngines();
        RunWriter writer =
            RunWriter.open(
                folder,
                describe(survey, engines, timing),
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
      run = writer.finish(timing == null ? List.of() : time(timing, source, engines, writer));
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

  /** Returns the run's notes. */
  private List<String> time(
      Request timing, SubmissionSource source, OpenEngines engines, RunWriter writer)
      throws IOException {
    SubmissionTimer timer = new SubmissionTimer(writer, timing.timeout(), output.err());
    if (timer.hasWork()) {
      try (JmhSession jmh = new JmhSession(timing.settings(), runOptions.folder(), output.err())) {
        timer.measure(
            engines.byName(),
            new TaskFinder(taskOptions.library()).tasksOf(source),
            timing.data(),
            jmh);
      }
    }
    writer.timings(timer.record());
    timer
        .untimed()
        .forEach(note -> output.err().println("warning: " + TextColumns.printable(note)));
    return timer.untimed();
  }

  private OpenEngines openEngines() {
    return OpenEngines.of(engineOptions, engineOptions.kinds(EngineKind.POSTGRES));
  }

  private RowGrader grader(OpenEngines engines) {
    return RowGrader.on(engines.byName(), depth, taskOptions.library());
  }

  private RunInfo describe(SubmissionScan survey, OpenEngines engines, @Nullable Request timing) {
    Map<String, String> settings = new TreeMap<>(timing == null ? Map.of() : timing.describe());
    settings.put("depth", depth.name().toLowerCase(Locale.ROOT));
    settings.put("tpch_scale", Double.toString(taskOptions.tpchScale()));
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
