package dev.queryarena.sql.model;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;

/**
 * A value. The conversions that PostgreSQL makes without being asked are {@link Cast}s here, and
 * shorthands such as BETWEEN, NOT IN and USING are written out. One subtree may therefore stand in
 * several places. {@link Expressions} builds them.
 */
public sealed interface Expression extends Node
    permits Column,
        Literal,
        Parameter,
        Call,
        Cast,
        Case,
        Condition,
        Aggregate,
        WindowCall,
        WholeRow,
        Subquery {
  Type type();

  /** The type with the size that PostgreSQL knows the value to have. */
  default ColumnType sizedType() {
    return ColumnType.of(type());
  }
}
