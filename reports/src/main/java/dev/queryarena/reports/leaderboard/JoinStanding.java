package dev.queryarena.reports.leaderboard;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An agent's row on a join-order leaderboard. The statistics are of the cost multiple.
 *
 * @param rank by geometric mean; null for an oracle, and for an agent that left queries unplanned
 * @param planned of the {@code queries} in the slice that anyone in the run played
 * @param upstreamMean the mean of JoinGym's own metric
 * @param profile the share of plans within each of {@link #PROFILE_MULTIPLES}; empty for a template
 */
record JoinStanding(
    Slice slice,
    @Nullable Rank rank,
    String agent,
    String sees,
    boolean oracle,
    int planned,
    int queries,
    double median,
    double geometricMean,
    double p90,
    double p99,
    double mean,
    double shareOptimal,
    double upstreamMean,
    List<Double> profile) {

  static final List<Double> PROFILE_MULTIPLES =
      List.of(
          1.0, 1.1, 1.25, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0, 20.0, 50.0, 100.0, 300.0, 1e3, 3e3, 1e4);

  /**
   * The queries that a leaderboard covers.
   *
   * @param split a split, or {@link Leaderboards#ALL}
   * @param soundOnly empty and suspect queries are left out
   * @param template a template, or {@link Leaderboards#ALL}
   */
  record Slice(String dataset, String mode, String split, boolean soundOnly, String template) {}
}
