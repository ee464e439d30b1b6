package dev.queryarena.benchmarks.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import dev.queryarena.HarnessFault;
import dev.queryarena.commands.Progress;
import dev.queryarena.engine.EngineInfo;
import dev.queryarena.io.AtomicFiles;
import dev.queryarena.reports.run.Machine;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.Timing;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.WorkloadParams;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The JMH benchmarks of one run. They take turns, a fork at a time, so that a busy spell on the
 * machine widens every interval rather than slowing one benchmark unseen.
 */
public final class JmhSession implements AutoCloseable {
  /** This JVM may hold its optimising compiler back, but one that is timed never does. */
  private static final List<String> FORK_FLAGS =
      ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
          .filter(flag -> !flag.matches("-XX:(Tier|\\w*Inline).*"))
          .toList();

  private final JmhSettings settings;
  private final Path folder;
  private final PrintWriter err;
  private final PrintStream log;
  private final List<RunResult> results = new ArrayList<>();

  /** The log and JMH's JSON go into the folder, under the names that a run gives them. */
  public JmhSession(JmhSettings settings, Path folder, PrintWriter err) throws IOException {
    this.settings = settings;
    this.folder = folder;
    this.err = err;
    this.log =
        new PrintStream(
            Files.newOutputStream(
                RunFile.JMH_LOG.in(folder), StandardOpenOption.CREATE, StandardOpenOption.APPEND),
            true,
            UTF_8);
    // JMH's lock is one file for the whole machine. A second JMH then only earns a warning in the
    // log.
    System.setProperty("jmh.ignoreLock", "true");
  }

  public JmhSettings settings() {
    return settings;
  }

  /** Each benchmark's result holds all of its forks. They come in the order of the jobs. */
  public List<RunResult> run(String stage, List<ChainedOptionsBuilder> jobs) {
    Map<String, List<BenchmarkResult>> forksByBenchmark = new LinkedHashMap<>();
    try (Progress progress = new Progress(err, stage, (long) settings.forks() * jobs.size())) {
      for (int round = 0; round < settings.forks(); round++) {
        for (ChainedOptionsBuilder job : jobs) {
          for (RunResult result : runOneFork(job)) {
            forksByBenchmark
                .computeIfAbsent(result.getParams().id(), id -> new ArrayList<>())
                .addAll(result.getBenchmarkResults());
          }
          progress.step();
        }
      }
    }
    List<RunResult> merged =
        forksByBenchmark.values().stream()
            .map(forks -> new RunResult(withForks(forks.get(0).getParams(), forks.size()), forks))
            .toList();
    results.addAll(merged);
    return merged;
  }

  /** The score of each measured iteration, in one fork of a job with one benchmark. */
  public List<Double> iterations(ChainedOptionsBuilder job) {
    RunResult result = runOneFork(job).iterator().next();
    results.add(result);
    return result.getAggregatedResult().getIterationResults().stream()
        .map(turn -> turn.getPrimaryResult().getScore())
        .toList();
  }

  public Timing.Conditions conditions(@Nullable EngineInfo engine, String data) {
    List<String> flags = FORK_FLAGS.stream().filter(flag -> flag.startsWith("-X")).toList();
    return new Timing.Conditions(
        Machine.current().describe() + "; " + Machine.jvm() + " " + String.join(" ", flags),
        engine == null ? "" : engine.version() + " " + new TreeMap<>(engine.settings()),
        data,
        settings.describe());
  }

  /** Writes JMH's own JSON into the run. */
  @Override
  public void close() throws IOException {
    log.close();
    AtomicFiles.write(
        RunFile.JMH.in(folder),
        out -> {
          PrintStream json = new PrintStream(out, false, UTF_8);
          ResultFormatFactory.getInstance(ResultFormatType.JSON, json).writeOut(results);
          json.flush();
        });
  }

  private Collection<RunResult> runOneFork(ChainedOptionsBuilder job) {
    try {
      return new Runner(
              job.forks(1)
                  .jvmArgs(FORK_FLAGS.toArray(String[]::new))
                  .shouldFailOnError(true)
                  .build(),
              OutputFormatFactory.createFormatInstance(log, VerboseMode.NORMAL))
          .run();
    } catch (RunnerException e) {
      Throwable root = Throwables.getRootCause(e);
      Throwable cause = root.getSuppressed().length == 0 ? root : root.getSuppressed()[0];
      throw new HarnessFault(
          "a JMH fork failed (" + cause.getMessage() + "); see " + RunFile.JMH_LOG.in(folder), e);
    }
  }

  private static BenchmarkParams withForks(BenchmarkParams one, int forks) {
    WorkloadParams values = new WorkloadParams();
    one.getParamsKeys().forEach(key -> values.put(key, one.getParam(key), 0));
    return new BenchmarkParams(
        one.getBenchmark(),
        one.generatedBenchmark(),
        one.shouldSynchIterations(),
        one.getThreads(),
        one.getThreadGroups(),
        one.getThreadGroupLabels(),
        forks,
        one.getWarmupForks(),
        one.getWarmup(),
        one.getMeasurement(),
        one.getMode(),
        values,
        one.getTimeUnit(),
        one.getOpsPerInvocation(),
        one.getJvm(),
        one.getJvmArgs(),
        one.getJdkVersion(),
        one.getVmName(),
        one.getVmVersion(),
        one.getJmhVersion(),
        one.getTimeout());
  }
}
