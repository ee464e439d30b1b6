package dev.queryarena.sql.analysis;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Not;
import java.util.List;

/**
 * A condition that makes two values equal, so that either tells the other.
 *
 * @param nullSafe it holds too where both are NULL
 */
public record Equality(Expression left, Expression right, boolean nullSafe) {
  /** The condition from left to right and from right to left; none if it is no equality. */
  public static List<Equality> readings(Expression condition) {
    Equality equality = null;
    if (condition instanceof Call call && call.is("=")) {
      equality = new Equality(call.argument(0), call.argument(1), false);
    } else if (condition instanceof InList in && in.values().size() == 1) {
      equality = new Equality(in.operand(), in.values().get(0), false);
    } else if (condition instanceof Not not && not.operand() instanceof DistinctFrom test) {
      equality = new Equality(test.left(), test.right(), true);
    }
    return equality == null || !equality.isOneToOne()
        ? List.of()
        : List.of(
            equality,
            new Equality(
                /* left= */ equality.right, /* right= */ equality.left, equality.nullSafe));
  }

  /** Whether equal values of the type cannot be told apart, as 1.0 and 1.00 or 0 and -0 can. */
  public static boolean isIdentity(ColumnType type) {
    return switch (type.kind()) {
      case DECIMAL, CHAR -> type.isSized();
      case REAL, DOUBLE, OTHER -> false;
      default -> !type.type().equals(Type.CITEXT);
    };
  }

  /** Whether the cast gives unequal values for unequal ones. */
  public static boolean keepsApart(Cast cast) {
    Type from = cast.operand().type();
    Type to = cast.type();
    return !cast.sizedType().isSized()
        && ((from.isInteger()
                && (to.isInteger()
                    || to.equals(Type.NUMERIC)
                    || (to.equals(Type.DOUBLE) && !from.equals(Type.BIGINT))))
            || (from.isString() && (to.equals(Type.TEXT) || to.equals(Type.VARCHAR)))
            || (from.equals(Type.DATE) && to.equals(Type.TIMESTAMP)));
  }

  /** Whether a cast that {@link #keepsApart} also gives equal values for equal ones. */
  static boolean keepsTogether(Cast cast) {
    return !cast.operand().type().equals(Type.CITEXT);
  }

  /** When clocks change, two local times are one instant. Shapes are equal by their areas. */
  private boolean isOneToOne() {
    return left.type().isOrdered()
        && left.type().equals(Type.TIMESTAMPTZ) == right.type().equals(Type.TIMESTAMPTZ);
  }
}
