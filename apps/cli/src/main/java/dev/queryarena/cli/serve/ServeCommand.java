package dev.queryarena.cli.serve;

import com.google.auto.service.AutoService;
import dev.queryarena.InputException;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.EngineOptions;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.TaskOptions;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.engine.AtExit;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.server.ArenaServer;
import dev.queryarena.server.ServerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the server until the process is told to stop. */
@AutoService(Subcommand.class)
@Command(
    name = "serve",
    description = {
      "Serve both games over OpenEnv, with a playground.",
      "Clients may name any --engine, and get the first by default. Without the option they get PostgreSQL, or H2 on request."
    },
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena serve",
      "  queryarena serve --engine postgres --tasks my-queries/ --dataset joingym",
      "  QUERYARENA_TOKEN=secret queryarena serve --host 0.0.0.0 --port 8000"
    })
public final class ServeCommand implements Subcommand, Callable<Integer> {
  private record Listening(String url) {}

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address to listen on (default: ${DEFAULT-VALUE}).")
  private String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "0 lets the system choose (default: ${DEFAULT-VALUE}).")
  private int port = 7860;

  @Mixin private TokenOption token;

  @Option(
      names = "--allow-origin",
      paramLabel = "URL",
      description = "Let the pages of this site call the server; may be repeated.")
  private List<String> allowedOrigins = new ArrayList<>();

  @Option(
      names = "--dataset",
      paramLabel = "NAME|DIR",
      description =
          "A dataset for the join-order game; may be repeated, and the first is the default (default: shop, then job and joingym if fetched).")
  private List<String> datasetNames = new ArrayList<>();

  @Option(
      names = "--max-episodes",
      paramLabel = "N",
      description = "How many may be open (default: ${DEFAULT-VALUE}).")
  private int maxEpisodes = 4096;

  @Option(
      names = "--idle-seconds",
      paramLabel = "N",
      description = "Drop an episode after so long without a request (default: ${DEFAULT-VALUE}).")
  private int idleSeconds = 900;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "How many submissions to grade at once (default: the cores plus two).")
  private int workers = ServerSettings.defaultWorkers();

  @Option(
      names = "--queue",
      paramLabel = "N",
      description = "How many may wait before the answer is \"busy\" (default: ${DEFAULT-VALUE}).")
  private int queueSize = 4096;

  @Option(
      names = "--reply-seconds",
      paramLabel = "N",
      description = "Answer \"busy\" if a request takes longer (default: ${DEFAULT-VALUE}).")
  private int replySeconds = 40;

  @Mixin private EngineOptions engines;
  @Mixin private TaskOptions tasks;
  @Mixin private OutputOptions output;

  @Override
  public Integer call() throws InterruptedException {
    ServerSettings settings =
        new ServerSettings(
            host,
            port,
            token.value(),
            allowedOrigins,
            maxEpisodes,
            Duration.ofSeconds(idleSeconds),
            workers,
            queueSize,
            Duration.ofSeconds(replySeconds));
    List<EngineKind> kinds = engines.kinds(EngineKind.POSTGRES, EngineKind.H2);
    try (ArenaServer server =
        new ArenaServer(settings, tasks.library(), datasets(), kinds, engines::open)) {
      AtExit.first(server::close);
      if (!server.onLoopback() && settings.token() == null) {
        output
            .err()
            .println("warning: anyone who can reach " + host + " can use this server; see --token");
      }
      output.result(
          new Listening(server.url().toString()),
          () ->
              "Serving at " + server.url() + " (playground at /, API at /docs). Ctrl-C stops it.");
      Thread.currentThread().join();
    }
    return ExitStatus.OK;
  }

  private Map<String, JoinDataset> datasets() {
    output.err().println("Loading the join-order datasets...");
    List<JoinDataset> loaded =
        new ArrayList<>(datasetNames.stream().map(JoinDatasets::load).toList());
    if (loaded.isEmpty()) {
      loaded.add(JoinDatasets.load(JoinDatasets.SHOP));
      loaded.addAll(JoinDatasets.fetched() ? JoinDatasets.loadFetched() : List.of());
    }
    Map<String, JoinDataset> byName = new LinkedHashMap<>();
    for (JoinDataset dataset : loaded) {
      // A folder goes by its last name, so that clients learn no path.
      String name =
          String.valueOf(Path.of(dataset.name()).toAbsolutePath().normalize().getFileName());
      if (byName.put(name, dataset) != null) {
        throw new InputException("two datasets are named " + name);
      }
    }
    return byName;
  }
}
