package dev.queryarena.sql.model;

import java.util.List;

/** Whether the operand equals any of the values, each of which {@code =} takes as it is. */
public record InList(Expression operand, List<Expression> values) implements Condition {
  public InList {
    values = List.copyOf(values);
  }
}
