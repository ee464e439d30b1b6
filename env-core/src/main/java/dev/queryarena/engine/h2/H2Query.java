package dev.queryarena.engine.h2;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Sets;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.h2.dialect.BeyondH2;
import dev.queryarena.engine.h2.dialect.H2Sql;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.With;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.value.SqlFailure;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query as H2 gets it: printed from its model or, if it does not bind, as the harness wrote it.
 *
 * @param columns as PostgreSQL reports them; none if it does not bind
 * @param dividesEarly H2 may divide where PostgreSQL does not
 * @param obstacle why H2 cannot run it, if so; the SQL then fails for that reason
 * @param rejection why it does not bind, if so
 */
record H2Query(
    String sql,
    List<ResultTable.Column> columns,
    boolean dividesEarly,
    @Nullable QueryFailure obstacle,
    @Nullable QueryFailure rejection) {
  /** By the identity of a model, since a grade sends one query several times. */
  private static final Cache<Relation, H2Query> PRINTED =
      CacheBuilder.newBuilder().weakKeys().build();

  static H2Query of(Query query, Schema schema) {
    try {
      return PRINTED.asMap().computeIfAbsent(query.model(schema), H2Query::print);
    } catch (QueryRejected e) {
      QueryFailure.Kind kind =
          e.isRefused() ? QueryFailure.Kind.REFUSED : QueryFailure.Kind.INVALID;
      return new H2Query(
          query.text(),
          List.of(),
          false,
          null,
          new QueryFailure(kind, String.valueOf(e.getMessage())));
    }
  }

  private static H2Query print(Relation model) {
    try {
      List<ResultTable.Column> columns =
          model.columns().stream()
              .map(column -> new ResultTable.Column(column.name(), kind(column.type())))
              .toList();
      return new H2Query(H2Sql.print(model), columns, dividesEarly(model), null, null);
    } catch (BeyondH2 e) {
      String reason = String.valueOf(e.getMessage());
      return new H2Query(
          "SELECT SIGNAL('0A000', " + SqlText.literal(reason) + ")",
          List.of(),
          false,
          new QueryFailure(QueryFailure.Kind.UNSUPPORTED, reason),
          null);
    }
  }

  /** H2 computes all of a subquery's outputs, even for rows that the query around it drops. */
  private static boolean dividesEarly(Relation model) {
    boolean filtered =
        model.all(Select.class).stream()
            .filter(select -> select.leaves().size() > 1 || !select.where().equals(Literal.TRUE))
            .flatMap(select -> select.leaves().stream())
            .anyMatch(leaf -> leaf instanceof Derived || leaf instanceof CteScan);
    Set<Select> inner = Sets.newIdentityHashSet();
    Nodes.walk(
        model,
        node -> {
          if (node instanceof With with) {
            with.ctes().forEach(cte -> inner.addAll(cte.query().all(Select.class)));
          } else if (node instanceof Derived derived) {
            inner.addAll(derived.all(Select.class));
          }
          return !(node instanceof Derived);
        });
    return filtered
        && inner.stream()
            .flatMap(select -> select.values().stream())
            .flatMap(value -> Nodes.outsideSubqueries(value, Call.class).stream())
            .anyMatch(call -> (call.is("/") || call.is("%")) && !isDeliberate(call.argument(1)));
  }

  /** A choice among constants, as in the graders' probes for ties, is zero on purpose. */
  private static boolean isDeliberate(Expression divisor) {
    return divisor instanceof Case choice
        && choice.results().stream().allMatch(Literal.class::isInstance);
  }

  private static ColumnType.Kind kind(Type type) {
    return switch (type.kind()) {
      case ENUM -> ColumnType.Kind.TEXT;
      case TIMESTAMPTZ -> ColumnType.Kind.TIMESTAMP;
      case UUID -> ColumnType.Kind.OTHER;
      default -> type.equals(Type.CITEXT) ? ColumnType.Kind.OTHER : type.kind();
    };
  }

  /** What H2's outcome means for the query. */
  Outcome outcome(Outcome ofH2) {
    if (ofH2 instanceof QueryFailure failure) {
      if (dividesEarly && failure.sqlState().equals(SqlFailure.State.DIVISION_BY_ZERO.code())) {
        return H2Failures.onTheseRows(
            "it divides by zero in a subquery, where PostgreSQL might not");
      }
      return failure.kind() == QueryFailure.Kind.UNSUPPORTED
              && failure.isLasting()
              && rejection != null
          ? rejection
          : failure;
    }
    return rejection != null ? ofH2 : new ResultTable(columns, ((ResultTable) ofH2).rows());
  }
}
