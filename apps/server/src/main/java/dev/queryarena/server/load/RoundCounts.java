package dev.queryarena.server.load;

import com.google.common.base.Ascii;
import com.google.common.math.Quantiles;
import com.google.common.primitives.ImmutableDoubleArray;
import org.jspecify.annotations.Nullable;

/** Counts one round's replies. Thread-safe. */
final class RoundCounts {
  private static final int SHOWN_CHARACTERS = 300;

  private final ImmutableDoubleArray.Builder millis = ImmutableDoubleArray.builder();
  private final long startNanos = System.nanoTime();
  private long lastStepNanos = startNanos;
  private long runaways;
  private long refused;
  private long wrong;
  private @Nullable String firstProblem;

  synchronized void step(long sentNanos) {
    lastStepNanos = System.nanoTime();
    millis.add((lastStepNanos - sentNanos) / 1e6);
  }

  synchronized void runaway() {
    runaways++;
  }

  synchronized void refused(String reply) {
    refused++;
    note(reply);
  }

  synchronized void wrong(String reply) {
    wrong++;
    note(reply);
  }

  private void note(String problem) {
    if (firstProblem == null) {
      firstProblem = Ascii.truncate(problem, SHOWN_CHARACTERS, "...");
    }
  }

  synchronized Round round(String target, int clients) {
    double[] sample = millis.build().toArray();
    boolean none = sample.length == 0;
    return new Round(
        target,
        clients,
        sample.length,
        none ? 0 : sample.length * 1e9 / (lastStepNanos - startNanos),
        none ? 0 : Quantiles.median().computeInPlace(sample),
        none ? 0 : Quantiles.percentiles().index(99).computeInPlace(sample),
        runaways,
        refused,
        wrong,
        firstProblem);
  }
}
