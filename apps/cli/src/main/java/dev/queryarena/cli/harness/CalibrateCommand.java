package dev.queryarena.cli.harness;

import com.google.auto.service.AutoService;
import dev.queryarena.InputException;
import dev.queryarena.benchmarks.jmh.JmhOptions;
import dev.queryarena.benchmarks.jmh.JmhSession;
import dev.queryarena.benchmarks.jmh.JmhSettings;
import dev.queryarena.benchmarks.latency.Calibration;
import dev.queryarena.benchmarks.latency.Calibration.Trial;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.EngineOptions;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.reports.regression.RunComparison;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures the error rates of timing comparisons. */
@AutoService(Subcommand.class)
@Command(
    name = "calibrate",
    description = {
      "Measure how often `compare` is wrong about timings on this machine.",
      "",
      "Each trial compares two runs of identical code, and then the same with a planted slowdown of"
          + " 50%%. The exit status is 1 unless at most 5%% of the trials raise a false alarm and"
          + " at least 90%% catch the slowdown. A trial takes about a minute."
    },
    footer = {
      "",
      "Examples:",
      "  queryarena calibrate",
      "  queryarena calibrate --engine postgres --forks 10 --trials 5"
    })
public final class CalibrateCommand implements Subcommand, Callable<Integer> {
  @Option(names = "--trials", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int trials = 20;

  @Mixin private EngineOptions engineOptions;
  @Mixin private JmhOptions jmhOptions;
  @Mixin private OutputOptions output;

  @Override
  public Integer call() throws IOException {
    if (trials < 1) {
      throw new InputException("--trials must be at least 1, not " + trials);
    }
    JmhSettings settings = jmhOptions.settings(JmhSettings.STANDARD);
    Path logs = Files.createTempDirectory("queryarena-calibrate");
    List<Trial> results = new ArrayList<>();
    for (EngineKind kind : engineOptions.kinds(EngineKind.H2)) {
      try (Engine engine = engineOptions.open(kind);
          JmhSession jmh = new JmhSession(settings, logs, output.err())) {
        new Calibration(engine, jmh, RunComparison.DEFAULT_MIN_RATIO)
            .run(
                trials,
                trial -> {
                  results.add(trial);
                  output.result(trial, () -> describe(trial));
                });
      }
    }
    PathUtils.deleteDirectory(logs);
    long alarms = results.stream().filter(Trial::falseAlarm).count();
    long catches = results.stream().filter(Trial::caught).count();
    output.result(
        Map.of("trials", results.size(), "false_alarms", alarms, "catches", catches),
        () ->
            "In %d trials of %d forks: %d false alarms, %d slowdowns caught."
                .formatted(results.size(), settings.forks(), alarms, catches));
    return alarms <= 0.05 * results.size() && catches >= 0.9 * results.size()
        ? ExitStatus.OK
        : ExitStatus.FINDING;
  }

  private static String describe(Trial trial) {
    return "Trial %d: %s; %s %s"
        .formatted(
            trial.trial(),
            trial.falseAlarm() ? "false alarm" : "no false alarm",
            trial.caught() ? "caught" : "missed",
            trial.planted());
  }
}
