package dev.queryarena.reports.regression;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of a comparison.
 *
 * @param subject an agent in an arena, or a suite on an engine
 * @param item a task or query; for unchanged scores, how many there are
 */
public record ComparisonLine(
    Outcome outcome,
    Measure measure,
    String subject,
    String item,
    @Nullable Double before,
    @Nullable Double after,
    String detail) {

  /** In the order that a reader wants them. */
  public enum Outcome {
    REGRESSION,
    IMPROVEMENT,
    NOT_COMPARABLE,
    NEW,
    UNCHANGED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /** What was compared. */
  public enum Measure {
    SCORE,
    TIMING
  }
}
