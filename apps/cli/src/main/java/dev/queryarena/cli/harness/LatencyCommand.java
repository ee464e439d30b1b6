package dev.queryarena.cli.harness;

import com.google.auto.service.AutoService;
import dev.queryarena.InputException;
import dev.queryarena.benchmarks.jmh.JmhOptions;
import dev.queryarena.benchmarks.jmh.JmhSession;
import dev.queryarena.benchmarks.jmh.JmhSettings;
import dev.queryarena.benchmarks.join.EpisodeReplay;
import dev.queryarena.benchmarks.latency.JobWorkload;
import dev.queryarena.benchmarks.latency.LatencySuite;
import dev.queryarena.benchmarks.latency.LatencyWorkload;
import dev.queryarena.benchmarks.latency.TaskWorkload;
import dev.queryarena.benchmarks.latency.TimedData;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.EngineOptions;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OpenEngines;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.RunOptions;
import dev.queryarena.commands.TaskOptions;
import dev.queryarena.datasets.generate.TpcBenchmark;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.datasets.tasks.Split;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import dev.queryarena.reports.leaderboard.RunViews;
import dev.queryarena.reports.run.InputDigest;
import dev.queryarena.reports.run.JoinAttempt;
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
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times queries on several engines. */
@AutoService(Subcommand.class)
@Command(
    name = "latency",
    description = {
      "Time queries on H2 and PostgreSQL, or on two PostgreSQL servers, from identical data.",
      "",
      "Results are compared before times are, and the exit status is 1 if they differ. The run goes"
          + " to results/latency unless --out names a folder; the one that was there moves to its"
          + " history."
    },
    footer = {
      "",
      "Examples:",
      "  queryarena latency tasks --scale 4",
      "  queryarena latency tasks --tasks my-queries/",
      "  queryarena latency tpch --tpch-scale 0.05",
      "  queryarena latency job --imdb ~/imdb --engine postgres --timeout 120",
      "  queryarena latency plans --plans episodes.jsonl",
      "  queryarena latency tpch --db-connection postgresql://old/db --against postgresql://new/db"
    })
public final class LatencyCommand implements Subcommand, Callable<Integer> {
  private enum Suite {
    TASKS,
    TPCH,
    JOB,
    PLANS
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "SUITE",
      description =
          "tasks (default): slow and reference queries, with counted work; tpch; job: the 113"
              + " queries; plans: JOB in forced join orders, on PostgreSQL.")
  private Suite suite = Suite.TASKS;

  @Option(
      names = "--query",
      paramLabel = "ID",
      split = ",",
      description = "Time only this task or JOB query; may be repeated.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Multiplies the generated rows (default: 1).")
  private double scale = 1;

  @Option(
      names = "--imdb",
      paramLabel = "DIR",
      description = "IMDb's CSV files, in place of synthetic rows for JOB.")
  private @Nullable Path imdb;

  @Option(
      names = "--plans",
      paramLabel = "FILE",
      description = "Episodes on JOB, as for `joins replay`, whose plans to time too.")
  private @Nullable Path episodes;

  @Option(
      names = "--max-relations",
      paramLabel = "N",
      description =
          "For plans, leave out queries that join more tables (default: ${DEFAULT-VALUE}).")
  private int maxRelations = 8;

