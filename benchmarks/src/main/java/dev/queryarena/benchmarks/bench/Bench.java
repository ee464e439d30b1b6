package dev.queryarena.benchmarks.bench;

import dev.queryarena.benchmarks.jmh.JmhOptions;
import dev.queryarena.benchmarks.jmh.JmhSession;
import dev.queryarena.benchmarks.jmh.JmhSettings;
import dev.queryarena.benchmarks.join.JoinScorer;
import dev.queryarena.benchmarks.latency.SubmissionTimer;
import dev.queryarena.benchmarks.latency.TimedData;
import dev.queryarena.commands.Commands;
import dev.queryarena.commands.EngineOptions;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OpenEngines;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.RunOptions;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.reports.leaderboard.RunViews;
import dev.queryarena.reports.regression.Baseline;
import dev.queryarena.reports.regression.ComparisonFormat;
import dev.queryarena.reports.regression.RunComparison;
import dev.queryarena.reports.run.InputDigest;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunInfo;
import dev.queryarena.reports.run.RunWriter;
import dev.queryarena.reports.run.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The main job. It lives here, not with the other commands, for {@code mvn -pl benchmarks exec}.
 */
@Command(
    name = "bench",
    mixinStandardHelpOptions = true,
    description = {
      "Play both games with the bundled agents, time them with JMH, and write leaderboards.",
      "",
      "The run goes to results/latest unless --out names a folder. The run that was there moves to"
          + " the folder's history, and the page charts the trend. --full also plays every task."
          + " The exit status is 1 if a score fell below the committed baseline."
    },
    footer = {
      "",
      "Examples:",
      "  queryarena bench",
      "  queryarena bench --joingym JoinGym.tar.gz --out results/joingym",
      "  queryarena bench --scores-only --engine h2",
      "  mvn -pl benchmarks exec -Dargs=\"--full\""
    })
public class Bench implements Callable<Integer> {
  private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(10);

  @Mixin private RunOptions runOptions;
  @Mixin private EngineOptions engineOptions;
  @Mixin private JmhOptions jmhOptions;
  @Mixin private OutputOptions output;

  @Option(
      names = "--joingym",
      paramLabel = "FILE|DIR",
      description = "Import JOB and JoinGym from this archive or folder first.")
  private @Nullable String joingym;

  @Option(
      names = "--task",
      paramLabel = "ID",
      description = "Play this built-in task in place of the usual ones; may be repeated.")
  private List<String> chosenTasks = new ArrayList<>();

  @Option(names = "--scores-only", description = "Skip JMH.")
  private boolean scoresOnly;

  @Option(
      names = "--save-baseline",
      paramLabel = "FILE",
      description = "Skip JMH, and save the scores on the built-in data instead of comparing them.")
  private @Nullable Path newBaseline;

