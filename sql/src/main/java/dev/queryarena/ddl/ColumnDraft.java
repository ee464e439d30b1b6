package dev.queryarena.ddl;

import org.jspecify.annotations.Nullable;

/** A column of a table or view. Whether it may be NULL is a matter of the table's constraints. */
final class ColumnDraft {
  String name;
  TypeDraft.Usage type;
  int line;
  boolean alwaysIdentity;
  boolean looselyCollated;

  /** Only a parent of its table declares it. */
  boolean inherited;

  @Nullable Formula generatedAs;

  ColumnDraft(String name, TypeDraft.Usage type, int line) {
    this.name = name;
    this.type = type;
    this.line = line;
  }
}
