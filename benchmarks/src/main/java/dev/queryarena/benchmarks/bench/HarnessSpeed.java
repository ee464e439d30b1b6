package dev.queryarena.benchmarks.bench;

import static java.util.Objects.requireNonNull;

import dev.queryarena.benchmarks.grading.GraderBenchmark;
import dev.queryarena.benchmarks.grading.PlainJdbcBenchmark;
import dev.queryarena.benchmarks.jmh.ForkHandoff;
import dev.queryarena.benchmarks.jmh.JmhSession;
import dev.queryarena.benchmarks.jmh.JmhSettings;
import dev.queryarena.benchmarks.join.JoinLoadBenchmark;
import dev.queryarena.benchmarks.join.JoinOptimaBenchmark;
import dev.queryarena.benchmarks.join.JoinStepBenchmark;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.reports.run.Timing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** The benchmarks of QueryArena itself: the grader's throughput and the join game's speed. */
final class HarnessSpeed {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final Map<String, Title> TITLES =
      Map.of(
          GraderBenchmark.class.getName(), new Title("Grader", "grades"),
          PlainJdbcBenchmark.class.getName(), new Title("Grader", "grades by plain JDBC"),
          JoinStepBenchmark.class.getName(), new Title("Join game", "steps"),
          JoinLoadBenchmark.class.getName(), new Title("Join game", "loading"),
          JoinOptimaBenchmark.class.getName(), new Title("Join game", "exact optima"));
  private static final int ITERATIONS = 2;

  /** A grade runs much code, which the JVM takes long to compile. */
  private static final int GRADER_WARM_UP_ITERATIONS = 8 * ITERATIONS;

  private final JmhSession jmh;
  private final Map<String, Engine> engines;

  HarnessSpeed(JmhSession jmh, Map<String, Engine> engines) {
    this.jmh = jmh;
    this.engines = engines;
  }

  /**
   * {@code full} adds a plain JDBC grader, grading on every core, and loading and solving a join
   * dataset.
   */
  List<Timing> run(String joinDataset, boolean full) throws IOException {
    try (ForkHandoff handoff = new ForkHandoff()) {
      List<ChainedOptionsBuilder> jobs = new ArrayList<>();
      for (Engine engine : engines.values()) {
        jobs.add(grading(engine, "mix", handoff));
        if (full && engine.kind() == EngineKind.H2) {
          jobs.add(grading(engine, "starter", handoff));
          jobs.add(steady(PlainJdbcBenchmark.class).warmupIterations(GRADER_WARM_UP_ITERATIONS));
        }
        if (full && CORES > 1) {
          jobs.add(grading(engine, "mix", handoff).threads(CORES));
        }
      }
      jobs.add(steady(JoinStepBenchmark.class).param("dataset", joinDataset));
      if (full) {
        jobs.add(once(JoinLoadBenchmark.class).param("dataset", joinDataset));
        jobs.add(once(JoinOptimaBenchmark.class).param("dataset", joinDataset));
      }
      return jmh.run("Timing the harness", jobs).stream().map(this::timing).toList();
    }
  }

  private ChainedOptionsBuilder grading(Engine engine, String tasks, ForkHandoff handoff)
      throws IOException {
    ChainedOptionsBuilder job = steady(GraderBenchmark.class).param("engine", engine.kind().name());
    job.param("tasks", tasks).warmupIterations(GRADER_WARM_UP_ITERATIONS);
    if (engine.url().isPresent()) {
      job.jvmArgsPrepend(handoff.send(engine.url().get().withSecrets()));
    }
    return job;
  }

  private ChainedOptionsBuilder steady(Class<?> benchmark) {
    JmhSettings settings = jmh.settings();
    return new OptionsBuilder()
        .include(Pattern.quote(benchmark.getName()))
        .warmupIterations(ITERATIONS)
        .warmupTime(TimeValue.milliseconds(settings.warmUp().toMillis() / ITERATIONS))
        .measurementIterations(ITERATIONS)
        .measurementTime(TimeValue.milliseconds(settings.measurement().toMillis() / ITERATIONS));
  }

  private static ChainedOptionsBuilder once(Class<?> benchmark) {
    return new OptionsBuilder()
        .include(Pattern.quote(benchmark.getName()))
        .warmupIterations(0)
        .measurementIterations(1);
  }

  private Timing timing(RunResult result) {
    BenchmarkParams params = result.getParams();
    String type = params.getBenchmark().substring(0, params.getBenchmark().lastIndexOf('.'));
    Title title = requireNonNull(TITLES.get(type));
    String engineName =
        type.equals(PlainJdbcBenchmark.class.getName())
            ? EngineKind.H2.name()
            : params.getParam("engine");
    Engine engine =
        engineName == null ? null : engines.get(EngineKind.valueOf(engineName).toString());
    String variant =
        Stream.of(
                "mix".equals(params.getParam("tasks")) ? "mixed tasks" : null,
                params.getParam("dataset"),
                params.getParam("mode"),
                "false".equals(params.getParam("withWorkload")) ? "without the workload" : null,
                params.getThreads() > 1 ? params.getThreads() + " threads" : null)
            .filter(Objects::nonNull)
            .collect(Collectors.joining(", "));
    return new Timing(
        title.suite(),
        title.name(),
        variant,
        engine == null ? "" : engine.kind().toString(),
        Timing.Status.OK,
        result.getPrimaryResult().getScoreUnit(),
        result.getBenchmarkResults().stream()
            .map(fork -> fork.getPrimaryResult().getScore())
            .toList(),
        jmh.conditions(engine == null ? null : engine.info(), ""),
        null,
        null,
        null);
  }

  private record Title(String suite, String name) {}
}
