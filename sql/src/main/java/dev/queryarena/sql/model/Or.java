package dev.queryarena.sql.model;

import java.util.List;

/** Two conditions or more, grouped as they were written: see {@link Expressions#disjuncts}. */
public record Or(List<Expression> operands) implements Condition {
  public Or {
    operands = List.copyOf(operands);
  }
}
