package dev.queryarena.sql.model;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;

/** The value of a query's one column: NULL if it has no row, and an error if it has two. */
public record Scalar(Relation query) implements Subquery {
  @Override
  public Type type() {
    return sizedType().type();
  }

  @Override
  public ColumnType sizedType() {
    return query.columns().get(0).sizedType();
  }
}
