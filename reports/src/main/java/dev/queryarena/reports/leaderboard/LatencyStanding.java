package dev.queryarena.reports.leaderboard;

import org.jspecify.annotations.Nullable;

/**
 * One row of the table of measured latencies. Shares are of its {@code queries}.
 *
 * @param timeouts the queries that count at their limit, its own or the original's
 * @param speedup the geometric mean of the original's time over the answer's
 * @param interval the speedup's, by a bootstrap over the queries
 * @param workSpearman how well counted work ranks the speedups of all the table's answers
 */
record LatencyStanding(
    String engine,
    String timedOn,
    String agent,
    int queries,
    double meanMs,
    double medianMs,
    double p75Ms,
    double p95Ms,
    double shareEquivalent,
    double shareImproved,
    double shareSlower,
    long timeouts,
    double speedup,
    @Nullable ConfidenceInterval interval,
    @Nullable Double workSpearman) {}
