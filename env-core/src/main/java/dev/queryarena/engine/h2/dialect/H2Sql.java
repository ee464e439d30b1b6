package dev.queryarena.engine.h2.dialect;

import dev.queryarena.sql.model.Relation;

/** A model as H2's SQL. The database must have {@link PostgresRoutines#DEFINITIONS}. */
public final class H2Sql {
  private H2Sql() {}

  /**
   * The columns of the result have made-up names, and H2's types.
   *
   * @throws BeyondH2 if the rows might not be PostgreSQL's
   */
  public static String print(Relation query) {
    BeyondH2.unless(!query.columns().isEmpty(), "results without columns");
    return new RelationWriter().statement(Lowering.apply(query));
  }
}
