package dev.queryarena.sql.print;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Catalog;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SetOperation.Operator;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.With;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a model as PostgreSQL's SQL, a clause to a line. Bound again, the text has the same
 * meaning and the same types. Tables have their stored names.
 */
public final class SqlPrinter {
  /** No SQL holds this, so it can stand for a line break until all indenting is done. */
  private static final String BREAK = "\0";

  private static final int WIDTH = 80;

  private final Names names;
  private final Map<Cte.Id, List<String>> cteColumns = new HashMap<>();

  private final Map<String, QualifiedName> origins;

  private SqlPrinter(Node root, Map<String, QualifiedName> origins) {
    this.names = new Names(root);
    this.origins = origins;
  }

  public static String print(Relation query) {
    return print(query, Map.of());
  }

  /** For the user's own database, where tables and views have their {@link Schema#origins}. */
  public static String print(Relation query, Map<String, QualifiedName> origins) {
    return new SqlPrinter(query, origins)
        .relation(query, ownNames(query), column -> true)
        .replace(BREAK, "\n");
  }

  /** An expression over one row, whose columns get their bare names. */
  public static String print(Expression expression) {
    SqlPrinter printer = new SqlPrinter(expression, Map.of());
    return printer.new Block(Set.of()).expressions.output(expression).replace(BREAK, "\n");
  }

  static String join(Stream<String> parts) {
    return parts.collect(joining(", "));
  }

  /** In parentheses, and indented if it is long. */
  private static String nested(String query) {
    String oneLine = query.replace(BREAK + "  ", " ").replace(BREAK, " ");
    return oneLine.length() <= WIDTH - 20
        ? "(" + oneLine + ")"
        : "(" + indented(BREAK + query) + BREAK + ")";
  }

  private static String indented(String lines) {
    return lines.replace(BREAK, BREAK + "  ");
  }

  private static List<String> ownNames(Relation query) {
    return query.columns().stream().map(Column::name).toList();
  }

  private static String nameList(List<String> columns) {
    return "(" + join(columns.stream().map(SqlText::identifier)) + ")";
  }

  /**
   * {@code becomesText} tells of each column whether a bare quoted constant would be text there.
   */
  private String relation(Relation query, List<String> columns, IntPredicate becomesText) {
    if (query instanceof Select select) {
      return new Block(select.leaves().size() == 1 ? Set.copyOf(select.inputs()) : Set.of())
          .select(select, columns, becomesText);
    } else if (query instanceof SetOperation set) {
      return branch(set, true, columns)
          + BREAK
          + set.operator()
          + (set.all() ? " ALL" : "")
          + BREAK
          + branch(set, false, ownNames(set.right()));
    } else if (query instanceof With with) {
      String entries = join(with.ctes().stream().map(this::cte));
      Relation body =
          with.body() instanceof With ? Select.allOf(new Derived(with.body(), "")) : with.body();
      return (with.ctes().stream().anyMatch(Cte::recursive) ? "WITH RECURSIVE " : "WITH ")
          + entries
          + BREAK
          + relation(body, columns, becomesText);
    } else if (!IntStream.range(0, columns.size())
        .allMatch(i -> columns.get(i).equals("column" + (i + 1)))) {
      return relation(Select.allOf(new Derived(query, "")), columns, becomesText);
    }
    return values((Values) query);
  }

  private String values(Values values) {
    ExpressionPrinter expressions = new Block(Set.of()).expressions;
    List<List<String>> columns =
        IntStream.range(0, values.columns().size())
            .mapToObj(
                i -> expressions.ofOneType(values.rows().stream().map(row -> row.get(i)).toList()))
            .toList();
    return "VALUES "
        + join(
            IntStream.range(0, values.rows().size())
                .mapToObj(row -> "(" + join(columns.stream().map(cells -> cells.get(row))) + ")"));
  }

  private String branch(SetOperation set, boolean left, List<String> columns) {
    Relation side = left ? set.left() : set.right();
    List<Column> others = (left ? set.right() : set.left()).columns();
    String text = relation(side, columns, column -> others.get(column).type().equals(Type.TEXT));
    boolean bare =
        side instanceof Values
            || (side instanceof Select select
                && select.order().isEmpty()
                && select.limit().isNone())
            || (side instanceof SetOperation inner
                && left
                && (inner.operator() == Operator.INTERSECT
                    || set.operator() != Operator.INTERSECT));
    return bare ? text : nested(text);
  }

