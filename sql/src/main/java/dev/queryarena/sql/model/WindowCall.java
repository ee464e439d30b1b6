package dev.queryarena.sql.model;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import java.util.List;

/**
 * A window function, or an aggregate with OVER.
 *
 * @param filter {@link Literal#TRUE} if it has none
 */
public record WindowCall(
    Routine routine, List<Expression> arguments, Expression filter, Window window)
    implements Expression {
  public WindowCall {
    arguments = List.copyOf(arguments);
  }

  @Override
  public Type type() {
    return routine.result();
  }

  public boolean is(String name) {
    return routine.is(name);
  }
}
