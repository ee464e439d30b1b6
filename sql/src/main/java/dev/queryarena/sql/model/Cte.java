package dev.queryarena.sql.model;

import org.jspecify.annotations.Nullable;

/**
 * An entry of WITH.
 *
 * @param query if it is recursive, a UNION whose right side scans this entry
 * @param materialized null unless MATERIALIZED or NOT MATERIALIZED was written
 */
public record Cte(Id id, Relation query, boolean recursive, @Nullable Boolean materialized) {
  /** What a {@link CteScan} refers to it by. Like a column, it is equal only to itself. */
  public static final class Id {
    private final String name;

    public Id(String name) {
      this.name = name;
    }

    public String name() {
      return name;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  public Cte withQuery(Relation other) {
    return new Cte(id, other, recursive, materialized);
  }
}
