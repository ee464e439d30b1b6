package dev.queryarena.reports.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The time that counts for an answer, beside its original's.
 *
 * @param timedOn names the data; there is one table of latencies for each
 * @param speedupLow and {@code speedupHigh}: Student's 95% interval over the forks, in pairs
 * @param originalTimeout the original counts at its limit, and no result was compared with its own
 * @param originalSamplesMs and {@code rewrittenSamplesMs}: one from each fork, or just the limit
 */
public record Latency(
    String timedOn,
    Status timingStatus,
    double originalMs,
    double rewrittenMs,
    double speedup,
    @Nullable Double speedupLow,
    @Nullable Double speedupHigh,
    boolean originalTimeout,
    List<Double> originalSamplesMs,
    List<Double> rewrittenSamplesMs,
    @Nullable String originalPlan,
    @Nullable String rewrittenPlan) {

  /** Where the answer's time comes from. The last four count as the original's. */
  public enum Status {
    TIMED,
    /** It counts at its limit. */
    TIMEOUT,
    /** The engine is sent the original's very text. */
    UNCHANGED,
    NOT_CORRECT,
    /** It is wrong on the timed data. */
    DIFFERENT,
    /** The engine could not finish it on the timed data. */
    FAILED
  }
}
