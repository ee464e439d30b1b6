package dev.queryarena.reports.leaderboard;

import dev.queryarena.reports.run.UngradedRow;
import java.util.List;

/**
 * What a command prints of a run.
 *
 * @param text the head of each leaderboard
 * @param rows the main leaderboards' rows, to be printed as JSON
 * @param ungraded the first of the {@code ungradedCount} rows of the input that have no grade
 * @param ungradableCount the instances that count for no agent
 */
public record RunSummary(
    String text,
    List<?> rows,
    List<UngradedRow> ungraded,
    long ungradedCount,
    int ungradableCount) {

  static RunSummary of(Leaderboards boards) {
    return new RunSummary(
        TextSummary.of(boards),
        List.of(
                boards.overallRewrites(),
                boards.latencies(),
                boards.overallJoins(),
                boards.timings(),
                boards.suites())
            .stream()
            .flatMap(List::stream)
            .toList(),
        boards.ungraded(),
        boards.ungradedCount(),
        boards.ungradable().size());
  }
}
