package dev.queryarena.sql.model;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import java.util.List;
import java.util.stream.Stream;

/** The result of the first branch whose condition is true. No other result is computed. */
public record Case(List<When> branches, Expression otherwise) implements Expression {
  /** A branch. */
  public record When(Expression condition, Expression result) {}

  public Case {
    branches = List.copyOf(branches);
  }

  @Override
  public Type type() {
    return otherwise.type();
  }

  @Override
  public ColumnType sizedType() {
    return Expressions.sharedSize(type(), results());
  }

  /** Each branch's, then the last resort. */
  public List<Expression> results() {
    return Stream.concat(branches.stream().map(When::result), Stream.of(otherwise)).toList();
  }
}
