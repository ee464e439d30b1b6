package dev.queryarena.reports.leaderboard;

import dev.queryarena.reports.run.Timing;
import java.util.List;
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
    List<Double> forks = timing.forks();
    return new TimingEstimate(timing, forks.isEmpty() ? null : mean(forks), interval(forks));
  }

  public static double mean(List<Double> samples) {
    return samples.size() == 1 ? samples.get(0) : Math.exp(logs(samples).getMean());
  }

  public static @Nullable ConfidenceInterval interval(List<Double> samples) {
    if (samples.size() < MIN_FORKS) {
      return null;
    }
    SummaryStatistics logs = logs(samples);
    double t = new TDistribution(null, logs.getN() - 1.0).inverseCumulativeProbability(0.975);
    double error = t * logs.getStandardDeviation() / Math.sqrt((double) logs.getN());
    return new ConfidenceInterval(
        Math.exp(logs.getMean() - error), Math.exp(logs.getMean() + error));
  }

  public static SummaryStatistics logs(Timing timing) {
    return logs(timing.forks());
  }

  private static SummaryStatistics logs(List<Double> samples) {
    SummaryStatistics logs = new SummaryStatistics();
    samples.forEach(sample -> logs.addValue(Math.log(sample)));
    return logs;
  }
}
