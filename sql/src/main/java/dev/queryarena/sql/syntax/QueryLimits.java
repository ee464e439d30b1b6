package dev.queryarena.sql.syntax;

/** The largest query that is read. Each limit bounds the time or the stack that reading takes. */
public final class QueryLimits {
  public static final int QUERY_CHARACTERS = 100_000;

  /** Parentheses and brackets inside each other. */
  public static final int NESTING = 64;

  /**
   * Operators, joins or set operations that take each other's results. So deep a query can take
   * more than the default stack of a megabyte, so every JVM of ours starts with {@code -Xss8m}.
   */
  public static final int TREE_DEPTH = 600;

  /** Nodes of the model, in which views, stars, BETWEEN and the like are written out. */
  public static final int NODES = 400_000;

  /** PostgreSQL's own limit for a select list. */
  public static final int COLUMNS = 1_664;

  /** The count that REPEAT, LPAD and RPAD may be given. */
  public static final int PADDED_LENGTH = 100_000;

  private QueryLimits() {}

  /** The refusal of a query that is past {@link #TREE_DEPTH}. */
  public static SqlError tooDeep() {
    return SqlError.refused(
        "the query chains more than " + TREE_DEPTH + " operations, which is the limit");
  }
}
