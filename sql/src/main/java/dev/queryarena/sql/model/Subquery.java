package dev.queryarena.sql.model;

/** A value that is made of a query's rows. The query may use the columns of those around it. */
public sealed interface Subquery extends Expression permits Exists, Quantified, Scalar, ArrayOf {
  Relation query();
}
