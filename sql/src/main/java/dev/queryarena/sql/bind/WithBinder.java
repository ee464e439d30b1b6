package dev.queryarena.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SetOperation.Operator;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.With;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Statement;
import dev.queryarena.sql.syntax.Statement.CommonTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Binds the entries of one WITH. Under RECURSIVE, each is bound when it is first read. */
final class WithBinder {
  private final Map<String, Entry> entries = new HashMap<>();
  private final List<Cte> ctes = new ArrayList<>();
  private final Scope scope;
  private @Nullable Entry current;

  WithBinder(Statement statement, Scope outer) {
    scope = outer.withCtes(entries);
    List<Entry> written = statement.with().stream().map(Entry::new).toList();
    for (Entry entry : written) {
      if (!statement.recursive()) {
        entry.bind();
      }
      if (entries.put(entry.id.name(), entry) != null) {
        throw SqlError.invalid("WITH query name \"" + entry.id + "\" specified more than once")
            .at(entry.written.at());
      }
    }
    written.forEach(Entry::bind);
  }

  List<Cte> ctes() {
    return ctes;
  }

  Scope scope() {
    return scope;
  }

  /** An entry, before, while and after it is bound. */
  final class Entry {
    final Cte.Id id;
    private final CommonTable written;
    private @Nullable List<Column> columns;
    private boolean started;
    private boolean finished;
    private boolean recursive;

    private Entry(CommonTable written) {
      this.id = new Cte.Id(written.name());
      this.written = written;
    }

    /** For a scan. While it is being bound, they are those of its left side. */
    List<Column> columns() {
      bind();
      recursive |= !finished;
      if (columns == null || !(finished || equals(current))) {
        throw malformed(
            "may refer to itself only on the right of its UNION, and through no other entry");
      }
      return columns;
    }

    private void bind() {
      if (started) {
        return;
      }
      started = true;
      Entry around = current;
      current = this;
      Relation query =
          RelationBinder.typed(
              written.query(),
              scope,
              left ->
                  columns =
                      named(
                          left.columns().stream()
                              .map(
                                  column ->
                                      column.type().isUnknown()
                                          ? new Column(column.name(), ColumnType.of(Type.TEXT))
                                          : column)
                              .toList()));
      if (recursive) {
        checkRecursion(query instanceof With with ? with.body() : query, requireNonNull(columns));
      }
      columns = named(query.columns());
      ctes.add(
          new Cte(
              id,
              written.columns().isEmpty() ? query : query.withColumns(columns),
              recursive,
              written.materialized()));
      current = around;
      finished = true;
    }

    private List<Column> named(List<Column> own) {
      return Scope.renamed(own, written.columns(), id.name());
    }

    private void checkRecursion(Relation query, List<Column> seeds) {
      if (!(query instanceof SetOperation union) || union.operator() != Operator.UNION) {
        throw malformed("must be a UNION with no ORDER BY or LIMIT");
      } else if (scans(union.right()) > 1) {
        throw malformed("must not refer to itself more than once");
      }
      for (int i = 0; i < seeds.size(); i++) {
        if (!seeds.get(i).sizedType().equals(union.columns().get(i).sizedType())) {
          throw malformed(
              "column %d has type %s in non-recursive term but type %s overall"
                  .formatted(
                      i + 1,
                      seeds.get(i).sizedType().sql(),
                      union.columns().get(i).sizedType().sql()));
        }
      }
      for (Node node : union.right().all(Node.class)) {
        if (barredParts(node).stream().anyMatch(part -> scans(part) > 0)) {
          throw malformed(
              "must not refer to itself in a subquery, an outer join, EXCEPT or INTERSECT ALL");
        } else if (node instanceof Select select
            && select.leaves().stream().anyMatch(this::isScan)
            && !select.aggregates().isEmpty()) {
          throw malformed("must not aggregate its own rows");
        }
      }
    }

    private long scans(Node node) {
      return node.all(Source.class).stream().filter(this::isScan).count();
    }

    private boolean isScan(Source source) {
      return source instanceof CteScan scan && scan.cte().equals(id);
    }

    private SqlError malformed(String rule) {
      return SqlError.invalid("recursive query \"" + id + "\" " + rule).at(written.at());
    }
  }

  /** The parts of a node whose result could shrink as more rows come. */
  private static List<Node> barredParts(Node node) {
    if (node instanceof Join join && join.kind() != Join.Kind.INNER) {
      return join.kind() == Join.Kind.FULL
          ? List.of(join.left(), join.right())
          : List.of(join.kind() == Join.Kind.LEFT ? join.right() : join.left());
    } else if (node instanceof SetOperation set && set.operator() != Operator.UNION) {
      return set.all()
          ? List.of(set.left(), set.right())
          : set.operator() == Operator.EXCEPT ? List.of(set.right()) : List.of();
    }
    return node instanceof Subquery subquery ? List.of(subquery.query()) : List.of();
  }
}
