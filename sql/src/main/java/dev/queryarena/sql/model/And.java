package dev.queryarena.sql.model;

import java.util.List;

/** Two conditions or more, grouped as they were written: see {@link Expressions#conjuncts}. */
public record And(List<Expression> operands) implements Condition {
  public And {
    operands = List.copyOf(operands);
  }
}
