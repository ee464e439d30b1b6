package dev.queryarena.sql.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query in FROM. Its columns are the query's own.
 *
 * @param view the stored name that stands for this query: a view's, or that of a table together
 *     with its heirs. Null for a subquery, and once a transformation has changed the query.
 */
public record Derived(Relation query, String alias, @Nullable String view) implements Source {
  public Derived(Relation query, String alias) {
    this(query, alias, null);
  }

  @Override
  public List<Column> columns() {
    return query.columns();
  }
}
