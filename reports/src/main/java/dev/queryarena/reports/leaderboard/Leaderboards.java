package dev.queryarena.reports.leaderboard;

import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.Timing;
import dev.queryarena.reports.run.UngradedRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Every statistic that the views show. They only lay it out.
 *
 * @param ungraded the first of the {@code ungradedCount} rows that have no grade
 */
record Leaderboards(
    List<RewriteStanding> rewrites,
    List<TaskScore> tasks,
    List<AgentPair> pairs,
    List<LatencyStanding> latencies,
    List<JoinStanding> joins,
    List<TimingEstimate> timings,
    List<SuiteSummary> suites,
    List<UngradableTask> ungradable,
    List<UngradedRow> ungraded,
    long ungradedCount) {

  /** Stands for every difficulty, split or template. */
  static final String ALL = "all";

  /** Takes attempts one at a time, and keeps sums rather than the attempts. */
  static final class Tally {
    private static final int UNGRADED_KEPT = 200;

    private final Map<String, RewriteBoard> rewritesByEngine = new TreeMap<>();
    private final LatencyBoard latencies = new LatencyBoard();
    private final JoinBoard joins = new JoinBoard();
    private final List<UngradedRow> ungraded = new ArrayList<>();
    private long ungradedCount;

    void add(Attempt attempt) {
      if (attempt instanceof RewriteAttempt rewrite) {
        rewritesByEngine.computeIfAbsent(rewrite.engine(), RewriteBoard::new).add(rewrite);
        latencies.add(rewrite);
      } else if (attempt instanceof JoinAttempt join) {
        joins.add(join);
      } else if (attempt instanceof UngradedRow row && ++ungradedCount <= UNGRADED_KEPT) {
        ungraded.add(row);
      }
    }

    Leaderboards finish(List<Timing> timings) {
      return new Leaderboards(
          rewritesByEngine.values().stream().flatMap(board -> board.standings().stream()).toList(),
          rewritesByEngine.values().stream().flatMap(board -> board.taskScores().stream()).toList(),
          rewritesByEngine.values().stream().flatMap(board -> board.pairs().stream()).toList(),
          latencies.standings(),
          joins.standings(),
          timings.stream().map(TimingEstimate::of).toList(),
          SuiteSummary.of(timings),
          rewritesByEngine.values().stream().flatMap(board -> board.ungradable().stream()).toList(),
          List.copyOf(ungraded),
          ungradedCount);
    }
  }

  /** The rewrite leaderboard of each engine, over all difficulties. */
  List<RewriteStanding> overallRewrites() {
    return rewrites.stream().filter(row -> row.difficulty().equals(ALL)).toList();
  }

  /** The join leaderboard of each dataset and mode: on the test split, where there is one. */
  List<JoinStanding> overallJoins() {
    List<JoinStanding> whole =
        joins.stream()
            .filter(row -> !row.slice().soundOnly() && row.slice().template().equals(ALL))
            .toList();
    return whole.stream()
        .filter(row -> row.slice().split().equals(mainSplit(whole, row.slice())))
        .toList();
  }

  private static String mainSplit(List<JoinStanding> rows, JoinStanding.Slice slice) {
    JoinStanding.Slice test =
        new JoinStanding.Slice(slice.dataset(), slice.mode(), "test", false, ALL);
    return rows.stream().anyMatch(row -> row.slice().equals(test)) ? test.split() : ALL;
  }
}
