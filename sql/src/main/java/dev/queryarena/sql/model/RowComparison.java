package dev.queryarena.sql.model;

import java.util.List;

/** {@code (a, b) < (c, d)}, or {@code <=}, {@code >} or {@code >=}, which one index can serve. */
public record RowComparison(List<Expression> left, String symbol, List<Expression> right)
    implements Condition {
  public RowComparison {
    left = List.copyOf(left);
    right = List.copyOf(right);
  }

  /** The same condition, in comparisons of single values. */
  public Expression expanded() {
    int last = left.size() - 1;
    Expression rest = Expressions.call(symbol, left.get(last), right.get(last));
    for (int i = last - 1; i >= 0; i--) {
      Expression tied = Expressions.and(Expressions.call("=", left.get(i), right.get(i)), rest);
      rest =
          Expressions.or(Expressions.call(symbol.substring(0, 1), left.get(i), right.get(i)), tied);
    }
    return rest;
  }
}
