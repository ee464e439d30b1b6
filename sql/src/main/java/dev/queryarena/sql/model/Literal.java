package dev.queryarena.sql.model;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A constant. One whose value is not certain, such as {@code DATE 'today'}, is instead a {@link
 * Cast} of a literal of the type {@link Type#UNKNOWN}.
 *
 * @param value of the class that the type's {@link ColumnType.Kind} names; null for NULL
 */
public record Literal(Type type, @Nullable Object value) implements Expression {
  public static final Literal TRUE = new Literal(Type.BOOLEAN, true);
  public static final Literal FALSE = new Literal(Type.BOOLEAN, false);

  /** An integer, or a bigint where it must be. */
  public static Literal of(long value) {
    return new Literal(value == (int) value ? Type.INTEGER : Type.BIGINT, value);
  }

  /** A quoted constant, which takes its type from where {@link Expressions} puts it. */
  public static Literal untyped(@Nullable String text) {
    return new Literal(Type.UNKNOWN, text);
  }

  public static Literal nullOf(Type type) {
    return new Literal(type, null);
  }

  public boolean isNull() {
    return value == null;
  }
}
