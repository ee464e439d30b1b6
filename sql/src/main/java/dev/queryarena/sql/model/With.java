package dev.queryarena.sql.model;

import java.util.List;

/** A query with its WITH. Each entry comes after those that it reads, itself aside. */
public record With(List<Cte> ctes, Relation body) implements Relation {
  public With {
    ctes = List.copyOf(ctes);
  }

  @Override
  public List<Column> columns() {
    return body.columns();
  }

  @Override
  public With withColumns(List<Column> columns) {
    return new With(ctes, body.withColumns(columns));
  }
}
