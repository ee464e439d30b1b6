package dev.queryarena.engine;

import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.List;
import java.util.Optional;

/**
 * Runs untrusted queries on given rows, as a user who can only SELECT, within {@link
 * dev.queryarena.engine.Limits}. Thread-safe. An engine keeps recent schemas and snapshots loaded,
 * so repeating them is cheap.
 *
 * <p>What a query does wrong is a {@link QueryFailure}. What goes wrong with the engine itself is a
 * {@link dev.queryarena.HarnessFault}. A schema that it cannot create is an {@link
 * dev.queryarena.InputException}.
 */
public interface Engine extends AutoCloseable {
  EngineKind kind();

  EngineInfo info();

  /** The present server, for another process to share; H2 has none. */
  Optional<ConnectionUrl> url();

  /**
   * Runs every query on every snapshot. This is the fast path for small databases of one schema:
   * the caller vouches for the constraints, and one call for many snapshots costs far less than
   * many calls. Queries on one snapshot see the same clock. Once a query has failed in a way that
   * more rows cannot change, or timed out, later snapshots repeat that failure without running it.
   *
   * @return for each snapshot, the outcome of each query
   */
  List<List<Outcome>> run(List<Snapshot> snapshots, List<Query> queries);

  /**
   * Inserts the rows into ordinary tables with every constraint in force, as a user would, and runs
   * the queries. Rows that break a constraint give {@link QueryFailure.Kind#BAD_DATA}.
   */
  List<Outcome> replay(Snapshot snapshot, List<Query> queries);

  /**
   * Runs a query on indexed, analysed data and counts its work.
   *
   * @param workLimit past this, the outcome is a {@link QueryFailure.Kind#TIMEOUT}
   */
  Measurement measure(Snapshot workload, Query query, long workLimit);

  /** The engine's plan for the query on indexed, analysed data: one row for each line of it. */
  Outcome explain(Snapshot workload, Query query);

  /**
   * As {@link #measure}, but the outcome is the plan, one row for each line, with the actual rows
   * of each step if the engine counts them. It has no times, and is the same on every run.
   */
  default Measurement analyze(Snapshot workload, Query query, long workLimit) {
    Measurement run = measure(workload, query, workLimit);
    return run.outcome() instanceof ResultTable
        ? new Measurement(explain(workload, query), run.work())
        : run;
  }

  /** Creates ordinary, empty tables outside the sandbox, for loading bulk data and timing. */
  Database open(Schema schema);

  /**
   * Whether the engine could run a query now. One that has lost its own server starts another, and
   * says no until that is up.
   */
  default boolean isAvailable() {
    return true;
  }

  @Override
  void close();
}
