package dev.queryarena.schema;

import org.jspecify.annotations.Nullable;

/**
 * A column. Its name is as the engine stores it: unquoted, and in lower case unless quoted.
 *
 * @param alwaysIdentity in the user's own table, an INSERT must override the value it would get
 * @param generatedAs the expression that the user's own table computes it from; one of the table's
 *     checks holds it to that value
 */
public record ColumnDef(
    String name,
    ColumnType type,
    boolean nullable,
    boolean alwaysIdentity,
    @Nullable String generatedAs) {

  public ColumnDef(String name, ColumnType type, boolean nullable) {
    this(name, type, nullable, false, null);
  }
}
