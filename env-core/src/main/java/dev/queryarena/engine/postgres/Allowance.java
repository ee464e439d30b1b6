package dev.queryarena.engine.postgres;

import dev.queryarena.engine.Limits;
import dev.queryarena.schema.Snapshot;
import java.time.Duration;

/**
 * The time and memory that each transaction of one call may use. Times are those of an idle
 * machine; {@link PostgresLink} knows how to keep them so on a busy one.
 */
final class Allowance {
  private static final long MEMORY_STEP_BYTES = 256L << 20;
  private static final long ROWS_PER_STEP_OF_A_QUERY = 500_000;

  /** A value in an INSERT takes the server about a kilobyte. */
  private static final long VALUES_PER_STEP_OF_A_LOAD = 200_000;

  /** A query that is slow on every database must not get the full time on each of them. */
  private static final Duration ONCE_SPENT = Duration.ofMillis(250);

  private final Duration each;
  private final Duration total;
  private final long memoryBytes;
  private long spentNanos;
  private double slowdown = 1;

  private Allowance(Duration each, Duration total, long extraMemorySteps) {
    this.each = each;
    this.total = total;
    this.memoryBytes = MEMORY_STEP_BYTES * (1 + extraMemorySteps);
  }

  /** For so many runs of a query on a database, the largest of which has so many rows. */
  static Allowance forQueries(Duration each, long runs, long rows) {
    return new Allowance(
        each, each.multipliedBy(2).plusMillis(20 * runs), rows / ROWS_PER_STEP_OF_A_QUERY);
  }

  /** A schema's own checks and index expressions are untrusted too. */
  static Allowance forLoading(Snapshot snapshot) {
    long values =
        snapshot.schema().tables().stream()
            .mapToLong(table -> (long) snapshot.rows(table).size() * table.columns().size())
            .sum();
    Duration time = Limits.timeFor(1000 * snapshot.rowCount());
    return new Allowance(time, time.multipliedBy(10), values / VALUES_PER_STEP_OF_A_LOAD);
  }

  static Allowance forDdl() {
    return forQueries(Duration.ofMinutes(1), 1, 0);
  }

  long memoryBytes() {
    return memoryBytes;
  }

  /** The limit of the next transaction. */
  Duration time() {
    Duration idle = spentNanos / slowdown < total.toNanos() ? each : ONCE_SPENT;
    return Duration.ofMillis(Math.round(idle.toMillis() * slowdown));
  }

  void spend(Duration time) {
    spentNanos += time.toNanos();
  }

  /** Stretches the times for a server that is so many times slower, unless little would change. */
  boolean stretch(double measuredSlowdown) {
    boolean slower = measuredSlowdown > 1.25 * slowdown;
    if (slower) {
      slowdown = measuredSlowdown;
    }
    return slower;
  }
}
