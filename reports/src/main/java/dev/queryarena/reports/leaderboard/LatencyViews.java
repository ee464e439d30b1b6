package dev.queryarena.reports.leaderboard;

import static dev.queryarena.reports.text.NumberText.percent;
import static dev.queryarena.reports.text.NumberText.rounded;
import static java.util.stream.Collectors.joining;

import dev.queryarena.io.AtomicFiles;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.text.CsvTable;
import dev.queryarena.reports.text.TextColumns;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The table of measured latencies as CSV, Markdown, LaTeX and a terminal's text. */
final class LatencyViews {
  private LatencyViews() {}

  static void write(Run run, List<LatencyStanding> rows) throws IOException {
    if (rows.isEmpty()) {
      return;
    }
    new CsvTable<LatencyStanding>()
        .column("agent", LatencyStanding::agent)
        .column("engine", LatencyStanding::engine)
        .column("timed_on", LatencyStanding::timedOn)
        .column("queries", LatencyStanding::queries)
        .column("mean_ms", LatencyStanding::meanMs)
        .column("median_ms", LatencyStanding::medianMs)
        .column("p75_ms", LatencyStanding::p75Ms)
        .column("p95_ms", LatencyStanding::p95Ms)
        .column("share_equivalent", LatencyStanding::shareEquivalent)
        .column("share_improved", LatencyStanding::shareImproved)
        .column("share_slower", LatencyStanding::shareSlower)
        .column("timeouts", LatencyStanding::timeouts)
        .column("speedup", LatencyStanding::speedup)
        .column("interval_low", row -> row.interval() == null ? null : row.interval().low())
        .column("interval_high", row -> row.interval() == null ? null : row.interval().high())
        .column("work_spearman", LatencyStanding::workSpearman)
        .write(run.file(RunFile.LATENCY_LEADERBOARD), rows::forEach);
    AtomicFiles.write(
        run.file(RunFile.LATENCY_MARKDOWN), tables(rows, (title, table) -> table.markdown(title)));
    AtomicFiles.write(
        run.file(RunFile.LATENCY_LATEX), tables(rows, (title, table) -> table.latex(title)));
  }

  static String text(List<LatencyStanding> rows) {
    return tables(rows, (title, table) -> TextColumns.printable(title) + "\n" + table.text());
  }

  private static String tables(
      List<LatencyStanding> all, BiFunction<String, TextColumns, String> layOut) {
    Map<String, TextColumns> byTitle = new LinkedHashMap<>();
    for (LatencyStanding row : all) {
      ConfidenceInterval interval = row.interval();
      byTitle
          .computeIfAbsent(
              "Latency in ms on %s: %s, %d %s"
                  .formatted(
                      row.engine(),
                      row.timedOn(),
                      row.queries(),
                      row.queries() == 1 ? "query" : "queries"),
              title ->
                  new TextColumns(
                      "agent",
                      "mean",
                      "median",
                      "p75",
                      "p95",
                      "equivalent",
                      "improved",
                      "slower",
                      "timeouts",
                      "speedup",
                      "95% interval"))
          .add(
              row.agent(),
              rounded(row.meanMs()),
              rounded(row.medianMs()),
              rounded(row.p75Ms()),
              rounded(row.p95Ms()),
              percent(row.shareEquivalent()),
              percent(row.shareImproved()),
              percent(row.shareSlower()),
              Long.toString(row.timeouts()),
              rounded(row.speedup()) + "x",
              interval == null ? "-" : rounded(interval.low()) + " to " + rounded(interval.high()));
    }
    return byTitle.entrySet().stream()
        .map(e -> layOut.apply(e.getKey(), e.getValue()))
        .collect(joining("\n"));
  }
}
