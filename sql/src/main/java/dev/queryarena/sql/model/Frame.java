package dev.queryarena.sql.model;

import org.jspecify.annotations.Nullable;

/** The rows of its partition that a window function sees from one row. */
public record Frame(
    Unit unit,
    Edge start,
    @Nullable Expression startOffset,
    Edge end,
    @Nullable Expression endOffset,
    Exclusion exclusion) {
  /** From the first row to the last that is tied with the current one. */
  public static final Frame DEFAULT =
      new Frame(
          Unit.RANGE, Edge.UNBOUNDED_PRECEDING, null, Edge.CURRENT_ROW, null, Exclusion.NO_OTHERS);

  /**
   * Whether it excludes ties and may not reach the current row. PostgreSQL's {@code first_value}
   * and its kin then take that row all the same, or fail.
   */
  public boolean mayStrayToCurrentRow() {
    return exclusion == Exclusion.TIES && (start == Edge.FOLLOWING || end == Edge.PRECEDING);
  }

  /** What offsets count. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** Where a frame starts or ends. PRECEDING and FOLLOWING have an offset. */
  public enum Edge {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /** What follows EXCLUDE. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }
}
