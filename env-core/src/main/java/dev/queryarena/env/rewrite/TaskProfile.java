package dev.queryarena.env.rewrite;

import java.util.List;

/**
 * How a task's slow query runs on the rows that may be shown.
 *
 * @param plan with actual rows and no times
 * @param tables those that the slow query reads
 */
public record TaskProfile(String plan, List<TableSize> tables) {
  public static final TaskProfile NONE = new TaskProfile("", List.of());

  /** A table's row count, and its keys and indexes, such as {@code unique (email)}. */
  public record TableSize(String name, long rows, List<String> indexes) {}
}
