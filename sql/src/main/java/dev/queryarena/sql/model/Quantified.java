package dev.queryarena.sql.model;

import java.util.List;

/**
 * {@code operands symbol ANY (query)}, or ALL. IN is {@code = ANY}, and NOT IN and {@code <> ALL}
 * are its negation.
 *
 * @param operands one for each of the query's columns; {@link #test} has their conversions
 */
public record Quantified(List<Expression> operands, String symbol, boolean all, Relation query)
    implements Subquery, Condition {
  public Quantified {
    operands = List.copyOf(operands);
  }

  public static Quantified in(List<Expression> operands, Relation query) {
    return new Quantified(operands, "=", false, query);
  }

  public boolean isIn() {
    return !all && symbol.equals("=");
  }

  /** The condition that each of the query's rows is put to. It reads the query's columns. */
  public Expression test() {
    return Expressions.compareRows(operands, symbol, List.copyOf(query.columns()));
  }
}
