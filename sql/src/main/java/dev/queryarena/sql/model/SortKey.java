package dev.queryarena.sql.model;

/** A key of an ORDER BY. In a SELECT it reads the same columns as the outputs do. */
public record SortKey(Expression value, boolean descending, boolean nullsFirst) {
  public static SortKey ascending(Expression value) {
    return new SortKey(value, false, false);
  }

  public SortKey withValue(Expression other) {
    return new SortKey(other, descending, nullsFirst);
  }
}