  @Option(
      names = "--against",
      paramLabel = "URL",
      description = "A second PostgreSQL server to time, as postgres-2.")
  private @Nullable String against;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "A slower query is reported, not timed (default: ${DEFAULT-VALUE}).")
  private double timeoutSeconds = 5;

  @Mixin private RunOptions runOptions;
  @Mixin private TaskOptions taskOptions;
  @Mixin private EngineOptions engineOptions;
  @Mixin private JmhOptions jmhOptions;
  @Mixin private OutputOptions output;

  @Override
  public Integer call() throws IOException {
    checkOptions();
    Duration timeout = LatencySuite.timeout(timeoutSeconds);
    LatencyWorkload workload = workload();
    JmhSettings settings = jmhOptions.settings(JmhSettings.STANDARD);
    Path folder = runOptions.folderOr(Path.of("results", "latency"));
    Run run;
    try (OpenEngines engines = openEngines();
        RunWriter writer =
            RunWriter.open(
                folder,
                describe(workload, engines),
                runOptions.existingOr(RunWriter.Existing.ARCHIVE))) {
      try (JmhSession jmh = new JmhSession(settings, folder, output.err())) {
        writer.timings(
            new LatencySuite(engines.byName(), jmh, timeout, output.err()).run(workload));
      }
      run =
          writer.finish(
              List.of("JMH ran " + settings.forks() + " forks; " + settings.describe() + "."));
    }
    RunOptions.summarize(run, RunViews.write(run), output);
    return run.timings().stream().anyMatch(timing -> timing.status() == Timing.Status.DIFFERENT)
        ? ExitStatus.FINDING
        : ExitStatus.OK;
  }

  private void checkOptions() {
    data().checkFor(kinds());
    require(
        imdb == null || suite == Suite.JOB || suite == Suite.PLANS,
        "--imdb is for the suites job and plans");
    require(episodes == null || suite == Suite.PLANS, "--plans is for the suite plans");
    require(taskOptions.pack() == null || suite == Suite.TASKS, "--tasks is for the suite tasks");
    require(scale == 1 || suite != Suite.TPCH, "set the size of TPC-H with --tpch-scale");
    require(scale == 1 || imdb == null, "--scale is for generated rows, not --imdb");
  }

  private LatencyWorkload workload() {
    return switch (suite) {
      case TASKS -> tasks("Query latency: tasks", taskOptions.library());
      case TPCH -> tasks("Query latency: TPC-H", taskOptions.library().split(Split.TPCH));
      case JOB -> job().queries(ids);
      case PLANS -> job().plans(ids, maxRelations, submittedPlans(), output.err());
    };
  }

  private LatencyWorkload tasks(String title, TaskLibrary library) {
    return TaskWorkload.of(
        title,
        library,
        ids.isEmpty() ? library.taskIds() : ids.stream().distinct().toList(),
        data());
  }

  private TimedData data() {
    return new TimedData(scale, taskOptions.scaleFactors(), null);
  }

  private List<EngineKind> kinds() {
    return suite == Suite.PLANS || against != null
        ? engineOptions.kinds(EngineKind.POSTGRES)
        : engineOptions.kinds(EngineKind.values());
  }

  private JobWorkload job() {
    return new JobWorkload(JoinDatasets.load(JoinDatasets.JOB), imdb, scale);
  }

  private List<JoinAttempt> submittedPlans() {
    List<JoinAttempt> plans = new ArrayList<>();
    if (episodes != null) {
      new EpisodeReplay(JoinDatasets.JOB)
          .replay(
              episodes,
              result -> {
                if (result instanceof EpisodeReplay.Rejected rejected) {
                  throw new InputException(rejected.source() + ": " + rejected.error());
                }
                plans.add(((EpisodeReplay.Scored) result).attempt());
              });
      require(
          plans.stream().allMatch(plan -> plan.dataset().equals(JoinDatasets.JOB)),
          episodes + ": only plans on the dataset job can be timed");
    }
    return plans;
  }

  private OpenEngines openEngines() {
    ConnectionUrl second = against == null ? null : ConnectionUrl.parse(against);
    List<EngineKind> kinds = kinds();
    require(
        suite != Suite.PLANS || !kinds.contains(EngineKind.H2),
        "H2 cannot be given a join order; plans runs on PostgreSQL");
    OpenEngines engines = OpenEngines.of(engineOptions, kinds);
    if (second != null) {
      engines.add("postgres-2", () -> Engines.postgres(second));
    }
    return engines;
  }

  private RunInfo describe(LatencyWorkload workload, OpenEngines engines) {
    Map<String, String> settings =
        Map.of(
            "scale",
            Double.toString(scale),
            "tpch_scale",
            Double.toString(
                taskOptions
                    .scaleFactors()
                    .getOrDefault(TpcBenchmark.TPCH, taskOptions.tpchScale())),
            "timeout_seconds",
            Double.toString(timeoutSeconds));
    RunInfo.Setup setup = new RunInfo.Setup(List.of(0L), engines.infos(), settings, Map.of());
    String input =
        new InputDigest()
            .add(setup)
            .add(workload.suite())
            .add(ids)
            .add(taskOptions.scaleFactors())
            .add(String.valueOf(taskOptions.pack()))
            .finish();
    return RunInfo.starting("latency", input, setup);
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new InputException(otherwise);
    }
  }
}
