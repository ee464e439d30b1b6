package dev.queryarena.engine.h2.dialect;

import static dev.queryarena.sql.syntax.SqlText.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Writes the queries of a lowered model, under one WITH and with names that are all different.
 *
 * <p>In H2, a subquery in FROM or an entry of WITH cannot see the rows around it. It reads their
 * columns from session variables instead, which are set for each row just before it runs.
 */
final class RelationWriter {
  /** H2's time to plan doubles with each subquery in FROM of another, but not in a WITH. */
  private static final int MAX_INLINE_DEPTH = 3;

  /** True, but not the same in every run as far as H2 knows, so that it reuses no result. */
  private static final String AFRESH = "@afresh IS NULL";

  /** An entry of the WITH, and the variables that it reads. */
  private record Entry(String name, List<Column> columns, Set<Column> needs) {}

  private final RoutineCalls routines = new RoutineCalls();
  private final ExpressionWriter expressions = new ExpressionWriter(this, routines);
  private final Set<Column> stored = new HashSet<>();
  private final List<String> definitions = new ArrayList<>();
  private final Map<Cte.Id, Entry> entries = new HashMap<>();
  private final Set<Cte.Id> recursing = new HashSet<>();
  private final Map<Column, String> variables = new HashMap<>();
  private boolean recursive;
  private int names;
  private int inlineDepth;

  /** How the text being written refers to each column that it can see. */
  private Map<Column, String> visible = new HashMap<>();

  /** The columns whose variables that text reads, and that it does not set. */
  private Set<Column> needs = new LinkedHashSet<>();

  String statement(Relation query) {
    String body = query(query);
    routines.requireScales();
    return definitions.isEmpty()
        ? body
        : (recursive ? "WITH RECURSIVE " : "WITH ") + String.join(",\n", definitions) + "\n" + body;
  }

  String column(Column column) {
    if (stored.contains(column)) {
      routines.reads(column.sizedType());
    }
    String text = visible.get(column);
    if (text != null) {
      return text;
    }
    needs.add(column);
    return routines.typed(variable(column), column.type());
  }

  /** An expression with a subquery, preceded by setting the variables that it needs. */
  String correlated(Supplier<String> expression) {
    Set<Column> outer = needs;
    needs = new LinkedHashSet<>();
    String text = expression.get();
    String setter = setter(visible.keySet());
    outer.addAll(needs);
    needs = outer;
    return setter.isEmpty() ? text : "CASE WHEN " + setter + " THEN " + text + " END";
  }

  /** An expression that reads the column, which stands for the value. */
  String let(Column column, String value, Supplier<String> expression) {
    String text =
        correlated(
            () -> {
              String body = expression.get();
              visible.put(column, value);
              return body;
            });
    visible.remove(column);
    return text;
  }

  String query(Relation query) {
    return query(query, query.columns());
  }

  private String query(Relation query, List<Column> labels) {
    if (query instanceof Select select) {
      return select(select, labels);
    } else if (query instanceof SetOperation set) {
      return "(%s) %s%s (%s)"
          .formatted(
              query(set.left(), labels),
              set.operator(),
              set.all() ? " ALL" : "",
              query(set.right()));
    } else if (query instanceof With with) {
      for (Cte cte : with.ctes()) {
        BeyondH2.unless(
            !cte.recursive() || (cte.query() instanceof SetOperation union && union.all()),
            "recursion by anything but UNION ALL");
        recursive |= cte.recursive();
        define(cte.id(), cte.query());
      }
      return query(with.body(), labels);
    }
    return select(Select.allOf(new Derived(query, "")), labels);
  }

  private void define(Cte.Id id, Relation query) {
    Entry entry = new Entry(unique(id.name()), query.columns(), new LinkedHashSet<>());
    entries.put(id, entry);
    recursing.add(id);
    Set<Column> outer = needs;
    needs = entry.needs();
    String text = apart(0, () -> query(query));
    needs = outer;
    recursing.remove(id);
    definitions.add(entry.name() + labels(entry.columns()) + " AS (" + text + ")");
  }

  /** Text that sees no column around it. */
  private String apart(int depth, Supplier<String> text) {
    Map<Column, String> outer = visible;
    int outerDepth = inlineDepth;
    visible = new HashMap<>();
    inlineDepth = depth;
    String written = text.get();
    visible = outer;
    inlineDepth = outerDepth;
    return written;
  }

