package dev.queryarena.cli.advise;

import dev.queryarena.advisor.AdvisorSettings;
import dev.queryarena.advisor.benchmark.TpchResult;
import dev.queryarena.advisor.benchmark.TpchTrial;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Measures what the advice is worth on TPC-H. */
@Command(
    name = "tpch",
    description = {
      "Measure the advisor: follow its advice for the 22 TPC-H queries, starting from primary keys"
          + " only, and time each with and without it.",
      "Exits 1 if a result changes, a query gets slower or an engine-consistency check fails."
    },
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena advise tpch --db-connection postgresql://demo:demo@localhost:5433/demo",
      "  queryarena advise tpch --tpch-scale 0.01 --allow-build"
    })
final class TpchCommand implements Callable<Integer> {
  @Option(
      names = "--db-connection",
      paramLabel = "URL",
      description =
          "A server with HypoPG, in place of the embedded one. Its scratch schemas are removed"
              + " afterwards.")
  private @Nullable String connection;

  @Option(
      names = "--tpch-scale",
      paramLabel = "FACTOR",
      description = "The scale factor. Default: ${DEFAULT-VALUE}.")
  private double scale = 0.1;

  @Mixin private AdviceOptions limits = new AdviceOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() {
    AdvisorSettings settings = limits.builder().progress(output.err()::println).build();
    try (Engine engine =
        connection == null
            ? Engines.postgres()
            : Engines.postgres(ConnectionUrl.parse(connection))) {
      TpchResult result = TpchTrial.run(engine, scale, settings);
      output.result(result, result::table);
      return result.isSound() ? ExitStatus.OK : ExitStatus.FINDING;
    }
  }
}