  private String cte(Cte cte) {
    List<String> columns = Names.distinctNames(cte.query().columns());
    cteColumns.put(cte.id(), columns);
    String materialized =
        cte.materialized() == null
            ? ""
            : cte.materialized() ? "MATERIALIZED " : "NOT MATERIALIZED ";
    String name = SqlText.identifier(names.name(cte.id()));
    return cte.query() instanceof Values values
        ? name + nameList(columns) + " AS " + materialized + nested(values(values))
        : name + " AS " + materialized + nested(relation(cte.query(), columns, column -> true));
  }

  /** The clauses of one SELECT. */
  private final class Block {
    private final ExpressionPrinter expressions;
    private final List<String> lines = new ArrayList<>();
    private IdentityHashMap<Source, String> aliases = new IdentityHashMap<>();

    /** Its columns need no alias, as it has one source. */
    Block(Set<Column> unqualified) {
      expressions =
          new ExpressionPrinter(
              names,
              unqualified,
              query -> nested(relation(query, ownNames(query), column -> true)));
    }

    String select(Select select, List<String> columns, IntPredicate becomesText) {
      aliases = names.declare(select);
      Function<Expression, String> key = value -> key(value, select, columns);
      SetOperation sorted = onlySorted(select);
      if (sorted != null) {
        lines.add(relation(sorted, columns, becomesText));
      } else {
        String distinct =
            select.distinct()
                ? " DISTINCT"
                : select.distinctOn().isEmpty()
                    ? ""
                    : " DISTINCT ON (" + join(select.distinctOn().stream().map(key)) + ")";
        list(
            "SELECT" + distinct,
            IntStream.range(0, columns.size())
                .mapToObj(
                    i ->
                        output(
                            select.outputs().get(i).value(), columns.get(i), becomesText.test(i)))
                .toList());
        if (!select.from().isEmpty()) {
          Set<Column> inputs = Set.copyOf(select.inputs());
          lines.add("FROM " + join(select.from().stream().map(source -> source(source, inputs))));
        }
        condition("WHERE ", select.where());
        groupBy(select);
        condition("HAVING ", select.having());
      }
      if (!select.order().isEmpty()) {
        lines.add("ORDER BY " + ExpressionPrinter.sortKeys(select.order(), key));
      }
      limit(select.limit());
      return String.join(BREAK, lines);
    }

    /** The set operation to which the SELECT adds nothing but an order and a limit, if any. */
    private @Nullable SetOperation onlySorted(Select select) {
      return select.from().size() == 1
              && select.from().get(0) instanceof Derived derived
              && derived.alias().isEmpty()
              && derived.query() instanceof SetOperation set
              && select.values().equals(set.columns())
              && select
                  .withOrder(List.of())
                  .withLimit(Limit.NONE)
                  .equals(Select.of(select.outputs(), select.from()))
              && select.order().stream().allMatch(key -> select.values().contains(key.value()))
              && (!select.order().isEmpty() || !select.limit().isNone())
          ? set
          : null;
    }

    private String output(Expression value, String name, boolean becomesText) {
      String text = becomesText ? expressions.output(value) : expressions.exact(value);
      return name.equals(expressions.naturalName(value))
          ? text
          : text + " AS " + SqlText.identifier(name);
    }

    /** In ORDER BY and DISTINCT ON, a bare name or number is an output's. */
    private String key(Expression value, Select select, List<String> columns) {
      List<Expression> values = select.values();
      int position =
          IntStream.range(0, values.size())
              .filter(i -> Nodes.alike(values.get(i), value))
              .findFirst()
              .orElse(-1);
      if (position < 0) {
        return value instanceof Column column && columns.contains(names.name(column))
            ? expressions.qualified(column)
            : expressions.key(value);
      }
      String name = columns.get(position);
      return name.equals(Column.UNNAMED) || Collections.frequency(columns, name) > 1
          ? String.valueOf(position + 1)
          : SqlText.identifier(name);
    }

    private void list(String keyword, List<String> items) {
      String oneLine = items.isEmpty() ? keyword : keyword + " " + join(items.stream());
      lines.add(
          oneLine.length() <= WIDTH || items.size() == 1
              ? oneLine
              : keyword + indented(BREAK + String.join("," + BREAK, items)));
    }

    private void condition(String keyword, Expression condition) {
      if (!condition.equals(Literal.TRUE)) {
        List<String> parts = expressions.conjuncts(condition);
        String oneLine = keyword + String.join(" AND ", parts);
        lines.add(
            oneLine.length() <= WIDTH || parts.size() == 1
                ? oneLine
                : keyword + indented(String.join(BREAK + "AND ", parts)));
      }
    }

