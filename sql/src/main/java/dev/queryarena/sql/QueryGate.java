package dev.queryarena.sql;

import dev.queryarena.schema.Schema;
import dev.queryarena.sql.model.Parameter;
import dev.queryarena.sql.syntax.SqlError;
import java.util.List;

/**
 * Decides whether untrusted text may run: one query that binds, and so reads only the schema's
 * tables and calls only harmless, repeatable functions. The engines' privileges are the second
 * barrier.
 */
public final class QueryGate {
  private QueryGate() {}

  /**
   * Parses the text and checks it.
   *
   * @throws QueryRejected if it may not run
   */
  public static Query admit(String submitted, Schema schema) {
    Query query = Query.parse(submitted);
    check(query, schema);
    return query;
  }

  /**
   * Checks a query that is already parsed.
   *
   * @throws QueryRejected if it may not run
   */
  public static void check(Query query, Schema schema) {
    List<Parameter> parameters = query.model(schema).all(Parameter.class);
    if (!parameters.isEmpty()) {
      throw new QueryRejected(
          SqlError.invalid("the parameter $" + parameters.get(0).number() + " has no value"),
          query.text());
    }
  }
}