  private String select(Select select, List<Column> labels) {
    Set<Column> outerNeeds = needs;
    needs = new LinkedHashSet<>();
    String from = from(select);
    List<String> conditions = new ArrayList<>();
    Expressions.conjuncts(select.where()).forEach(part -> conditions.add(expressions.write(part)));
    Map<Column, String> outer = visible;
    if (select.isGrouped() || !select.windowCalls().isEmpty()) {
      // H2 would look for an outer column among the values of this SELECT's groups.
      visible =
          new HashMap<>(Maps.toMap(select.inputs(), input -> requireNonNull(outer.get(input))));
    }
    StringBuilder text = new StringBuilder(select.distinct() ? "SELECT DISTINCT " : "SELECT ");
    if (!select.distinctOn().isEmpty()) {
      text.append("DISTINCT ON (").append(expressions.keys(select.distinctOn())).append(") ");
    }
    List<Expression> values = select.values();
    text.append(
        values.isEmpty()
            ? "1"
            : IntStream.range(0, values.size())
                .mapToObj(i -> expressions.write(values.get(i)) + " AS " + label(labels, i))
                .collect(joining(", ")));
    text.append(from);
    String rest = groups(select) + order(select) + apart(inlineDepth, () -> limit(select));
    visible = outer;
    if (!needs.isEmpty()) {
      conditions.add(AFRESH);
    }
    outerNeeds.addAll(needs);
    needs = outerNeeds;
    return text + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions)) + rest;
  }

  private String groups(Select select) {
    if (!select.isGrouped()) {
      return "";
    }
    List<Expression> keys = select.groupKeys();
    // Without a HAVING, H2 may read a total off an index, and overlook a FILTER that it has folded.
    boolean filters =
        keys.isEmpty()
            && select.aggregates().stream().anyMatch(call -> !call.filter().equals(Literal.TRUE));
    return " GROUP BY "
        + (keys.isEmpty() ? "()" : expressions.keys(keys))
        + (select.having().equals(Literal.TRUE) && !filters
            ? ""
            : " HAVING " + expressions.write(select.having()));
  }

  private String order(Select select) {
    List<Expression> values = select.values();
    String keys =
        ExpressionWriter.sortKeys(
            select.order(),
            key -> {
              int position = Iterables.indexOf(values, value -> Nodes.alike(value, key));
              // H2 takes what it can fold to an integer for a position.
              return position >= 0
                  ? String.valueOf(position + 1)
                  : Nodes.freeColumns(key).isEmpty() && key.type().isNumeric()
                      ? "ROW(" + expressions.write(key) + ")"
                      : expressions.write(key);
            });
    // H2 drops the keys that it can fold, and with none left it forgets WITH TIES.
    boolean mayVanish =
        select.limit().withTies()
            && select.order().stream()
                .allMatch(
                    key -> Collections.disjoint(Nodes.freeColumns(key.value()), select.inputs()));
    return keys.isEmpty() ? "" : " ORDER BY " + keys + (mayVanish ? ", " + AFRESH : "");
  }

  private String limit(Select select) {
    Limit limit = select.limit();
    return (limit.offset() == null ? "" : " OFFSET " + count(limit.offset(), 0) + " ROWS")
        + (limit.count() == null
            ? ""
            : " FETCH FIRST %s ROWS %s"
                .formatted(
                    count(limit.count(), Integer.MAX_VALUE),
                    limit.withTies() ? "WITH TIES" : "ONLY"));
  }

  private String count(Expression rows, int ifNull) {
    return rows instanceof Literal literal
        ? String.valueOf(literal.isNull() ? ifNull : literal.value())
        : "COALESCE(" + expressions.write(rows) + ", " + ifNull + ")";
  }

  private String from(Select select) {
    Map<Column, String> outer = visible;
    // The condition of an outer join cannot see the rows around its SELECT either.
    if (select.from().stream()
        .flatMap(source -> Nodes.outsideSubqueries(source, Join.class).stream())
        .anyMatch(join -> join.kind().keepsLeft())) {
      visible = new HashMap<>();
    }
    List<String> items = new ArrayList<>();
    Set<Column> earlier = new HashSet<>();
    for (Source source : select.from()) {
      String item = operand(source);
      String setter = setter(earlier);
      if (!setter.isEmpty()) {
        item = String.join(" CROSS JOIN ", items) + lateral(setter) + " CROSS JOIN " + item;
        items.clear();
      }
      items.add(item);
      earlier.addAll(source.columns());
    }
    for (Column input : earlier) {
      outer.put(input, requireNonNull(visible.get(input)));
    }
    visible = outer;
    return items.isEmpty() ? "" : " FROM " + String.join(", ", items);
  }

  private String operand(Source source) {
    return source instanceof Join ? "(" + source(source) + ")" : source(source);
  }

  /** H2 moves no table ahead of an outer join, so what follows this runs after it. */
  private String lateral(String setter) {
    return setter.isEmpty()
        ? ""
        : " LEFT JOIN SYSTEM_RANGE(1, 1) " + unique("each") + " ON " + setter;
  }

  private String source(Source source) {
    if (source instanceof Join join) {
      String left = source(join.left());
      String right = operand(join.right());
      return "%s%s %s JOIN %s ON %s"
          .formatted(
              left,
              lateral(needs.isEmpty() ? "" : setter(Set.copyOf(join.left().columns()))),
              join.kind(),
              right,
              expressions.write(join.condition()));
    } else if (source instanceof Derived derived
        && !(derived.query() instanceof Values)
        && inlineDepth >= MAX_INLINE_DEPTH) {
      Cte.Id id = new Cte.Id("subquery");
      define(id, derived.query());
      return source(new CteScan(id, derived.alias(), derived.columns()));
    }
    String alias = unique(source.alias().isEmpty() ? "sub" : source.alias());
    List<Column> columns = source.columns();
    if (source instanceof Scan scan) {
      for (int i = 0; i < columns.size(); i++) {
        String name = alias + "." + identifier(scan.table().columns().get(i).name());
        visible.put(columns.get(i), routines.stored(name, columns.get(i).sizedType()));
        stored.add(columns.get(i));
      }
      return identifier(scan.table().name()) + " " + alias;
    } else if (source instanceof CteScan scan) {
      Entry entry = requireNonNull(entries.get(scan.cte()));
      needs.addAll(entry.needs());
      declare(alias, columns, entry.columns(), recursing.contains(scan.cte()));
      return entry.name() + " " + alias;
    }
    String rows = apart(inlineDepth + 1, () -> rows(source));
    // SYSTEM_RANGE counts in bigints.
    declare(alias, columns, columns, source instanceof FunctionScan);
    boolean labelled = source instanceof Derived derived && !(derived.query() instanceof Values);
    return rows + " " + alias + (labelled ? "" : labels(columns));
  }

  private String rows(Source source) {
    if (source instanceof FunctionScan scan) {
      return expressions.rows(scan);
    }
    Relation query = ((Derived) source).query();
    return query instanceof Values values
        ? values.rows().stream()
            .map(row -> "ROW(" + expressions.list(row) + ")")
            .collect(joining(", ", "(VALUES ", ")"))
        : "(" + query(query) + ")";
  }

  /** H2 takes a recursive query's own columns for text, and so it does a constant of an enum. */
  private void declare(String alias, List<Column> columns, List<Column> labels, boolean untyped) {
    for (int i = 0; i < columns.size(); i++) {
      Type type = columns.get(i).type();
      String name = alias + "." + label(labels, i);
      visible.put(
          columns.get(i),
          untyped || type.kind() == ColumnType.Kind.ENUM ? routines.typed(name, type) : name);
    }
  }

  /** A true condition that sets the needed variables of these columns; empty if there are none. */
  private String setter(Set<Column> columns) {
    List<Column> set = needs.stream().filter(columns::contains).toList();
    set.forEach(needs::remove);
    return set.isEmpty()
        ? ""
        : set.stream()
            .map(column -> "SET(" + variable(column) + ", " + visible.get(column) + ") IS NULL")
            .collect(joining(", ", "CARDINALITY(ARRAY[", "]) > 0"));
  }

  private String variable(Column column) {
    return variables.computeIfAbsent(column, added -> "@v" + ++names);
  }

  private String unique(String name) {
    return identifier(name + "#" + ++names);
  }

  /** Never a table's column's name, which H2 would confuse with it in GROUP BY. */
  private static String label(List<Column> columns, int index) {
    return identifier(columns.get(index).name() + "#" + (index + 1));
  }

  private static String labels(List<Column> columns) {
    return columns.isEmpty()
        ? "(one)"
        : IntStream.range(0, columns.size())
            .mapToObj(i -> label(columns, i))
            .collect(joining(", ", "(", ")"));
  }
}
