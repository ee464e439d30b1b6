package dev.queryarena.engine.h2;

import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.QueryFailure.Kind;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.Optional;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.Distinct;
import net.sf.jsqlparser.statement.select.UnionOp;
import net.sf.jsqlparser.statement.select.WithItem;

/** Valid PostgreSQL that H2 gets wrong, or blames on the query. */
final class H2Unsupported {
  private H2Unsupported() {}

  /** Present if H2 would run the query but give another result than PostgreSQL. */
  static Optional<QueryFailure> before(Query query) {
    try {
      for (WithItem<?> cte : query.nodes(WithItem.class)) {
        if (readsItself(cte)
            && SqlTree.descendants(cte, UnionOp.class).stream().anyMatch(u -> !u.isAll())) {
          return Optional.of(
              new QueryFailure(Kind.UNSUPPORTED, "it keeps duplicates in a recursive UNION"));
        }
      }
    } catch (QueryRejected e) {
      // Trusted text without a tree is left to H2.
    }
    return Optional.empty();
  }

  /** Takes the blame off a query where H2 reports a limit of its own as a mistake. */
  static QueryFailure after(QueryFailure failure, Query query, Schema schema) {
    String message = failure.message();
    try {
      // H2 cannot see an outer column from inside a FROM subquery.
      if (message.startsWith("Column")
          && message.endsWith("not found")
          && query.bindings(schema).unresolved().isEmpty()) {
        return new QueryFailure(Kind.UNSUPPORTED, message + " in that position");
      }
      if (message.startsWith("Cannot parse \"INTERVAL")
          || (message.startsWith("Order by expression") && hasDistinctOn(query))) {
        return new QueryFailure(Kind.UNSUPPORTED, message);
      }
    } catch (QueryRejected e) {
      // Trusted text without a tree keeps H2's word.
    }
    return failure;
  }

  private static boolean hasDistinctOn(Query query) {
    return query.nodes(Distinct.class).stream()
        .anyMatch(distinct -> distinct.getOnSelectItems() != null);
  }

  private static boolean readsItself(WithItem<?> cte) {
    String name = SqlText.name(cte.getAliasName());
    return SqlTree.descendants(cte, Table.class).stream()
        .anyMatch(table -> SqlText.name(table.getName()).equals(name));
  }
}
