package dev.queryarena.sql;

import dev.queryarena.InputException;
import dev.queryarena.sql.syntax.SqlError;

/** Text that will not be run. */
public final class QueryRejected extends InputException {
  private static final long serialVersionUID = 1;

  private final boolean refused;

  private QueryRejected(String message, boolean refused) {
    super(message);
    this.refused = refused;
  }

  QueryRejected(SqlError error, String text) {
    this(error.describe(text), error.isRefused());
  }

  static QueryRejected invalid(String message) {
    return new QueryRejected(message, false);
  }

  static QueryRejected refused(String message) {
    return new QueryRejected(message, true);
  }

  /** True if it is not one read-only query within the limits; false if it is simply wrong. */
  public boolean isRefused() {
    return refused;
  }
}
