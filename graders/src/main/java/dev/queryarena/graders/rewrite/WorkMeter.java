package dev.queryarena.graders.rewrite;

import com.google.common.math.LongMath;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts the work of the queries of one task: the rows that the engine visits, and the {@link
 * ValueWork} in the same unit. Thread-safe.
 */
final class WorkMeter {
  /** PostgreSQL's own ratio of cpu_tuple_cost to cpu_operator_cost. */
  private static final int OPERATORS_PER_ROW = 4;

  /** An answer may have so many more plain operators than the task's queries, free of charge. */
  private static final int SPARE_OPERATORS = 8;

  private static final long PROBE_ROWS = 50_000_000;
  private static final int PROBE_NODES = 50_000;

  /**
   * A query's outcome with its work.
   *
   * @param complete false if the work inside values could not be measured, and is left out
   */
  record Reading(Outcome outcome, long work, boolean complete) {
    /** Whether its work is known, as that of a query which fails is not. */
    boolean isCounted() {
      return complete && outcome instanceof ResultTable;
    }
  }

  private final Engine engine;
  private final long freeOperators;

  WorkMeter(Engine engine, Snapshot workload, List<Query> own) {
    this.engine = engine;
    this.freeOperators =
        SPARE_OPERATORS
            + own.stream()
                .map(query -> new ValueWork(query.model(workload.schema()), workload, 0, 0))
                .mapToLong(ValueWork::plainOperators)
                .max()
                .orElse(0);
  }

  /** Past the limit of rows visited, the outcome is a timeout. */
  Reading measure(Snapshot database, Query query, long rowLimit) {
    return read(database, query, run(database, query, rowLimit));
  }

  /** The first half of {@link #measure}, for those who may need only the outcome. */
  Measurement run(Snapshot database, Query query, long rowLimit) {
    return engine.measure(database, query, rowLimit);
  }

  Reading read(Snapshot database, Query query, Measurement run) {
    Relation probe =
        run.outcome() instanceof ResultTable ? probe(database, query, run.work()) : null;
    if (probe == null) {
      return new Reading(run.outcome(), run.work(), true);
    }
    if (isWithinLimit(probe)
        && engine.measure(database, Query.of(probe, database.schema()), PROBE_ROWS).outcome()
            instanceof ResultTable cost
        && cost.rows().get(0).get(0) instanceof Number operators) {
      long inValues = Math.round(operators.doubleValue() / OPERATORS_PER_ROW);
      return new Reading(run.outcome(), LongMath.saturatedAdd(run.work(), inValues), true);
    }
    return new Reading(run.outcome(), run.work(), false);
  }

  private @Nullable Relation probe(Snapshot database, Query query, long rowsVisited) {
    Relation model = query.model(database.schema());
    ValueWork work = new ValueWork(model, database, 0, rowsVisited);
    if (work.plainOperators() > freeOperators) {
      double share = 1 - (double) freeOperators / work.plainOperators();
      work = new ValueWork(model, database, share, rowsVisited);
    }
    return work.probe().orElse(null);
  }

  /** A probe repeats what it measures, so written out it can be far larger than its query. */
  private static boolean isWithinLimit(Relation probe) {
    int[] nodes = {0};
    Nodes.walk(probe, node -> ++nodes[0] <= PROBE_NODES);
    return nodes[0] <= PROBE_NODES;
  }
}
