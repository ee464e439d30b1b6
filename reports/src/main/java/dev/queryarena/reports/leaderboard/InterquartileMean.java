package dev.queryarena.reports.leaderboard;

import dev.queryarena.reports.text.NumberText;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The mean of the middle half of some runs' scores, which one lucky or failed run does not move.
 *
 * @param interval from resampling the runs; null if they are too few
 */
public record InterquartileMean(double value, @Nullable ConfidenceInterval interval) {
  public static InterquartileMean of(double... scores) {
    return new InterquartileMean(
        middleMean(scores),
        scores.length < Bootstrap.MIN_ITEMS
            ? null
            : new Bootstrap(scores, InterquartileMean::middleMean).interval());
  }

  /** Drops a quarter, rounded down, from each end. */
  private static double middleMean(double[] scores) {
    int dropped = scores.length / 4;
    return Arrays.stream(scores)
        .sorted()
        .limit(scores.length - dropped)
        .skip(dropped)
        .average()
        .orElseThrow();
  }

  public String text() {
    return NumberText.rounded(value)
        + (interval == null
            ? ""
            : " (95%% interval %s to %s)"
                .formatted(
                    NumberText.rounded(interval.low()), NumberText.rounded(interval.high())));
  }
}
