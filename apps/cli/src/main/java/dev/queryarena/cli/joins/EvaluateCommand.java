package dev.queryarena.cli.joins;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.queryarena.agents.join.Planner;
import dev.queryarena.agents.join.Sight;
import dev.queryarena.benchmarks.join.JoinScorer;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.RunOptions;
import dev.queryarena.datasets.join.EstimateFile;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.QError;
import dev.queryarena.io.Json;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.reports.text.NumberText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Scores a user's cardinality estimates. */
@Command(
    name = "evaluate",
    description = {
      "Score your cardinality estimates: their q-error, and the cost of the plans they lead to.",
      "A record has query_id, relations and cardinality; 'joins estimate' prints an example."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena joins evaluate estimates.csv --dataset joingym",
      "  queryarena joins evaluate estimates.jsonl --dataset job --bushy --planner greedy --json"
    })
final class EvaluateCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "CSV, JSON Lines or JSON.")
  private Path file;

  @Option(
      names = "--planner",
      paramLabel = "dp|greedy|ikkbz|quickpick",
      description = "What plans on the estimates (default: dp).")
  private Planner planner = Planner.DP;

  @Option(
      names = "--agent",
      paramLabel = "NAME",
      description = "The entrant's name (default: the file's).")
  private @Nullable String agent;

  @Mixin private DatasetOption datasetOption = new DatasetOption();
  @Mixin private ModeOptions modeOptions = new ModeOptions();
  @Mixin private RunOptions runOptions = new RunOptions();
  @Mixin private OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws IOException {
    JoinDataset dataset = datasetOption.load();
    String name = Objects.requireNonNullElse(agent, FilenameUtils.getBaseName(file.toString()));
    JoinScorer contest = new JoinScorer(dataset, modeOptions.mode());
    AttemptPrinter printer = new AttemptPrinter(output, runOptions);
    ImmutableDoubleArray.Builder allErrors = ImmutableDoubleArray.builder();
    for (Map.Entry<JoinQuery, Cardinalities> estimate :
        EstimateFile.read(file, dataset).entrySet()) {
      JoinQuery query = estimate.getKey();
      JoinPlan plan = planner.plan(estimate.getValue(), modeOptions.mode(), 0);
      JoinAttempt attempt = contest.score(name, Sight.UNDISCLOSED, query, plan);
      double[] errors = QError.each(estimate.getValue(), query.sizes());
      allErrors.addAll(errors);
      printer.print(
          attempt,
          Json.MAPPER.<ObjectNode>valueToTree(attempt).putPOJO("q_error", QError.of(errors)));
    }
    printer.finish("joins evaluate");
    if (!output.json()) {
      double[] errors = allErrors.build().toArray();
      QError pooled = QError.of(errors);
      output
          .out()
          .printf(
              "%nQ-error of %s: median %s, p90 %s, max %s%n",
              NumberText.count(errors.length, "estimate"),
              NumberText.rounded(pooled.median()),
              NumberText.rounded(pooled.p90()),
              NumberText.rounded(pooled.max()));
    }
    return ExitStatus.OK;
  }
}
