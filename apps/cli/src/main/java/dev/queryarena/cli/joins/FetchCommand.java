package dev.queryarena.cli.joins;

import dev.queryarena.InputException;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.datasets.join.JoinGymImport;
import dev.queryarena.datasets.tasks.Split;
import dev.queryarena.datasets.tasks.TpcdsQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Imports JOB and JoinGym, or TPC-DS's queries. */
@Command(
    name = "fetch",
    description =
        "Import JOB and JoinGym (Apache-2.0), or the queries of TPC-DS as DuckDB has them (MIT), into your cache, after checking their digest.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena datasets fetch joingym",
      "  queryarena datasets fetch joingym --from ~/Downloads/JoinGym.tar.gz",
      "  queryarena datasets fetch tpcds"
    })
final class FetchCommand implements Runnable {
  private record Imported(String dataset, int queries, String commit, String file) {}

  @Parameters(paramLabel = "joingym|tpcds", description = "joingym brings job too.")
  private String name;

  @Option(
      names = "--from",
      paramLabel = "URL|FILE|DIR",
      description =
          "An archive or a checkout of JoinGym or DuckDB (default: the pinned commit on GitHub).")
  private @Nullable String from;

  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public void run() {
    if (name.equalsIgnoreCase(Split.TPCDS.toString())) {
      fetchTpcds();
      return;
    }
    if (!List.of(JoinDatasets.JOB, JoinDatasets.JOINGYM).contains(name.toLowerCase(Locale.ROOT))) {
      throw new InputException(
          "only joingym, which includes job, and tpcds can be fetched; not " + name);
    }
    output.err().println("Importing " + Objects.requireNonNullElse(from, JoinGymImport.URL));
    for (JoinDataset dataset : JoinGymImport.run(from)) {
      Imported imported =
          new Imported(
              dataset.name(),
              dataset.queries().size(),
              JoinGymImport.COMMIT,
              JoinDatasets.fetchedFile().toString());
      output.result(
          imported,
          () ->
              "%s: %d queries, in %s"
                  .formatted(imported.dataset(), imported.queries(), imported.file()));
    }
  }

  private void fetchTpcds() {
    output.err().println("Importing " + Objects.requireNonNullElse(from, TpcdsQueries.URL));
    TpcdsQueries.Fetched fetched = TpcdsQueries.fetch(from);
    if (!fetched.pinned()) {
      output
          .err()
          .println(
              "warning: these are not the texts of DuckDB's commit "
                  + TpcdsQueries.COMMIT
                  + ", so others' scores and times may be of other queries");
    }
    output.result(
        fetched, () -> "tpcds: %d queries, in %s".formatted(fetched.queries(), fetched.file()));
  }
}