  public static void main(String[] args) {
    System.exit(Commands.configure(new CommandLine(new Bench())).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    BundledAgents agents = new BundledAgents();
    List<String> taskIds = taskIds(agents);
    JmhSettings settings = jmhOptions.settings(JmhSettings.QUICK);
    List<JoinDataset> datasets = joinDatasets();
    List<EngineKind> kinds = engineOptions.kinds(EngineKind.values());
    Run run;
    try (OpenEngines engines = OpenEngines.of(engineOptions, kinds);
        RunWriter writer = open(taskIds, datasets, engines)) {
      BenchScoring scoring = new BenchScoring(writer, output.err());
      scoring.rewrites(agents, taskIds, engines.byName());
      scoring.joins(datasets);
      if (timed()) {
        try (JmhSession jmh = new JmhSession(settings, folder(), output.err())) {
          writer.timings(time(jmh, writer, datasets, engines));
        }
      }
      run = writer.finish(notes(datasets, settings));
    }
    RunOptions.summarize(run, RunViews.write(run), output);
    if (datasets.size() == 1 && newBaseline == null) {
      output
          .err()
          .println(
              "Joins were played on the small built-in set only. For JOB and JoinGym, first run: "
                  + JoinDatasets.FETCH_COMMAND);
    }
    return checkScores(Baseline.of(run).withoutTimings(), taskIds, agents.playing(taskIds), kinds);
  }

  private boolean timed() {
    return !scoresOnly && newBaseline == null;
  }

  private Path folder() {
    return runOptions.folderOr(Path.of("results", "latest"));
  }

  private List<String> taskIds(BundledAgents agents) {
    TaskLibrary library = TaskLibrary.builtIn();
    if (chosenTasks.isEmpty()) {
      return jmhOptions.full() ? library.taskIds() : agents.sampledTasks();
    }
    return chosenTasks.stream()
        .distinct()
        .map(id -> library.task(id, BenchScoring.SEED).taskId())
        .toList();
  }

  // The built-in set is always played, since it is the one that the committed baseline covers.
  private List<JoinDataset> joinDatasets() {
    List<JoinDataset> datasets = new ArrayList<>();
    if (newBaseline == null) {
      JoinScorer.datasets(joingym).stream()
          .filter(dataset -> !dataset.builtIn())
          .forEach(datasets::add);
    }
    datasets.add(JoinDatasets.load(JoinDatasets.SHOP));
    return datasets;
  }

  private RunWriter open(List<String> taskIds, List<JoinDataset> datasets, OpenEngines engines)
      throws IOException {
    int library = TaskLibrary.builtIn().taskIds().size();
    String coverage =
        taskIds.size() >= library
            ? "The whole library."
            : "The library has %d; bench --full plays them all.".formatted(library);
    RunInfo.Setup setup =
        new RunInfo.Setup(
            List.of(BenchScoring.SEED),
            engines.infos(),
            Map.of("depth", "deep", "coverage", coverage),
            BundledAgents.DESCRIPTIONS);
    String input =
        new InputDigest()
            .add(setup)
            .add(taskIds)
            .add(datasets.stream().map(JoinDataset::name).toList())
            .finish();
    return RunWriter.open(
        folder(),
        RunInfo.starting("bench", input, setup),
        runOptions.existingOr(RunWriter.Existing.ARCHIVE));
  }

  private List<Timing> time(
      JmhSession jmh, RunWriter writer, List<JoinDataset> datasets, OpenEngines engines)
      throws IOException {
    String joinDataset = datasets.size() == 1 ? JoinDatasets.SHOP : JoinDatasets.JOINGYM;
    List<Timing> timings =
        new ArrayList<>(
            new HarnessSpeed(jmh, engines.byName()).run(joinDataset, jmhOptions.full()));
    SubmissionTimer timer = new SubmissionTimer(writer, QUERY_TIMEOUT, output.err());
    timer.measure(
        engines.byName(),
        attempt -> TaskLibrary.builtIn().task(attempt.taskId(), attempt.seed()),
        TimedData.WORKLOADS,
        jmh);
    timings.addAll(timer.record());
    return timings;
  }

  private List<String> notes(List<JoinDataset> datasets, JmhSettings settings) {
    List<String> notes = new ArrayList<>();
    notes.add(
        "The tasks are model-written. Each was played at seed 0 and graded with the deep counterexample search.");
    datasets.forEach(
        dataset -> notes.add("Join dataset " + dataset.name() + ": " + dataset.description()));
    if (timed()) {
      notes.add(
          "JMH ran %d forks; %s.%s"
              .formatted(
                  settings.forks(),
                  settings.describe(),
                  jmhOptions.full()
                      ? ""
                      : " That is a quick look, on JVMs that are still warming up: cite timings from bench --full."));
    }
    return notes;
  }

  private int checkScores(
      Baseline scores, List<String> taskIds, Set<String> agents, List<EngineKind> kinds)
      throws IOException {
    if (newBaseline != null) {
      scores.write(newBaseline);
      output.err().println("Saved the baseline as " + newBaseline);
      return ExitStatus.OK;
    }
    List<String> ownEngines =
        kinds.stream()
            .filter(kind -> kind == EngineKind.H2 || engineOptions.server().isEmpty())
            .map(EngineKind::toString)
            .toList();
    RunComparison comparison =
        RunComparison.ofShared(BundledBaseline.of(taskIds, agents, ownEngines), scores);
    output.result(
        Map.of("baseline", comparison.headline(), "scores_differ", comparison.scoresDiffer()),
        () ->
            "Against the committed baseline:\n"
                + ComparisonFormat.TABLE.write(comparison).stripTrailing());
    return comparison.regressed() || comparison.gradersDiffer()
        ? ExitStatus.FINDING
        : ExitStatus.OK;
  }
}
