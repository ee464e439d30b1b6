package dev.queryarena.engine.h2.dialect;

import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Splits a grouped SELECT that is beyond H2 in two: a subquery with the keys and aggregates, which
 * has a branch for each grouping set, and all that is computed from them.
 */
final class Groupings {
  private final Select select;
  private final Set<Column> inputs;
  private final List<Expression> keys;
  private final Set<Aggregate> aggregates;

  /** The subquery's column for each value of a group. */
  private final Map<Expression, Column> slots = new LinkedHashMap<>();

  private boolean beyondH2;

  private Groupings(Select select) {
    this.select = select;
    inputs = Set.copyOf(select.inputs());
    keys = select.groupKeys();
    aggregates = new HashSet<>(select.aggregates());
    // The model takes these for an outer query's, since no source declares their columns.
    select.results().stream()
        .flatMap(result -> Nodes.outsideSubqueries(result, Aggregate.class).stream())
        .filter(Memberships::readsOnlyItsOwnNames)
        .forEach(aggregates::add);
    beyondH2 =
        select.groupingSets().size() > 1
            || keys.stream().anyMatch(key -> !H2Types.isOrdered(key.type()) || isConstant(key))
            // H2's windows would still see the only group after HAVING has dropped it.
            || (keys.isEmpty() && !select.windowCalls().isEmpty())
            || hidesKeyAndOrder(select);
  }

  /** H2 would take the one for the other if it gives them one name, such as {@code ?column?}. */
  private static boolean hidesKeyAndOrder(Select select) {
    List<Expression> sorted =
        Stream.concat(select.distinctOn().stream(), select.order().stream().map(SortKey::value))
            .toList();
    return !select.values().containsAll(sorted)
        && !Stream.concat(select.values().stream(), sorted.stream())
            .toList()
            .containsAll(select.groupKeys());
  }

  static Select lower(Select select) {
    return select.isGrouped() ? new Groupings(select).split() : select;
  }

  private Select split() {
    Select results = select.withFrom(List.of()).withWhere(select.having()).withHaving(Literal.TRUE);
    Select outer =
        (Select)
            Nodes.mapChildren(
                results.withGroupingSets(List.of()), result -> overSlots(result, true, false));
    // H2 computes the results of a group before HAVING has dropped it.
    boolean guarded =
        !select.having().equals(Literal.TRUE)
            && Effects.canFail(outer.withWhere(Literal.TRUE), Facts.of(outer));
    if (!beyondH2 && !guarded) {
      return select;
    }
    if (slots.isEmpty()) {
      // H2 would group by the constant that stands for an empty select list.
      keys.forEach(this::slot);
    }
    List<List<Expression>> sets = select.groupingSets();
    Relation groups;
    if (sets.size() == 1) {
      groups = branch(sets.get(0), select.from()).withWhere(select.where());
    } else {
      // As in PostgreSQL, the rows are joined and filtered once for all the sets.
      List<Column> read =
          Stream.concat(keys.stream(), slots.keySet().stream())
              .flatMap(value -> Nodes.freeColumns(value).stream())
              .filter(inputs::contains)
              .distinct()
              .toList();
      Select rows = Select.of(read.stream().map(Output::of).toList(), select.from());
      Cte cte = new Cte(new Cte.Id("input"), rows.withWhere(select.where()), false, null);
      groups = new With(List.of(cte), union(sets, new CteScan(cte.id(), "", read)));
    }
    return outer.withFrom(List.of(new Derived(groups, "groups")));
  }

  /** H2 finds a computed key only as a whole result, and an aggregate only in its own SELECT. */
  private Node overSlots(Node node, boolean whole, boolean inSubquery) {
    if (node instanceof Column column) {
      return inputs.contains(column) ? slot(column) : column;
    } else if (node instanceof Aggregate aggregate && aggregates.contains(aggregate)) {
      // In a subquery, count(*) is equal to this SELECT's but counts other rows.
      if (!inSubquery || !isConstant(aggregate)) {
        beyondH2 |= inSubquery;
        return slot(aggregate);
      }
    } else if (node instanceof Call call && call.is("grouping") && !isConstant(call)) {
      beyondH2 = true;
      return slot(call);
    } else if (node instanceof Expression && !inSubquery && (whole || !(node instanceof Literal))) {
      for (Expression key : keys) {
        if (Nodes.alike(key, node)) {
          beyondH2 |= !whole || !key.all(Subquery.class).isEmpty();
          return slot(key);
        }
      }
    }
    return Nodes.mapChildren(
        node, child -> overSlots(child, false, inSubquery || node instanceof Relation));
  }

  private Column slot(Expression value) {
    return slots.computeIfAbsent(
        value,
        added -> new Column(added instanceof Column c ? c.name() : "value", added.sizedType()));
  }

  /** Balanced, since a CUBE can have thousands of sets. */
  private Relation union(List<List<Expression>> sets, Source input) {
    int half = sets.size() / 2;
    return half == 0
        ? branch(sets.get(0), List.of(input))
        : new SetOperation(
            SetOperation.Operator.UNION,
            true,
            union(sets.subList(0, half), input),
            union(sets.subList(half, sets.size()), input),
            List.copyOf(slots.values()));
  }

  private Select branch(List<Expression> set, List<Source> from) {
    List<Output> outputs = new ArrayList<>();
    slots.forEach((value, column) -> outputs.add(new Output(column, inSet(value, set))));
    List<Expression> varying =
        set.stream().filter(key -> !isConstant(key)).map(H2Types::identity).toList();
    Select groups = Select.of(outputs, from).withGroupingSets(List.of(varying));
    // Constant keys make one group, but none of no rows.
    return varying.isEmpty() && !set.isEmpty()
        ? groups.withHaving(Expressions.call(">", Expressions.aggregate("count"), Literal.of(0)))
        : groups;
  }

  private Expression inSet(Expression value, List<Expression> set) {
    if (value instanceof Call call && call.is("grouping")) {
      long absent = 0;
      for (Expression key : call.arguments()) {
        absent = 2 * absent + (set.stream().anyMatch(own -> Nodes.alike(own, key)) ? 0 : 1);
      }
      return Literal.of(absent);
    } else if (!keys.contains(value)) {
      return value;
    } else if (!set.contains(value)) {
      return Literal.nullOf(value.type());
    }
    boolean found = H2Types.isOrdered(value.type()) && value.all(Subquery.class).isEmpty();
    return found || isConstant(value) ? value : Expressions.aggregate("any_value", value);
  }

  private boolean isConstant(Expression value) {
    return Collections.disjoint(inputs, Nodes.freeColumns(value));
  }
}
