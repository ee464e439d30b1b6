package dev.queryarena.cli.joins;

import dev.queryarena.agents.join.Estimate;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.datasets.join.EstimateFile;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinQuery;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.csv.CSVFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints cardinalities in the form that {@code joins evaluate} reads. */
@Command(
    name = "estimate",
    description = {
      "Print a cardinality for each connected set of each query, as CSV.",
      "These are the sets that 'joins evaluate' wants estimates for."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena joins estimate --dataset joingym --split test > estimates.csv",
      "  queryarena joins estimate --dataset joingym --split train --source true --json"
    })
final class EstimateCommand implements Runnable {
  @Option(
      names = "--source",
      paramLabel = "independence|learned|true",
      description = "Whose cardinalities (default: independence).")
  private Estimate source = Estimate.INDEPENDENCE;

  @Mixin private DatasetOption datasetOption = new DatasetOption();
  @Mixin private QuerySelection selection = new QuerySelection();
  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public void run() {
    JoinDataset dataset = datasetOption.load();
    List<JoinQuery> queries = selection.from(dataset);
    Function<JoinQuery, Cardinalities> estimates = source.on(dataset);
    if (!output.json()) {
      output.out().println("query_id,relations,cardinality");
    }
    for (JoinQuery query : queries) {
      for (EstimateFile.Row row : EstimateFile.rows(query, estimates.apply(query))) {
        output.result(
            row,
            () ->
                CSVFormat.DEFAULT.format(
                    row.queryId(), String.join(" ", row.relations()), row.cardinality()));
      }
    }
  }
}
