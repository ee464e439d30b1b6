package dev.queryarena.ddl;

import org.jspecify.annotations.Nullable;

/** A column of a table or view. Whether it may be NULL is a matter of the table's constraints. */
final class ColumnDraft {
  String name;
  TypeDraft.Usage type;
  int line;
  boolean alwaysIdentity;

  /** The name of its collation; empty for the database's own. */
  String collation = "";

  /** Only a parent of its table declares it. */
  boolean inherited;

  @Nullable Formula generatedAs;

  ColumnDraft(String name, TypeDraft.Usage type, int line) {
    this.name = name;
    this.type = type;
    this.line = line;
  }

  /** Its own collation, or else its domain's. */
  String effectiveCollation() {
    TypeDraft domain = type.declared();
    if (collation.isEmpty() && domain != null && domain.base != null) {
      return domain.value.columns.get(0).effectiveCollation();
    }
    return collation.equals("default") ? "" : collation;
  }
}
