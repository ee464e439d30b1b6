package dev.queryarena.sql.model;

import java.util.List;

/** A query: something that has rows. */
public sealed interface Relation extends Node permits Select, SetOperation, Values, With {
  List<Column> columns();

  /** The same rows, declared as other columns of the same types. */
  Relation withColumns(List<Column> columns);
}
