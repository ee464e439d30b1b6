package dev.queryarena.engine;

import dev.queryarena.sql.value.SqlFailure;

/**
 * Why a query has no result. Unlike a {@link dev.queryarena.HarnessFault}, it is no accident.
 *
 * @param sqlState PostgreSQL's code, on either engine, if the rows caused the failure; else empty
 */
public record QueryFailure(Kind kind, String message, String sqlState) implements Outcome {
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

  public QueryFailure(Kind kind, String message) {
    this(kind, message, "");
  }

  /** Whether a number did not fit its type. */
  public boolean isOverflow() {
    return sqlState.equals(SqlFailure.State.NUMERIC_VALUE_OUT_OF_RANGE.code());
  }

  /** The same kind of failure, without the engine's words. */
  public QueryFailure onPrivateRows() {
    String what =
        switch (kind) {
          case TIMEOUT -> "the query uses up its rows, time or memory on the task's private rows";
          case BAD_DATA -> "the engine does not accept the task's private rows";
          default -> "the query fails on the task's private rows";
        };
    return new QueryFailure(
        kind, what + "; the cause is withheld, since it could quote them", sqlState);
  }

  /** Whether trying the query on other rows is pointless, or too costly. */
  public boolean isLasting() {
    return kind != Kind.RUNTIME_ERROR && kind != Kind.BAD_DATA && sqlState.isEmpty();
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
