package dev.queryarena.reports.leaderboard;

import dev.queryarena.env.rewrite.Verdict;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An agent's row on a rewrite leaderboard. Every family of tasks weighs the same.
 *
 * @param difficulty a difficulty, or {@link Leaderboards#ALL}
 * @param interval of the mean total; null with fewer than three families
 * @param shareProved the share that is correct by proof, and not just unrefuted
 * @param workRatio the geometric mean of the original's counted work over the answer's. An answer
 *     that does more work is below 1, and one that was stopped counts as a tenth. Any other that is
 *     not correct, or is missing, counts as 1.
 * @param workRatioKeepBetter the same if one keeps the better of answer and original each time
 * @param shareSlower the share that is correct, but does more work than the original
 * @param coverage the share of the instances that the means are over: all but those where the
 *     engine could not run its answer
 * @param answered of the {@code instances} that anyone in the run answered and that can be graded
 */
record RewriteStanding(
    String engine,
    String difficulty,
    Rank rank,
    String agent,
    double meanTotal,
    @Nullable ConfidenceInterval interval,
    double shareCorrect,
    double shareProved,
    double workRatio,
    double workRatioKeepBetter,
    double shareSlower,
    double coverage,
    int families,
    long answered,
    long instances,
    Map<Verdict, Long> verdicts) {}
