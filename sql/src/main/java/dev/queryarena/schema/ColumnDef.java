package dev.queryarena.schema;

import dev.queryarena.sql.syntax.SqlText;
import org.jspecify.annotations.Nullable;

/**
 * A column. Its name is as the engine stores it: unquoted, and in lower case unless quoted.
 *
 * @param alwaysIdentity in the user's own table, an INSERT must override the value it would get
 * @param generatedAs the expression that the user's own table computes it from; just its own name
 *     where that is not known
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

  /** Whether PostgreSQL computes it here too, whatever value a row brings. */
  public boolean isComputed() {
    return generatedAs != null && !generatedAs.equals(SqlText.identifier(name));
  }
}
