package dev.queryarena.sql.model;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column that a source or a relation declares and, as an expression, its value in the row at
 * hand. It is equal only to itself, so no transformation can capture it; its name is just for
 * people.
 */
public final class Column implements Expression {
  /** The name that PostgreSQL gives an output for which it finds none. */
  public static final String UNNAMED = "?column?";

  private final String name;
  private final ColumnType type;

  public Column(String name, ColumnType type) {
    this.name = name;
    this.type = type;
  }

  public String name() {
    return name;
  }

  @Override
  public Type type() {
    return type.type();
  }

  @Override
  public ColumnType sizedType() {
    return type;
  }

  /** Another column of the same name and type. */
  public Column fresh() {
    return new Column(name, type);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  /** The same in every run, unlike an identity's. */
  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
