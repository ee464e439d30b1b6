package dev.queryarena.benchmarks.replay;

import com.google.common.base.Ascii;
import dev.queryarena.InputException;
import dev.queryarena.benchmarks.jmh.JmhOptions;
import dev.queryarena.benchmarks.jmh.JmhSettings;
import dev.queryarena.benchmarks.latency.LatencySuite;
import dev.queryarena.benchmarks.latency.OwnDatabase;
import dev.queryarena.benchmarks.latency.TimedData;
import dev.queryarena.commands.TaskOptions;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.EngineKind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of {@code replay --time}. */
public final class TimingOptions {
  private static final List<String> NEED_TIME =
      List.of("--data-connection", "--scale", "--timeout", "--forks", "--full");

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--time",
      description = "Also time each correct submission beside its original, with JMH.")
  private boolean time;

  @Option(
      names = "--data-connection",
      paramLabel = "URL",
      description =
          "Time on this loaded PostgreSQL database, which is only read. A row with a slow_query and no schema_ddl gets its schema.")
  private @Nullable String connection;

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Time on so many times the tasks' generated rows (default: 1).")
  private double scale = 1;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "A slower query counts at this limit (default: ${DEFAULT-VALUE}).")
  private double timeoutSeconds = 60;

  @Mixin private JmhOptions jmhOptions;

  /** What is to be timed, and how. */
  record Request(TimedData data, Duration timeout, JmhSettings settings) {
    Map<String, String> describe() {
      Map<String, String> described = new TreeMap<>();
      described.put("timing", settings.forks() + " forks; " + settings.describe());
      described.put("timeout_seconds", Double.toString(timeout.toMillis() / 1e3));
      described.put("scale", Double.toString(data.scale()));
      data.factors()
          .forEach(
              (benchmark, factor) ->
                  described.put(
                      Ascii.toLowerCase(benchmark.name()) + "_timed_scale", factor.toString()));
      if (data.own() != null) {
        described.put("data_connection", data.own().url().toString());
      }
      return described;
    }
  }

  /** Null if nothing is to be timed. */
  @Nullable Request request(TaskOptions tasks, List<EngineKind> engines) {
    if (!time) {
      for (String option : NEED_TIME) {
        if (command.commandLine().getParseResult().hasMatchedOption(option)) {
          throw new InputException(option + " is for timing; add --time");
        }
      }
      return null;
    }
    if (connection != null && (scale != 1 || !tasks.scaleFactors().isEmpty())) {
      throw new InputException("--data-connection brings its own rows; leave out the scale");
    }
    Duration timeout = LatencySuite.timeout(timeoutSeconds);
    TimedData data =
        new TimedData(
            scale,
            tasks.scaleFactors(),
            connection == null ? null : OwnDatabase.read(ConnectionUrl.parse(connection)));
    data.checkFor(engines);
    return new Request(data, timeout, jmhOptions.settings(JmhSettings.PAIRED));
  }
}
