package dev.queryarena.advisor.live;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.WholeRow;
import dev.queryarena.sql.model.With;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Traces a query's columns through views, subqueries and WITH to the tables that hold them. */
public final class ColumnOrigins {
  /** Written out, definitions that build on each other could double at each level. */
  private static final int MAX_NODES = 40;

  private final Map<Column, Scan> scans = new HashMap<>();
  private final Map<Column, Expression> definitions = new HashMap<>();
  private final Map<Column, Expression> traced = new HashMap<>();

  public ColumnOrigins(Relation root) {
    Facts facts = Facts.of(root);
    for (Source source : root.all(Source.class)) {
      if (source instanceof Scan scan) {
        scan.columns().forEach(column -> scans.put(column, scan));
      }
      facts.body(source).ifPresent(body -> define(source.columns(), body));
    }
  }

  private void define(List<Column> columns, Relation body) {
    if (body instanceof With with) {
      define(columns, with.body());
    } else if (body instanceof Select select) {
      for (int i = 0; i < columns.size(); i++) {
        definitions.put(columns.get(i), select.outputs().get(i).value());
      }
    }
  }

  /** The expression over tables' own columns, as far as it can be traced. */
  public Expression trace(Expression expression) {
    return Nodes.transform(
        expression, node -> node instanceof Column column ? definition(column) : node);
  }

  private Expression definition(Column column) {
    Expression known = traced.get(column);
    if (known == null) {
      Expression value = definitions.get(column);
      boolean plain =
          value != null
              && value.all(Node.class).stream()
                  .noneMatch(node -> node instanceof Subquery || node instanceof WholeRow);
      known = value != null && plain ? trace(value) : column;
      known = known.all(Node.class).size() <= MAX_NODES ? known : column;
      traced.put(column, known);
    }
    return known;
  }

  /** The scan that declares a column. */
  public Optional<Scan> scanOf(Column column) {
    return Optional.ofNullable(scans.get(column));
  }

  /** A scan's column as its table has it, whatever name the query gives it. */
  public ColumnDef declaration(Column column) {
    Scan scan = scanOf(column).orElseThrow();
    return scan.table().columns().get(scan.columns().indexOf(column));
  }
}
