package dev.queryarena.cli.joins;

import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.datasets.join.CardinalityAnomalies;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.datasets.join.QueryAudit;
import dev.queryarena.datasets.join.QueryAudit.Standing;
import dev.queryarena.io.Json;
import dev.queryarena.reports.text.TextColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reports the faults in a dataset. */
@Command(
    name = "audit",
    description = {
      "Report wrong stored optima and impossible cardinalities; the exit status is 1 if there are any.",
      "With --json there is a record for each query."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  queryarena datasets audit", "  queryarena datasets audit --dataset job --json"})
final class AuditCommand implements Callable<Integer> {
  private static final int EXAMPLES = 3;

  @Option(
      names = "--dataset",
      paramLabel = "NAME|DIR",
      description = DatasetOption.DESCRIPTION + " May be repeated (default: job and joingym).")
  private List<String> names = new ArrayList<>();

  @Parameters(paramLabel = "NAME|DIR", description = "The same as --dataset.")
  private List<String> moreNames = new ArrayList<>();

  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() {
    List<JoinDataset> named =
        Stream.concat(names.stream(), moreNames.stream()).map(JoinDatasets::load).toList();
    boolean faulty = false;
    for (JoinDataset dataset : named.isEmpty() ? JoinDatasets.loadFetched() : named) {
      List<QueryAudit> audits = QueryAudit.of(dataset);
      faulty |= audits.stream().anyMatch(QueryAudit::faulty);
      if (output.json()) {
        audits.forEach(audit -> output.out().println(Json.line(audit)));
      } else {
        output
            .out()
            .printf(
                "%s: %d queries%n%s%n", dataset.name(), audits.size(), new Findings(audits).text());
      }
    }
    return faulty ? ExitStatus.FINDING : ExitStatus.OK;
  }

  private static final class Findings {
    private final List<QueryAudit> audits;
    private final TextColumns table = new TextColumns("finding", "queries", "sets", "for example");

    Findings(List<QueryAudit> audits) {
      this.audits = audits;
    }

    String text() {
      add(
          "stored left-deep cost above the optimum",
          a -> a.leftDeep().standing() == Standing.TOO_HIGH);
      add(
          "stored left-deep cost below any plan without products",
          a -> a.leftDeep().standing() == Standing.TOO_LOW);
      add("stored bushy cost above the optimum", a -> bushyIs(a, Standing.TOO_HIGH));
      add("stored bushy cost below any plan without products", a -> bushyIs(a, Standing.TOO_LOW));
      addSets("rows grow when a table is joined on its id", CardinalityAnomalies::keyViolations);
      addSets("more rows than a Cartesian product", CardinalityAnomalies::productViolations);
      addSets("count overflowed 64 bits", CardinalityAnomalies::overflows);
      add("suspect: any of those three", QueryAudit::suspect);
      add("empty result", a -> a.anomalies().empty());
      add("held out, but its SQL is also in training", a -> a.repeatsTraining() != null);
      return table.text();
    }

    private static boolean bushyIs(QueryAudit audit, Standing standing) {
      return audit.bushy() != null && audit.bushy().standing() == standing;
    }

    private void addSets(String finding, ToIntFunction<CardinalityAnomalies> count) {
      long sets = audits.stream().map(QueryAudit::anomalies).mapToLong(count::applyAsInt).sum();
      add(finding, audit -> count.applyAsInt(audit.anomalies()) > 0, Long.toString(sets));
    }

    private void add(String finding, Predicate<QueryAudit> applies) {
      add(finding, applies, "");
    }

    private void add(String finding, Predicate<QueryAudit> applies, String sets) {
      List<String> ids = audits.stream().filter(applies).map(QueryAudit::queryId).toList();
      String examples = String.join(", ", ids.subList(0, Math.min(EXAMPLES, ids.size())));
      table.add(finding, Integer.toString(ids.size()), sets, examples);
    }
  }
}
