package dev.queryarena.advisor.live;

import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table or materialised view on the user's server.
 *
 * @param visible whether its name alone finds it, by the search path
 * @param rows the planner's estimate, over all partitions
 * @param analyzed whether the planner has statistics for it
 * @param changedRows since it was last analysed
 * @param rewrittenRows updated or deleted since the server's counters were reset
 * @param distinctValues for each column that has statistics
 * @param correlations of those columns' order with the order in which rows are stored
 */
public record LiveTable(
    String schema,
    String name,
    boolean visible,
    boolean partitioned,
    double rows,
    long bytes,
    boolean analyzed,
    long changedRows,
    long rewrittenRows,
    Map<String, Double> distinctValues,
    Map<String, Double> correlations,
    List<Index> indexes) {

  /**
   * An index that exists.
   *
   * @param keys as SQL, each with any operator class and direction
   */
  public record Index(
      String name,
      String method,
      List<String> keys,
      List<String> included,
      @Nullable String predicate,
      boolean unique,
      boolean valid) {}

  public String qualifiedName() {
    return SqlText.identifier(schema) + "." + SqlText.identifier(name);
  }
}
