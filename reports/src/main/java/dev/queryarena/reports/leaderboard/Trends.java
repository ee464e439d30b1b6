package dev.queryarena.reports.leaderboard;

import com.google.common.hash.Hashing;
import com.google.common.math.Stats;
import dev.queryarena.reports.run.Curve;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.Timing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Charts of a few headline figures over a history of runs. */
final class Trends {
  /** A suite with more timings than this would be a tangle, so it is charted by engine. */
  private static final int MAX_TIMING_SERIES = 8;

  private Trends() {}

  /** One figure of one run. Runs store these, so that a trend need not read their attempts. */
  record Headline(Chart chart, String series, double value) {}

  /** Figures share a chart only if they can be compared; {@code basis} tells which can. */
  record Chart(String title, String measure, boolean logarithmic, String basis) {}

  static List<Headline> headlines(Leaderboards boards, int graderVersion) {
    List<Headline> headlines = new ArrayList<>();
    for (RewriteStanding row : boards.overallRewrites()) {
      String title =
          "Rewrites on %s, %d families, grader version %d"
              .formatted(row.engine(), row.families(), graderVersion);
      headlines.add(
          new Headline(new Chart(title, "mean total", false, ""), row.agent(), row.meanTotal()));
    }
    for (JoinStanding row : boards.overallJoins()) {
      if (!row.oracle() && row.slice().mode().equals("left-deep")) {
        String title =
            "Left-deep joins, %s, %d queries".formatted(row.slice().dataset(), row.queries());
        Chart chart = new Chart(title, "geometric mean cost multiple", true, "");
        headlines.add(new Headline(chart, row.agent(), row.geometricMean()));
      }
    }
    headlines.addAll(timingHeadlines(boards.timings()));
    return headlines;
  }

  /** The charts that have at least two of the runs in them. */
  static List<Curve> of(List<Run> runs) {
    List<Run> oldestFirst =
        runs.stream().sorted(Comparator.comparing(run -> run.info().startedAt())).toList();
    Map<Chart, Map<String, List<Curve.Point>>> charts = new LinkedHashMap<>();
    for (int i = 0; i < oldestFirst.size(); i++) {
      Run run = oldestFirst.get(i);
      String label =
          run.info().startedAt() + " " + Objects.requireNonNullElse(run.info().commit(), "");
      for (Headline headline : run.list(RunFile.HEADLINES, Headline.class)) {
        charts
            .computeIfAbsent(headline.chart(), chart -> new LinkedHashMap<>())
            .computeIfAbsent(headline.series(), series -> new ArrayList<>())
            .add(new Curve.Point(i + 1, headline.value(), label.strip()));
      }
    }
    List<Curve> curves = new ArrayList<>();
    charts.forEach(
        (chart, series) -> {
          if (series.values().stream().anyMatch(points -> points.size() > 1)) {
            List<Curve.Series> lines =
                series.entrySet().stream()
                    .map(e -> new Curve.Series(e.getKey(), e.getValue()))
                    .toList();
            curves.add(
                new Curve(chart.title(), "run", chart.measure(), chart.logarithmic(), lines));
          }
        });
    return curves;
  }

  private static List<Headline> timingHeadlines(List<TimingEstimate> estimates) {
    Map<String, Set<String>> conditionsBySuite = new HashMap<>();
    for (TimingEstimate estimate : estimates) {
      conditionsBySuite
          .computeIfAbsent(estimate.timing().suite(), suite -> new TreeSet<>())
          .add(estimate.timing().conditions().toString());
    }
    Map<Chart, List<Timing>> bySuite = new LinkedHashMap<>();
    for (TimingEstimate estimate : estimates) {
      Timing timing = estimate.timing();
      if (estimate.value() != null) {
        String basis =
            Hashing.sha256()
                .hashUnencodedChars(String.valueOf(conditionsBySuite.get(timing.suite())))
                .toString();
        Chart chart = new Chart(timing.suite(), timing.unit(), true, basis);
        bySuite.computeIfAbsent(chart, c -> new ArrayList<>()).add(timing);
      }
    }
    List<Headline> headlines = new ArrayList<>();
    bySuite.forEach(
        (chart, timings) -> {
          Map<String, List<Double>> logsBySeries = new LinkedHashMap<>();
          for (Timing timing : timings) {
            String series =
                timings.size() > MAX_TIMING_SERIES
                    ? timing.engine() + ", geometric mean"
                    : (timing.subject() + " " + timing.engine()).strip();
            logsBySeries
                .computeIfAbsent(series, s -> new ArrayList<>())
                .add(TimingEstimate.logs(timing).getMean());
          }
          logsBySeries.forEach(
              (series, logs) -> {
                String name = logs.size() > 1 ? series + " of " + logs.size() : series;
                headlines.add(new Headline(chart, name, Math.exp(Stats.meanOf(logs))));
              });
        });
    return headlines;
  }
}
