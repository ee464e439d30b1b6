package dev.queryarena.schema;

import com.google.common.base.Utf8;
import dev.queryarena.sql.syntax.SqlText;

/** The name that a table, view, type or function has in the user's own database. */
public record QualifiedName(String namespace, String name) {
  public static final String PUBLIC = "public";

  private static final int NAME_BYTES = 63;

  /** One identifier for both parts, short enough that PostgreSQL does not cut it. */
  public String asOneName() {
    String whole = toString();
    return Utf8.encodedLength(whole) <= NAME_BYTES
        ? whole
        : whole.substring(0, whole.offsetByCodePoints(0, 13))
            + "."
            + Integer.toHexString(whole.hashCode());
  }

  /** As the user would write it. */
  public String sql() {
    return (namespace.equals(PUBLIC) ? "" : SqlText.identifier(namespace) + ".")
        + SqlText.identifier(name);
  }

  @Override
  public String toString() {
    return namespace + "." + name;
  }
}
