package dev.queryarena.reports.leaderboard;

import dev.queryarena.reports.run.Timing;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * A timing's geometric mean over its forks. Noise multiplies a time, so statistics use logarithms.
 *
 * @param value null if it was not timed
 * @param interval Student's; null with fewer than {@link #MIN_FORKS}
 */
public record TimingEstimate(
    Timing timing, @Nullable Double value, @Nullable ConfidenceInterval interval) {
  public static final int MIN_FORKS = 3;

  public static TimingEstimate of(Timing timing) {
    if (timing.forks().isEmpty()) {
      return new TimingEstimate(timing, null, null);
    }
    SummaryStatistics logs = logs(timing);
    double mean = logs.getMean();
    if (logs.getN() < MIN_FORKS) {
      return new TimingEstimate(timing, Math.exp(mean), null);
    }
    double t = new TDistribution(null, logs.getN() - 1.0).inverseCumulativeProbability(0.975);
    double error = t * logs.getStandardDeviation() / Math.sqrt((double) logs.getN());
    return new TimingEstimate(
        timing,
        Math.exp(mean),
        new ConfidenceInterval(Math.exp(mean - error), Math.exp(mean + error)));
  }

  public static SummaryStatistics logs(Timing timing) {
    SummaryStatistics logs = new SummaryStatistics();
    timing.forks().forEach(sample -> logs.addValue(Math.log(sample)));
    return logs;
  }
}
