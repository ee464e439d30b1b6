package dev.queryarena.advisor.plan;

import com.fasterxml.jackson.annotation.JsonIgnore;
import org.jspecify.annotations.Nullable;

/**
 * Something in a plan that deserves attention.
 *
 * @param cost the node's estimated cost, with that of the nodes below
 * @param rows those it returns over all loops; the estimate if the plan was not run
 * @param costPercentage its own part of the plan's time, or of its cost if the plan has no times
 * @param exclusiveTimeMs null if the plan has no times
 */
public record Bottleneck(
    Kind kind,
    String nodeType,
    Severity severity,
    String reason,
    String suggestion,
    double cost,
    @Nullable String table,
    long rows,
    double costPercentage,
    @Nullable Double exclusiveTimeMs,
    @JsonIgnore @Nullable PlanNode node) {

  /** What was found. */
  public enum Kind {
    SEQUENTIAL_SCAN,
    DISCARDED_ROWS,
    REPEATED_WORK,
    SORT_SPILL,
    HASH_SPILL,
    LOSSY_BITMAP,
    HEAP_FETCHES,
    MISSING_WORKERS,
    DISABLED_NODE,
    UNDERESTIMATE,
    OVERESTIMATE,
    COSTLY_NODE,
    JIT,
    TRIGGER
  }

  /** How much of the plan it accounts for. */
  public enum Severity {
    LOW,
    MEDIUM,
    HIGH;

    static Severity ofShare(double share) {
      return share >= 0.3 ? HIGH : share >= 0.1 ? MEDIUM : LOW;
    }
  }
}
