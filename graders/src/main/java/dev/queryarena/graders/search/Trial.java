package dev.queryarena.graders.search;

import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.compare.Mismatch;
import dev.queryarena.schema.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the original and a candidate did on one database.
 *
 * @param mismatch null if the results agree, or if either query failed
 */
record Trial(
    Snapshot database,
    Outcome expected,
    Outcome actual,
    @Nullable Mismatch mismatch,
    Evidence evidence) {
  /** How plainly the database tells the queries apart, the least first. */
  enum Evidence {
    NONE,
    /** The candidate fails, or has other columns and no rows to show them. */
    INDIRECT,
    ORDER,
    /** Other rows, which no change of plan can hide. */
    ROWS
  }

  static List<List<@Nullable Object>> rows(Outcome outcome) {
    return outcome instanceof ResultTable result ? result.rows() : List.of();
  }

  boolean differs() {
    return evidence != Evidence.NONE;
  }
}