    private void groupBy(Select select) {
      List<List<Expression>> sets = select.groupingSets();
      if (sets.isEmpty()
          || (sets.equals(List.of(List.of()))
              && !(select.having().equals(Literal.TRUE) && select.aggregates().isEmpty()))) {
        return;
      }
      List<Expression> first = sets.get(0);
      Function<List<Expression>, String> keys = set -> join(set.stream().map(expressions::key));
      boolean rollup =
          sets.size() == first.size() + 1
              && IntStream.range(0, sets.size())
                  .allMatch(i -> sets.get(i).equals(first.subList(0, first.size() - i)));
      lines.add(
          "GROUP BY "
              + (sets.size() == 1
                  ? (first.isEmpty() ? "()" : keys.apply(first))
                  : rollup
                      ? "ROLLUP (" + keys.apply(first) + ")"
                      : "GROUPING SETS ("
                          + join(sets.stream().map(set -> "(" + keys.apply(set) + ")"))
                          + ")"));
    }

    private void limit(Limit limit) {
      if (limit.count() != null && !limit.withTies()) {
        lines.add("LIMIT " + expressions.count(limit.count()));
      }
      if (limit.offset() != null) {
        lines.add("OFFSET " + expressions.count(limit.offset()));
      }
      if (limit.count() != null && limit.withTies()) {
        lines.add("FETCH FIRST (" + expressions.count(limit.count()) + ") ROWS WITH TIES");
      }
    }

    private String source(Source source, Set<Column> inputs) {
      if (source instanceof Join join) {
        String right = source(join.right(), inputs);
        boolean cross = join.kind() == Join.Kind.INNER && join.condition().equals(Literal.TRUE);
        return source(join.left(), inputs)
            + BREAK
            + (cross ? "CROSS " : join.kind() == Join.Kind.INNER ? "" : join.kind() + " ")
            + "JOIN "
            + (join.right() instanceof Join ? nested(right) : right)
            + (cross ? "" : " ON " + expressions.output(join.condition()));
      }
      String alias = requireNonNull(aliases.get(source));
      List<String> columns = source.columns().stream().map(names::name).toList();
      if (source instanceof Scan scan) {
        return (scan.hasHeirs() ? "ONLY " : "")
            + stored(
                scan.table().name(),
                scan.table().columns().stream().map(ColumnDef::name).toList(),
                alias,
                columns);
      } else if (source instanceof CteScan scan) {
        return stored(
            names.name(scan.cte()), cteColumns.getOrDefault(scan.cte(), columns), alias, columns);
      }
      String named = " " + SqlText.identifier(alias);
      if (source instanceof FunctionScan scan) {
        return functions(scan)
            + (scan.ordinality() ? " WITH ORDINALITY" : "")
            + named
            + nameList(columns);
      }
      Derived derived = (Derived) source;
      if (derived.view() != null) {
        return stored(derived.view(), ownNames(derived.query()), alias, columns);
      }
      String lateral = Collections.disjoint(inputs, Nodes.freeColumns(derived)) ? "" : "LATERAL ";
      return lateral
          + (derived.query() instanceof Values values
              ? nested(values(values)) + named + nameList(columns)
              : nested(relation(derived.query(), columns, column -> true)) + named);
    }

    private String stored(String name, List<String> declared, String alias, List<String> columns) {
      boolean renames = !declared.equals(columns);
      QualifiedName origin = origins.get(name);
      return (origin == null
              ? SqlText.identifier(name)
              : SqlText.identifier(origin.namespace()) + "." + SqlText.identifier(origin.name()))
          + ((origin == null ? name : origin.name()).equals(alias) && !renames
              ? ""
              : " " + SqlText.identifier(alias))
          + (renames ? nameList(columns) : "");
    }

    private String functions(FunctionScan scan) {
      List<String> calls = new ArrayList<>();
      boolean plain = scan.functions().size() == 1;
      for (Expression function : scan.functions()) {
        String definitions = "";
        if (function instanceof Call call
            && call.type().equals(Type.RECORD)
            && Catalog.resolve(call.routine().name(), call.routine().parameters())
                .fields()
                .isEmpty()) {
          definitions =
              " AS ("
                  + join(
                      call.routine().fields().stream()
                          .map(
                              field -> SqlText.identifier(field.name()) + " " + field.type().sql()))
                  + ")";
          plain = false;
        }
        calls.add(expressions.tableFunction(function) + definitions);
      }
      return plain ? calls.get(0) : "ROWS FROM (" + join(calls.stream()) + ")";
    }
  }
}
