package dev.queryarena.engine;

import dev.queryarena.sql.Limits;

/** Why a query has no result. Unlike a {@link dev.queryarena.HarnessFault}, it is no accident. */
public record QueryFailure(Kind kind, String message) implements Outcome {
  /** The cause. */
  public enum Kind {
    /** The query does not parse or compile, whatever the rows. */
    INVALID,
    /** The query is valid, but this engine cannot run it. */
    UNSUPPORTED,
    /** The query is not one read-only query within the limits. */
    REFUSED,
    /** The query used up its work, time or memory. */
    TIMEOUT,
    /** The query failed on these rows, as in a division by zero. */
    RUNTIME_ERROR,
    /** The rows do not fit the schema, so the query never ran. */
    BAD_DATA
  }

  /** Whether trying the query on other rows is pointless, or too costly. */
  public boolean isLasting() {
    return kind != Kind.RUNTIME_ERROR && kind != Kind.BAD_DATA;
  }

  public static QueryFailure outOfTime() {
    return new QueryFailure(Kind.TIMEOUT, "the query ran out of time");
  }

  public static QueryFailure notOneQuery() {
    return new QueryFailure(Kind.REFUSED, "only one SELECT is accepted");
  }

  public static QueryFailure tooMuchWork() {
    return new QueryFailure(Kind.TIMEOUT, "the query visits too many rows");
  }

  public static QueryFailure resultTooLarge() {
    return new QueryFailure(
        Kind.TIMEOUT,
        "the result is over "
            + Limits.RESULT_ROWS
            + " rows or "
            + (Limits.RESULT_BYTES >> 20)
            + " MB");
  }
}
