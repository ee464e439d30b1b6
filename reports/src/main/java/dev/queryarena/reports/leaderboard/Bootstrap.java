package dev.queryarena.reports.leaderboard;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The percentile bootstrap of a kind of mean. Every sample of one size is resampled with the same
 * draws, so two of them over the same items can be compared in pairs.
 */
final class Bootstrap {
  /** With fewer items than this, resampling says nothing. */
  static final int MIN_ITEMS = 3;

  private static final int RESAMPLES = 2000;
  private static final int TAIL = RESAMPLES / 40;
  private static final long SEED = 0;

  private final double[] means = new double[RESAMPLES];

  Bootstrap(double[] values) {
    this(values, drawn -> StatUtils.sum(drawn) / drawn.length);
  }

  Bootstrap(double[] values, ToDoubleFunction<double[]> mean) {
    double[] drawn = new double[values.length];
    SplittableRandom random = new SplittableRandom(SEED);
    for (int resample = 0; resample < RESAMPLES; resample++) {
      Arrays.setAll(drawn, i -> values[random.nextInt(values.length)]);
      means[resample] = mean.applyAsDouble(drawn);
    }
  }

  ConfidenceInterval interval() {
    return middle95(means.clone());
  }

  /** The interval of this mean minus the other's. */
  ConfidenceInterval minus(Bootstrap other) {
    double[] differences = new double[RESAMPLES];
    Arrays.setAll(differences, resample -> means[resample] - other.means[resample]);
    return middle95(differences);
  }

  private static ConfidenceInterval middle95(double[] values) {
    Arrays.sort(values);
    return new ConfidenceInterval(values[TAIL], values[RESAMPLES - 1 - TAIL]);
  }
}
