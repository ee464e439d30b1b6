package dev.queryarena.sql.model;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;

/** A conversion, whether it was written or implied. */
public record Cast(Expression operand, ColumnType sizedType) implements Expression {
  @Override
  public Type type() {
    return sizedType.type();
  }
}
