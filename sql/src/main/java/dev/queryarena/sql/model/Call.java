package dev.queryarena.sql.model;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function, operator or construct, with arguments of exactly its parameters' types. */
public record Call(Routine routine, List<Expression> arguments) implements Expression {
  public Call {
    arguments = List.copyOf(arguments);
  }

  @Override
  public Type type() {
    return routine.result();
  }

  @Override
  public ColumnType sizedType() {
    return switch (routine.notation()) {
      case CONSTRUCT ->
          Expressions.sharedSize(type(), is("nullif") ? arguments.subList(0, 1) : arguments);
      case COLLATE, SLICE -> argument(0).sizedType();
      default -> ColumnType.of(type());
    };
  }

  /** Whether it calls PostgreSQL's function, operator or construct of this name. */
  public boolean is(String name) {
    return routine.is(name);
  }

  public Expression argument(int index) {
    return arguments.get(index);
  }

  /** Written out because a record's own takes many frames for each link of a long chain. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Call that
            && routine.equals(that.routine)
            && arguments.equals(that.arguments));
  }

  @Override
  public int hashCode() {
    return 31 * routine.name().hashCode() + arguments.hashCode();
  }
}
