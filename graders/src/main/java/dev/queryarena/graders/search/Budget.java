package dev.queryarena.graders.search;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * How much a search may do. It is counted in work and never in time, so that verdicts repeat.
 *
 * @param work each database costs its rows, and a fee that grows with the length of the queries
 */
public record Budget(long work) {
  /** About a thousand small databases. */
  public static final Budget DEFAULT = new Budget(65_000);

  public Budget {
    checkArgument(work > 0, "a budget must be positive: %s", work);
  }

  public Budget times(double factor) {
    return new Budget((long) Math.ceil(work * factor));
  }
}
