package dev.queryarena.engine.h2;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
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
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query as H2 gets it: printed from its model or, if it does not bind, as the harness wrote it.
 *
 * @param columns as PostgreSQL reports them; none if it does not bind
 * @param obstacle why H2 cannot run it, if so; the SQL then fails for that reason
 * @param rejection why it does not bind, if so
 */
record H2Query(
    String sql,
    List<ResultTable.Column> columns,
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
          query.text(), List.of(), null, new QueryFailure(kind, String.valueOf(e.getMessage())));
    }
  }

  private static H2Query print(Relation model) {
    try {
      List<ResultTable.Column> columns =
          model.columns().stream()
              .map(column -> new ResultTable.Column(column.name(), kind(column.type())))
              .toList();
      return new H2Query(H2Sql.print(model), columns, null, null);
    } catch (BeyondH2 e) {
      String reason = String.valueOf(e.getMessage());
      return new H2Query(
          "SELECT SIGNAL('0A000', " + SqlText.literal(reason) + ")",
          List.of(),
          new QueryFailure(QueryFailure.Kind.UNSUPPORTED, reason),
          null);
    }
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
      return failure.kind() == QueryFailure.Kind.UNSUPPORTED
              && failure.isLasting()
              && rejection != null
          ? rejection
          : failure;
    }
    return rejection != null ? ofH2 : new ResultTable(columns, ((ResultTable) ofH2).rows());
  }
}
