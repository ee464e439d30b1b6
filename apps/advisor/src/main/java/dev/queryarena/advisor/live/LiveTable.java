package dev.queryarena.advisor.live;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or materialised view on the user's server.
 *
 * @param visible whether its name alone finds it, by the search path
 * @param rows the planner's estimate, over all partitions
 * @param analyzed whether the planner has statistics for it
 * @param changedRows since it was last analysed
 * @param rewrittenRows updated or deleted since the server's counters were reset
 * @param statistics by column, for those that have any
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
    Map<String, Statistics> statistics,
    List<Index> indexes) {

  /**
   * What the planner knows of a column.
   *
   * @param correlation of its order with the order in which rows are stored
   * @param commonestShare of the rows, that have its commonest value
   */
  public record Statistics(double distinct, double correlation, double commonestShare) {}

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

  /** A value over a table's columns as an index spells it, the same for equal values. */
  public static String key(Expression value) {
    // An index on a varchar serves its comparisons as text.
    Expression plain =
        value instanceof Cast cast
                && cast.operand().type().equals(Type.VARCHAR)
                && cast.type().equals(Type.TEXT)
            ? cast.operand()
            : value;
    return plain instanceof Column ? SqlPrinter.print(plain) : "(" + SqlPrinter.print(plain) + ")";
  }

  /** The statistics of an index's key, if that is a column which has any. */
  public Optional<Statistics> statisticsOf(String key) {
    return Optional.ofNullable(statistics.get(SqlText.name(key)));
  }

  public String qualifiedName() {
    return SqlText.identifier(schema) + "." + SqlText.identifier(name);
  }
}
