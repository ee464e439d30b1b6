package dev.queryarena.cli.advise;

import dev.queryarena.advisor.AdvisorSettings;
import dev.queryarena.advisor.benchmark.ApplicationResult;
import dev.queryarena.advisor.benchmark.ApplicationTrial;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.postgres.PostgresServer;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures the advice on an application's everyday queries. */
@Command(
    name = "apps",
    description = {
      "Measure the advisor: time its advice for 44 model-written application queries beside the best index known for each.",
      "Exits 1 unless it is within 2 times of that on 90%% of them, and slows none."
    },
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena advise apps --db-connection postgresql://demo:demo@localhost:5433/demo",
      "  queryarena advise apps --only queue --allow-build"
    })
final class ApplicationsCommand implements Callable<Integer> {
  @Option(
      names = "--db-connection",
      paramLabel = "URL",
      description =
          "A server with HypoPG, in place of the embedded one. The role must be able to create databases and extensions; three are made and removed.")
  private @Nullable String connection;

  @Option(
      names = "--only",
      paramLabel = "TEXT",
      description = "Only the queries with this in their names.")
  private String only = "";

  @Mixin private AdviceOptions limits = new AdviceOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() {
    if (connection != null) {
      return run(ConnectionUrl.parse(connection));
    }
    try (PostgresServer server = PostgresServer.embedded()) {
      return run(server.url());
    }
  }

  private int run(ConnectionUrl server) {
    AdvisorSettings settings =
        limits.builder().validate(false).progress(output.err()::println).build();
    ApplicationResult result = ApplicationTrial.run(server, ApplicationTrial.ROWS, only, settings);
    output.result(result, result::table);
    return result.meetsTarget() ? ExitStatus.OK : ExitStatus.FINDING;
  }
}
