package dev.queryarena.sql.model;

import java.util.List;

/** The rows of an entry of WITH, as columns of its own: one for each of the entry's, in order. */
public record CteScan(Cte.Id cte, String alias, List<Column> columns) implements Source {
  public CteScan {
    columns = List.copyOf(columns);
  }
}
