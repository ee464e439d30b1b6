package dev.queryarena.engine;

import java.time.Duration;

/** What one untrusted query may use. docs/limits.md lists these. */
public final class Limits {
  public static final int RESULT_ROWS = 200_000;
  public static final int RESULT_BYTES = 32 << 20;

  /** Rows that a query may visit on one small database, where the engine can count them. */
  public static final long SMALL_DATABASE_WORK = 3_000_000;

  /** A backstop for what a count of rows cannot see, on one small database. */
  public static final Duration SMALL_DATABASE_TIME = Duration.ofSeconds(5);

  private Limits() {}

  /** The backstop for a query that may visit so many rows: far more than the rows would take. */
  public static Duration timeFor(long workLimit) {
    return SMALL_DATABASE_TIME.plusMillis(Math.min(workLimit / 500, 600_000));
  }
}
