package dev.queryarena.cli.joins;

import dev.queryarena.commands.OutputOptions;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.RowCounts;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.JoinGrader;
import dev.queryarena.reports.text.TextColumns;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints exact optima. */
@Command(
    name = "optimal",
    description = "Find the cheapest plan of each query by dynamic programming.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena joins optimal --dataset job",
      "  queryarena joins optimal --dataset joingym --bushy --query 17_3 --json"
    })
final class OptimalCommand implements Runnable {
  private static final String ROW = "%-8s %14s  %s";

  private record Optimum(
      String dataset, String queryId, boolean bushy, boolean cartesian, Number cost, String plan) {}

  @Mixin private DatasetOption datasetOption = new DatasetOption();
  @Mixin private QuerySelection selection = new QuerySelection();
  @Mixin private ModeOptions modeOptions = new ModeOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public void run() {
    JoinDataset dataset = datasetOption.load();
    List<JoinQuery> queries = selection.from(dataset);
    JoinGrader grader = new JoinGrader(modeOptions.mode());
    if (!output.json()) {
      output.out().println(ROW.formatted("query", "cost", "plan"));
    }
    for (JoinQuery query : queries) {
      double cost = grader.optimalCost(query);
      String plan = grader.optimalPlan(query).text(query.graph());
      output.result(
          new Optimum(
              dataset.name(),
              query.id(),
              grader.mode().bushy(),
              grader.mode().cartesian(),
              RowCounts.number(cost),
              plan),
          () -> TextColumns.printable(ROW.formatted(query.id(), AttemptPrinter.rows(cost), plan)));
    }
  }
}
