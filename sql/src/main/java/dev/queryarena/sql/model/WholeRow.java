package dev.queryarena.sql.model;

import dev.queryarena.schema.Type;
import java.util.List;

/**
 * All the columns of one source as a record, as in {@code to_json(t)}. Where an outer join finds no
 * row of that source it is NULL, so no expression can take the place of one of its columns.
 */
public record WholeRow(List<Column> columns) implements Expression {
  public WholeRow {
    columns = List.copyOf(columns);
  }

  @Override
  public Type type() {
    return Type.RECORD;
  }
}
