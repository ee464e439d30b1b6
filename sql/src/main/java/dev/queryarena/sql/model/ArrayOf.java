package dev.queryarena.sql.model;

import dev.queryarena.schema.Type;

/** {@code ARRAY(query)}: the values of its one column, in its order. */
public record ArrayOf(Relation query) implements Subquery {
  @Override
  public Type type() {
    return query.columns().get(0).type().array();
  }
}
