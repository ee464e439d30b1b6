package dev.queryarena.cli.serve;

import com.google.auto.service.AutoService;
import com.google.common.math.Quantiles;
import dev.queryarena.InputException;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.EngineOptions;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.TaskOptions;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.server.ServerSettings;
import dev.queryarena.server.load.LoadGenerator;
import dev.queryarena.server.load.Round;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures a server. A baseline's rounds alternate with the server's, so both meet equal noise. */
@AutoService(Subcommand.class)
@Command(
    name = "load",
    description = {
      "Measure a server on this machine under load, and check every reply.",
      "The exit status is 1 if a reply was wrong or a request was refused."
    },
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena load rewrite --in-process",
      "  queryarena load rewrite --clients 2000",
      "  queryarena load rewrite --clients 40 --runaway-every 10",
      "  queryarena load joins --baseline-url http://127.0.0.1:8000"
    })
public final class LoadCommand implements Subcommand, Callable<Integer> {
  private static final int MOST_ROUNDS = 100;

  enum Game {
    REWRITE,
    JOINS
  }

  @Parameters(paramLabel = "rewrite|joins", description = "The game to play.")
  private Game game;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The server (default: ${DEFAULT-VALUE}).")
  private URI url = URI.create("http://127.0.0.1:7860");

  @Mixin private TokenOption token;

  @Option(
      names = "--clients",
      paramLabel = "N",
      description = "WebSockets, each with an episode (default: ${DEFAULT-VALUE}).")
  private int clients = 16;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "The length of a round (default: ${DEFAULT-VALUE}).")
  private int seconds = 5;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Rounds to measure (default: ${DEFAULT-VALUE}).")
  private int rounds = 3;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "Rounds to play before those (default: ${DEFAULT-VALUE}).")
  private int warmUp = 2;

  @Option(
      names = "--task",
      paramLabel = "ID",
      description = "A rewrite task to play; may be repeated (default: the first three).")
  private List<String> taskIds = new ArrayList<>();

  @Option(
      names = "--runaway-every",
      paramLabel = "N",
      description = "One rewrite client in N sends queries that never end.")
  private int runawayEvery;

  @Option(
      names = "--in-process",
      description = "Compare with grading the same rewrites without a server.")
  private boolean inProcess;

  @Option(
      names = "--dataset",
      paramLabel = "NAME",
      description = "The server's dataset for joins (default: ${DEFAULT-VALUE}).")
  private String dataset = JoinDatasets.SHOP;

  @Option(
      names = "--baseline-url",
      paramLabel = "URL",
      description = "Compare with empty steps on another OpenEnv server.")
  private @Nullable URI baselineUrl;

  @Mixin private EngineOptions engines;
  @Mixin private TaskOptions tasks;
  @Mixin private OutputOptions output;

  private boolean allAnswered = true;

  @Override
  public Integer call() {
    if (rounds < 1 || rounds > MOST_ROUNDS || warmUp < 0 || warmUp > MOST_ROUNDS) {
      throw new InputException("--rounds must be from 1, and --warm-up from 0, to " + MOST_ROUNDS);
    }
    if (inProcess && (game == Game.JOINS || baselineUrl != null)) {
      throw new InputException("--in-process is for 'load rewrite', in place of --baseline-url");
    }
    LoadGenerator load = new LoadGenerator(clients, Duration.ofSeconds(seconds), token.value());
    URI other = baselineUrl;
    Supplier<Round> baseline = other == null ? null : () -> load.emptySteps(other);
    if (game == Game.JOINS) {
      measure(() -> load.joins(url, dataset), baseline);
    } else {
      engines.kinds(EngineKind.POSTGRES).forEach(kind -> measureRewrites(load, kind, baseline));
    }
    return allAnswered ? ExitStatus.OK : ExitStatus.FINDING;
  }

  private void measureRewrites(
      LoadGenerator load, EngineKind kind, @Nullable Supplier<Round> baseline) {
    List<RewriteTask> played =
        (taskIds.isEmpty() ? tasks.library().taskIds().stream().limit(3) : taskIds.stream())
            .map(id -> tasks.library().task(id, 0))
            .toList();
    Supplier<Round> server = () -> load.rewrites(url, played, kind, runawayEvery);
    if (!inProcess) {
      measure(server, baseline);
      return;
    }
    try (Engine engine = engines.open(kind)) {
      Grader grader = new RewriteGrader(engine, RewriteGrader.Depth.FAST);
      measure(
          server,
          () -> load.inProcess(grader, played, Math.min(clients, ServerSettings.defaultWorkers())));
    }
  }

  private void measure(Supplier<Round> server, @Nullable Supplier<Round> baseline) {
    List<Double> ratios = new ArrayList<>();
    for (int round = -warmUp; round < rounds; round++) {
      double rate = report(server.get(), round >= 0);
      double baselineRate = baseline == null ? 0 : report(baseline.get(), round >= 0);
      if (round >= 0 && baselineRate > 0) {
        ratios.add(rate / baselineRate);
      }
    }
    if (!ratios.isEmpty()) {
      double ratio = Quantiles.median().compute(ratios);
      output.result(
          Map.of("median_ratio", ratio),
          () ->
              String.format(
                  Locale.ROOT,
                  "The server's rate is %.2f times the other's (median of the rounds).",
                  ratio));
    }
  }

  private double report(Round round, boolean measured) {
    allAnswered &= round.wrong() == 0 && round.refused() == 0;
    String line =
        String.format(
            Locale.ROOT,
            "%-10s %,9.1f steps/s  p50 %,.2f ms  p99 %,.2f ms  %,d steps, %d runaways, %d refused, %d wrong%s",
            round.target(),
            round.stepsPerSecond(),
            round.p50Millis(),
            round.p99Millis(),
            round.steps(),
            round.runaways(),
            round.refused(),
            round.wrong(),
            round.firstProblem() == null ? "" : "; first: " + round.firstProblem());
    if (measured) {
      output.result(round, () -> line);
    } else {
      output.err().println(line + " (warm-up)");
    }
    return round.stepsPerSecond();
  }
}
