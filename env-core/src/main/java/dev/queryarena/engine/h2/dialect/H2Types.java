package dev.queryarena.engine.h2.dialect;

import dev.queryarena.engine.support.DdlWriter;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import java.util.ArrayList;
import java.util.List;

/**
 * How H2 holds PostgreSQL's values. A {@code char(n)} has no padding, and a numeric has its own
 * scale whatever H2's type says. What H2 has no type for is text, as PostgreSQL writes it.
 */
final class H2Types {
  private H2Types() {}

  /** Only DECFLOAT takes any numeric without rounding it, but it drops trailing zeros. */
  static String name(Type type) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT, REAL, BOOLEAN, DATE, UUID -> type.kind().name();
      case DECIMAL -> "DECFLOAT";
      case DOUBLE -> "DOUBLE PRECISION";
      case TIME, TIMESTAMP -> type.kind() + "(6)";
      case TIMESTAMPTZ -> "TIMESTAMP(6) WITH TIME ZONE";
      case ENUM -> DdlWriter.enumOf(ColumnType.of(type));
      case CHAR, TEXT, OTHER -> "VARCHAR";
    };
  }

  static String cast(String value, Type type) {
    return "CAST(" + value + " AS " + name(type) + ")";
  }

  /** Whether {@link PostgresRoutines} takes and gives values of it. */
  static boolean isComputable(Type type) {
    return type.isArray()
        ? isComputable(type.element())
        : type.kind() == ColumnType.Kind.OTHER
            ? type.equals(Type.INTERVAL) || type.equals(Type.JSONB)
            : type.isBuiltIn();
  }

  /** Whether H2 compares its values as PostgreSQL does. */
  static boolean isOrdered(Type type) {
    return type.kind() != ColumnType.Kind.OTHER && !type.equals(Type.CITEXT);
  }

  static boolean hasKey(Type type) {
    return isOrdered(type) || type.equals(Type.CITEXT) || type.equals(Type.INTERVAL);
  }

  /** What H2 must group by in the value's place. Documents and arrays are equal by their text. */
  static Expression identity(Expression value) {
    Type type = value.type();
    boolean byText =
        type.equals(Type.JSONB)
            || (type.isArray()
                && (type.element().isInteger() || widens(Type.TEXT, type.element()))
                && isOrdered(type.element()));
    return byText ? new Call(PostgresRoutines.IDENTITY, List.of(value)) : key(value);
  }

  /** What H2 must compare or sort by in the value's place. */
  static Expression key(Expression value) {
    Type type = value.type();
    BeyondH2.unless(hasKey(type), "an order of " + type);
    if (type.equals(Type.CITEXT)) {
      return Expressions.call("lower", Conversions.convert(value, Type.TEXT));
    }
    return isOrdered(type) ? value : new Call(PostgresRoutines.SPAN, List.of(value));
  }

  /** The keys of a comparison's operands, without the casts that would hide them from an index. */
  static List<Expression> compared(List<Expression> operands) {
    boolean doubles = Expressions.types(operands).contains(Type.DOUBLE);
    List<Expression> keys = new ArrayList<>();
    for (Expression operand : operands) {
      Expression key = key(doubles ? Conversions.convert(operand, Type.DOUBLE) : operand);
      keys.add(
          key instanceof Cast cast
                  && Conversions.withoutImplicitCasts(cast).equals(cast.operand())
                  && isOrdered(cast.operand().type())
                  && widens(cast.operand().type(), cast.type())
              ? cast.operand()
              : key);
    }
    return keys;
  }

  /** Whether H2 makes this conversion by itself, and exactly, where two values meet. */
  static boolean widens(Type from, Type to) {
    return from.equals(to)
        || (from.isInteger() && (to.isInteger() || to.equals(Type.NUMERIC)))
        || (from.kind() == ColumnType.Kind.TEXT && to.kind() == ColumnType.Kind.TEXT);
  }
}
