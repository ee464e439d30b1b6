package dev.queryarena.benchmarks.jmh;

import dev.queryarena.InputException;
import java.time.Duration;

/**
 * How long to measure.
 *
 * @param warmUp and {@code measurement}: the least that each fork spends on them
 * @param turn the time that a query gets before the next in its rotation
 */
public record JmhSettings(int forks, Duration warmUp, Duration measurement, Duration turn) {
  /** Fits the default {@code bench} into its three minutes, with wide intervals. */
  public static final JmhSettings QUICK =
      new JmhSettings(3, Duration.ofSeconds(1), Duration.ofMillis(500), Duration.ofMillis(20));

  /** For a rewrite beside its original: both meet the same JIT, so it need not have finished. */
  public static final JmhSettings PAIRED =
      new JmhSettings(5, Duration.ofSeconds(2), Duration.ofSeconds(1), Duration.ofMillis(50));

  /** On two cores, the JIT takes about eight seconds to compile H2. */
  public static final JmhSettings STANDARD =
      new JmhSettings(5, Duration.ofSeconds(6), Duration.ofSeconds(4), Duration.ofMillis(50));

  /** For figures that are to be published. */
  public static final JmhSettings FULL =
      new JmhSettings(10, Duration.ofSeconds(10), Duration.ofSeconds(10), Duration.ofMillis(200));

  public JmhSettings {
    if (forks < 1) {
      throw new InputException("--forks must be at least 1, not " + forks);
    }
  }

  public JmhSettings withForks(int count) {
    return new JmhSettings(count, warmUp, measurement, turn);
  }

  /** Leaves out the forks, whose number changes a timing's error but not its meaning. */
  public String describe() {
    return "each fork warms up for %d ms and measures for %d ms or more, in turns of %d ms"
        .formatted(warmUp.toMillis(), measurement.toMillis(), turn.toMillis());
  }
}
