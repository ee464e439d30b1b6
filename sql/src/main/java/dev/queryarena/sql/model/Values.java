package dev.queryarena.sql.model;

import java.util.List;

/** VALUES. Each value has the type of its column. */
public record Values(List<List<Expression>> rows, List<Column> columns) implements Relation {
  public Values {
    rows = List.copyOf(rows);
    columns = List.copyOf(columns);
  }

  @Override
  public Values withColumns(List<Column> other) {
    return new Values(rows, other);
  }
}
