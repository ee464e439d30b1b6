package dev.queryarena.agents.join;

import dev.queryarena.InputException;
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
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Statement;
import dev.queryarena.sql.syntax.Statement.Block;
import dev.queryarena.sql.syntax.StatementParser;
import dev.queryarena.sql.syntax.StatementParser.Whole;
import dev.queryarena.sql.syntax.Term;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds a query of a dataset, which names no types. A column takes that of its use, as a quoted
 * constant does. That fails for {@code sum(x)}, so only FROM and the parts of WHERE that bind are
 * kept.
 */
final class UntypedSql {
  private final Whole parsed;
  private final Block block;
  private final Schema schema;

  private UntypedSql(Whole parsed, Block block, JoinGraph graph) {
    this.parsed = parsed;
    this.block = block;
    schema = schema(graph, parsed.tables());
  }

  /** The format does not ask for SQL, let alone in this dialect, so there may be none. */
  static Optional<JoinSql> of(BaseStatistics query) {
    try {
      Whole parsed = StatementParser.parse(query.sql());
      return parsed.statement().body() instanceof Block block
          ? new UntypedSql(parsed, block, query.graph()).bind()
          : Optional.empty();
    } catch (SqlError unreadable) {
      return Optional.empty();
    }
  }

  private Optional<JoinSql> bind() {
    Optional<JoinSql> whole = bind(block.where());
    if (whole.isEmpty()
        && block.where() instanceof Term.Construct and
        && and.form() == Term.Form.AND) {
      List<Term> parts = and.parts().stream().filter(part -> bind(part).isPresent()).toList();
      return bind(parts.isEmpty() ? null : new Term.Construct(and.at(), and.form(), parts, ""));
    }
    return whole.or(() -> bind(null));
  }

  private Optional<JoinSql> bind(@Nullable Term where) {
    Block bare =
        new Block(
            false, List.of(), List.of(), block.from(), where, List.of(), false, null, Map.of());
    Statement statement = new Statement(0, List.of(), false, bare, List.of(), null, null, false);
    Whole query = new Whole(parsed.text(), statement, false, parsed.tables(), parsed.functions());
    try {
      return Optional.of(new JoinSql(Binder.bind(query, schema).root(), schema));
    } catch (InputException unbound) {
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
