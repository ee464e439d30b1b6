package dev.queryarena.sql;

import dev.queryarena.InputException;
import dev.queryarena.sql.syntax.SqlError;

/** Text that will not be run. */
public final class QueryRejected extends InputException {
  private static final long serialVersionUID = 1;

  private final boolean refused;

  QueryRejected(SqlError error, String text) {
    super(error.describe(text));
    this.refused = error.isRefused();
  }

  /** True if it is not one read-only query within the limits; false if it is simply wrong. */
  public boolean isRefused() {
    return refused;
  }
}
