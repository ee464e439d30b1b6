package dev.queryarena.reports.leaderboard;

import static dev.queryarena.reports.text.NumberText.count;
import static dev.queryarena.reports.text.NumberText.percent;
import static dev.queryarena.reports.text.NumberText.rounded;
import static dev.queryarena.reports.text.NumberText.score;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.reports.run.Timing;
import dev.queryarena.reports.text.TextColumns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The head of each leaderboard, for a terminal. */
final class TextSummary {
  private static final int REWRITE_ROWS = 20;
  private static final int JOIN_ROWS = 6;
  private static final int UNGRADABLE_ROWS = 5;

  private TextSummary() {}

  static String of(Leaderboards boards) {
    List<String> parts = new ArrayList<>();
    groups(boards.overallRewrites(), RewriteStanding::engine)
        .forEach(rows -> parts.add(rewrites(rows)));
    groups(boards.ungradable(), UngradableTask::engine)
        .forEach(rows -> parts.add(ungradable(rows)));
    if (!boards.latencies().isEmpty()) {
      parts.add(LatencyViews.text(boards.latencies()));
    }
    List<List<JoinStanding>> joinBoards =
        List.copyOf(groups(boards.overallJoins(), JoinStanding::slice));
    groups(joinBoards, rows -> rows.get(0).slice().dataset())
        .forEach(modes -> parts.add(joins(modes.get(0))));
    List<TimingEstimate> rates =
        boards.timings().stream()
            .filter(
                row ->
                    boards.suites().stream().noneMatch(s -> s.suite().equals(row.timing().suite())))
            .toList();
    if (!rates.isEmpty()) {
      parts.add(rates(rates));
    }
    groups(boards.suites(), SuiteSummary::suite).forEach(rows -> parts.add(latency(rows)));
    return String.join("\n", parts);
  }

  private static String rewrites(List<RewriteStanding> rows) {
    TextColumns table =
        new TextColumns(
            "rank",
            "agent",
            "mean total",
            "95% interval",
            "correct",
            "proved",
            "work ratio",
            "keep better",
            "coverage",
            "answered");
    for (RewriteStanding row : rows.subList(0, Math.min(rows.size(), REWRITE_ROWS))) {
      ConfidenceInterval interval = row.interval();
      table.add(
          rank(row.rank()),
          row.agent(),
          score(row.meanTotal()),
          interval == null ? "-" : score(interval.low()) + " to " + score(interval.high()),
          percent(row.shareCorrect()),
          percent(row.shareProved()),
          rounded(row.workRatio()) + "x",
          rounded(row.workRatioKeepBetter()) + "x",
          percent(row.coverage()),
          row.answered() + "/" + row.instances());
    }
    RewriteStanding first = rows.get(0);
    long unsupported =
        rows.stream().mapToLong(row -> row.verdicts().getOrDefault(Verdict.UNSUPPORTED, 0L)).sum();
    return "Rewrites on "
        + first.engine()
        + ", "
        + count(first.families(), "task")
        + "\n"
        + table.text()
        + more(rows.size() - REWRITE_ROWS)
        + (unsupported == 0
            ? ""
            : "  "
                + count(unsupported, "attempt")
                + " unsupported on this engine, and in no mean\n");
  }

  private static String ungradable(List<UngradableTask> rows) {
    StringBuilder text =
        new StringBuilder(
            "Counted for no agent, as %s cannot grade them: %s\n"
                .formatted(rows.get(0).engine(), count(rows.size(), "instance")));
    for (UngradableTask row : rows.subList(0, Math.min(rows.size(), UNGRADABLE_ROWS))) {
      String line = "  %s, seed %d: %s".formatted(row.taskId(), row.seed(), row.message());
      text.append(TextColumns.printable(line)).append('\n');
    }
    return text + more(rows.size() - UNGRADABLE_ROWS);
  }

  private static String joins(List<JoinStanding> rows) {
    TextColumns table =
        new TextColumns("rank", "agent", "geometric mean", "median", "p90", "optimal");
    for (JoinStanding row : rows.subList(0, Math.min(rows.size(), JOIN_ROWS))) {
      table.add(
          row.oracle() ? "oracle" : rank(row.rank()),
          row.agent(),
          rounded(row.geometricMean()),
          rounded(row.median()),
          rounded(row.p90()),
          percent(row.shareOptimal()));
    }
    JoinStanding.Slice slice = rows.get(0).slice();
    return "Join cost over the optimum: %s, %s, split %s, %d queries\n"
            .formatted(slice.dataset(), slice.mode(), slice.split(), rows.get(0).queries())
        + table.text()
        + more(rows.size() - JOIN_ROWS);
  }

  private static String rates(List<TimingEstimate> rows) {
    TextColumns table = new TextColumns("benchmark", "engine", "mean", "95% interval");
    for (TimingEstimate row : rows) {
      Timing timing = row.timing();
      Double value = row.value();
      ConfidenceInterval interval = row.interval();
      table.add(
          timing.suite() + ": " + timing.subject(),
          timing.engine(),
          value == null ? timing.status().toString() : rounded(value) + " " + timing.unit(),
          interval == null ? "-" : rounded(interval.low()) + " to " + rounded(interval.high()));
    }
    return "Speed of the harness\n" + table.text();
  }

  private static String latency(List<SuiteSummary> rows) {
    TextColumns table =
        new TextColumns(
            "engine", "queries", "time", "Spearman of cost and time", "cheaper is faster");
    StringBuilder variants = new StringBuilder();
    for (SuiteSummary row : rows) {
      SuiteSummary.Relative relative = row.relative();
      SuiteSummary.Prediction prediction = row.prediction();
      table.add(
          row.engine(),
          row.statuses().entrySet().stream()
              .map(e -> e.getValue() + " " + e.getKey())
              .collect(joining(", ")),
          relative == null ? "-" : rounded(relative.ratio()) + "x " + relative.engine() + "'s",
          prediction == null ? "-" : score(prediction.spearman()),
          prediction == null || prediction.pairs() == 0
              ? "-"
              : prediction.pairsInOrder() + " of " + count(prediction.pairs(), "pair"));
      for (SuiteSummary.Variant variant : row.variants()) {
        String line =
            "  On %s, '%s' takes %sx the time of '%s'"
                .formatted(row.engine(), variant.name(), rounded(variant.ratio()), variant.base());
        variants.append(TextColumns.printable(line)).append('\n');
      }
    }
    return rows.get(0).suite() + "\n" + table.text() + variants;
  }

  private static String rank(@Nullable Rank rank) {
    return rank == null ? "-" : rank.place() + (rank.tied() ? "=" : "");
  }

  private static String more(int hidden) {
    return hidden > 0 ? "  and " + hidden + " more\n" : "";
  }

  private static <T> Collection<List<T>> groups(List<T> rows, Function<T, Object> key) {
    return rows.stream().collect(groupingBy(key, LinkedHashMap::new, toList())).values();
  }
}
