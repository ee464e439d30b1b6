package dev.queryarena.graders.search.generate;

import dev.queryarena.graders.search.generate.Target.Counted;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.WindowCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Follows expressions through subqueries and set operations, down to columns and constants. */
final class RowOrigin {
  private static final int MAX_STEPS = 200;
  private static final Set<String> COUNTERS = Set.of("count", "row_number", "rank", "dense_rank");
  private static final Map<String, String> MIRRORED = Map.of(">", "<", ">=", "<=");

  /** A column of a recursion. */
  private record Looped(SetOperation loop, int position) {}

  private final IdentityHashMap<Column, TableColumn> places = new IdentityHashMap<>();
  private final IdentityHashMap<Column, List<? extends Expression>> origins =
      new IdentityHashMap<>();
  private final IdentityHashMap<Column, Looped> looped = new IdentityHashMap<>();
  private final IdentityHashMap<Expression, Counted> owners = new IdentityHashMap<>();

  void store(Column column, TableColumn place) {
    places.put(column, place);
  }

  /** The column's values come from these. */
  void derive(Column column, List<? extends Expression> from) {
    origins.put(column, from);
  }

  /** The columns are those of a recursion, or of its last round. */
  void loop(List<Column> columns, SetOperation loop) {
    for (int i = 0; i < columns.size(); i++) {
      looped.put(columns.get(i), new Looped(loop, i));
    }
  }

  /** Notes whose rows an aggregate or window function runs over. */
  void own(Expression call, Counted owner) {
    owners.put(call, owner);
  }

  /** Present if the column belongs directly to a table. */
  Optional<TableColumn> place(Column column) {
    return Optional.ofNullable(places.get(column));
  }

  Trace trace(Expression expression) {
    Trace trace = new Trace();
    trace.signature = trace.follow(expression);
    return trace;
  }

  /** Where a recursion joins a table's column to one of the last round's, and yields another. */
  Optional<QuerySurvey.Edge> edge(Expression previous, Expression joined, SetOperation loop) {
    Looped from = looped.get(Conversions.withoutImplicitCasts(previous));
    if (from == null || from.position() >= loop.columns().size()) {
      return Optional.empty();
    }
    Optional<TableColumn> to = trace(loop.right().columns().get(from.position())).only();
    return trace(joined)
        .only()
        .filter(key -> to.isPresent() && to.get().table() == key.table() && !to.get().equals(key))
        .map(key -> new QuerySurvey.Edge(key.table(), key.column(), to.orElseThrow().column()));
  }

  /** What an expression is made from. */
  final class Trace {
    final Set<TableColumn> columns = new LinkedHashSet<>();
    final Set<Object> constants = new LinkedHashSet<>();

    /** The owners of the counts and ranks in it. */
    final List<Counted> counted = new ArrayList<>();

    /** The owners of its sums over columns. */
    final List<Counted> summed = new ArrayList<>();

    /** The owners of its ranks that are given as a share of all rows. */
    final List<Counted> shares = new ArrayList<>();

    boolean hasAverage;
    private String signature = "";
    private int steps;

    /** The expression spelled over tables' columns, whatever the aliases and nesting. */
    String signature() {
      return signature;
    }

    /** The column, if the expression is nothing else. */
    Optional<TableColumn> only() {
      return columns.stream().filter(place -> signature.equals(spell(place))).findFirst();
    }

    private String follow(Expression expression) {
      Expression node = Conversions.withoutImplicitCasts(expression);
      if (++steps > MAX_STEPS) {
        return "";
      } else if (node instanceof Literal literal) {
        Optional.ofNullable(Known.of(literal).value()).ifPresent(constants::add);
        return "'" + literal.value();
      } else if (node instanceof Column column) {
        return follow(column);
      } else if (node instanceof Subquery subquery) {
        return node instanceof Exists ? "exists" : follow(subquery.query().columns().get(0));
      } else if (node instanceof Aggregate call) {
        return over(call, call.routine().name(), call.arguments().get(0));
      } else if (node instanceof WindowCall call) {
        return over(call, call.routine().name(), call.arguments().get(0));
      }
      String name =
          node instanceof Call call
              ? call.routine().name()
              : node.getClass().getSimpleName() + node.sizedType().sql();
      List<String> parts = new ArrayList<>();
      Operation.operandsOf(node).forEach(operand -> parts.add(follow(operand)));
      boolean isSymmetric = name.equals("=") || name.equals("<>");
      if (MIRRORED.containsKey(name) || (isSymmetric && parts.get(0).compareTo(parts.get(1)) > 0)) {
        Collections.reverse(parts);
      }
      return (isSymmetric ? "=" : MIRRORED.getOrDefault(name, name)) + parts;
    }

    private String over(Expression call, String name, Expression argument) {
      Counted owner = owners.get(call);
      hasAverage |= name.equals("avg");
      boolean sumsConstants =
          argument instanceof Literal
              || (argument instanceof Case choice && choice.results().get(0) instanceof Literal);
      if (owner != null && (COUNTERS.contains(name) || name.equals("sum"))) {
        (name.equals("sum") && !sumsConstants ? summed : counted).add(owner);
      }
      if (owner != null && (name.equals("cume_dist") || name.equals("percent_rank"))) {
        shares.add(owner);
      }
      return name + "(" + follow(argument) + ")";
    }

    private String follow(Column column) {
      TableColumn place = places.get(column);
      Looped round = looped.get(column);
      if (place != null) {
        columns.add(place);
        return spell(place);
      } else if (round != null) {
        String start = follow((Expression) round.loop().left().columns().get(round.position()));
        if (start.startsWith("'")) {
          // A column that starts as a constant counts the rounds.
          counted.add(new Counted(round.loop(), Counted.Unit.ROUNDS));
        }
        return "recursive " + start;
      }
      return origins.getOrDefault(column, List.of()).stream()
          .limit(MAX_STEPS)
          .map(this::follow)
          .collect(Collectors.joining("|"));
    }

    private String spell(TableColumn place) {
      return place.table() + "." + place.column();
    }
  }
}
