package dev.queryarena.sql.model;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import java.util.List;

/**
 * A value of a group of rows. It belongs to the innermost SELECT whose columns it reads, which
 * {@link Select#aggregates} minds.
 *
 * @param arguments none for {@code count(*)}; with WITHIN GROUP, those before it
 * @param order with WITHIN GROUP, the values that are aggregated
 * @param filter {@link Literal#TRUE} if it has none
 */
public record Aggregate(
    Routine routine,
    List<Expression> arguments,
    boolean distinct,
    List<SortKey> order,
    Expression filter)
    implements Expression {
  public Aggregate {
    arguments = List.copyOf(arguments);
    order = List.copyOf(order);
  }

  @Override
  public Type type() {
    return routine.result();
  }

  public boolean is(String name) {
    return routine.is(name);
  }
}
