package dev.queryarena.cli.joins;

import com.google.common.math.Quantiles;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.RunOptions;
import dev.queryarena.datasets.join.RowCounts;
import dev.queryarena.reports.leaderboard.InterquartileMean;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.text.NumberText;
import dev.queryarena.reports.text.TextColumns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Prints attempts as they come. At the end it sums them up, and writes a run if one is wanted. */
final class AttemptPrinter {
  private static final String ROW = "%-8s %-12s %14s %14s %9s  %s";

  private record Entrant(String agent, String dataset, String mode) {}

  private final OutputOptions output;
  private final Map<Entrant, List<Double>> multiples = new LinkedHashMap<>();
  private final Map<String, List<String>> agentsByRecipe = new LinkedHashMap<>();
  private final RunOptions runOptions;
  private final List<JoinAttempt> kept = new ArrayList<>();

  AttemptPrinter(OutputOptions output, RunOptions runOptions) {
    this.output = output;
    this.runOptions = runOptions;
  }

  /** These agents differ only in their seeds, so the summary also gives them as one. */
  void pool(String recipe, List<String> agents) {
    agentsByRecipe.put(recipe, agents);
  }

  /** Puts an attempt into the run without printing it. */
  void keep(JoinAttempt attempt) {
    if (runOptions.requested()) {
      kept.add(attempt);
    }
  }

  /** The record is what {@code --json} prints: the attempt, perhaps with more fields. */
  void print(JoinAttempt attempt, Object record) {
    keep(attempt);
    if (multiples.isEmpty() && !output.json()) {
      output.out().println(ROW.formatted("query", "agent", "cost", "optimum", "multiple", "plan"));
    }
    multiples
        .computeIfAbsent(
            new Entrant(attempt.agent(), attempt.dataset(), attempt.mode()),
            key -> new ArrayList<>())
        .add(attempt.multiple());
    output.result(
        record,
        () ->
            TextColumns.printable(
                ROW.formatted(
                    attempt.queryId(),
                    attempt.agent(),
                    rows(attempt.cost()),
                    rows(attempt.optimum()),
                    NumberText.rounded(attempt.multiple()),
                    attempt.plan())));
  }

  /** A count in full, as long as it fits a column. */
  static String rows(double count) {
    return count < 1e14 ? RowCounts.text(count) : NumberText.rounded(count);
  }

  void finish(String command) throws IOException {
    if (!output.json() && !multiples.isEmpty()) {
      summarize();
    }
    if (!kept.isEmpty()) {
      Path page = runOptions.write(command, kept).file(RunFile.PAGE);
      output.err().println("Page: " + page.toAbsolutePath().normalize());
    }
  }

  private void summarize() {
    TextColumns table =
        new TextColumns("agent", "dataset", "mode", "queries", "median", "geomean", "p90", "max");
    multiples.forEach(
        (entrant, values) ->
            table.add(
                entrant.agent(),
                entrant.dataset(),
                entrant.mode(),
                Integer.toString(values.size()),
                NumberText.rounded(Quantiles.median().compute(values)),
                NumberText.rounded(geometricMean(values)),
                NumberText.rounded(p90(values)),
                NumberText.rounded(Collections.max(values))));
    output.out().printf("%nCost as a multiple of the optimum%n%s", table.text());
    agentsByRecipe.forEach(
        (recipe, agents) ->
            output
                .out()
                .printf(
                    "%n%s, interquartile mean of %s: geometric mean %s, p90 %s%n",
                    TextColumns.printable(recipe),
                    NumberText.count(agents.size(), "seed"),
                    pooled(agents, AttemptPrinter::geometricMean),
                    pooled(agents, AttemptPrinter::p90)));
  }

  private String pooled(List<String> agents, ToDoubleFunction<List<Double>> statistic) {
    return InterquartileMean.of(
            multiples.entrySet().stream()
                .filter(each -> agents.contains(each.getKey().agent()))
                .map(Map.Entry::getValue)
                .mapToDouble(statistic)
                .toArray())
        .text();
  }

  private static double geometricMean(List<Double> values) {
    return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
  }

  private static double p90(List<Double> values) {
    return Quantiles.percentiles().index(90).compute(values);
  }
}
