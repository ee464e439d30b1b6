package dev.queryarena.agents.join;

import dev.queryarena.datasets.join.JoinSql;
import dev.queryarena.env.join.BaseStatistics;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinShape;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.bind.PartialBinder;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.StatementParser;
import dev.queryarena.sql.syntax.StatementParser.Whole;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Binds a query of a dataset, which names no types. A column takes that of its use, as a quoted
 * constant does. That fails for {@code sum(x)}, so only FROM and the parts of WHERE that bind are
 * kept.
 */
final class UntypedSql {
  private UntypedSql() {}

  /** The format does not ask for SQL, let alone in this dialect, so there may be none. */
  static Optional<JoinSql> of(BaseStatistics query) {
    try {
      Whole parsed = StatementParser.parse(query.sql());
      Schema schema = schema(query.graph(), parsed.tables());
      return PartialBinder.read(parsed, schema, root -> new JoinSql(root, schema));
    } catch (SqlError unreadable) {
      return Optional.empty();
    }
  }

  private static Schema schema(JoinGraph graph, List<Name> named) {
    Map<String, TableDef> tables = new LinkedHashMap<>();
    for (JoinShape.Relation relation : graph.shape().relations()) {
      List<ColumnDef> columns =
          graph.schema().columns(relation.slot()).stream()
              .map(name -> new ColumnDef(name, ColumnType.of(Type.UNKNOWN), true))
              .toList();
      tables.put(
          relation.table(),
          new TableDef(
              relation.table(), columns, List.of(), List.of(), List.of(), List.of(), List.of()));
    }
    // Nor does a dataset name namespaces.
    Map<String, QualifiedName> origins = new HashMap<>();
    for (Name name : named) {
      if (name.qualifier() != null) {
        origins.put(name.last(), new QualifiedName(name.qualifier(), name.last()));
      }
    }
    return new Schema(
        List.copyOf(tables.values()),
        List.of(),
        Map.of(),
        List.of(),
        Set.of(),
        origins,
        Map.of(),
        List.of());
  }
}
