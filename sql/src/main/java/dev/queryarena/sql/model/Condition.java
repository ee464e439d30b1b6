package dev.queryarena.sql.model;

import dev.queryarena.schema.Type;

/** A truth value that SQL's own syntax makes. A comparison is a {@link Call} of its operator. */
public sealed interface Condition extends Expression
    permits And, Or, Not, Is, DistinctFrom, InList, ArrayTest, RowComparison, Exists, Quantified {
  @Override
  default Type type() {
    return Type.BOOLEAN;
  }
}
