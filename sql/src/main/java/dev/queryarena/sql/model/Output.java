package dev.queryarena.sql.model;

/** An entry of a select list: the column that it declares, and that column's value. */
public record Output(Column column, Expression value) {
  public static Output of(String name, Expression value) {
    return new Output(new Column(name, value.sizedType()), value);
  }

  /** Passes a column of a source on, under its own name. */
  public static Output of(Column source) {
    return new Output(source.fresh(), source);
  }
}
