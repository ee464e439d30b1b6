package dev.queryarena.engine.h2.dialect;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SetOperation.Operator;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Rewrites what H2 lacks as what it has, children first. Unlike a bound model, the result may
 * declare a column again in another SELECT, where it stands for the same values.
 */
final class Lowering {
  // Each nests the query deeper, and H2's time to plan grows with the square of that.
  private static final int MOST_FULL_JOINS = 32;
  private static final int MOST_NUMBERINGS = 64;

  private Lowering() {}

  static Relation apply(Relation root) {
    BeyondH2.unless(
        root.all(Join.class).stream().filter(join -> join.kind() == Join.Kind.FULL).count()
            <= MOST_FULL_JOINS,
        "room for more than " + MOST_FULL_JOINS + " FULL JOINs");
    BeyondH2.unless(
        root.all(SetOperation.class).stream()
                .filter(set -> set.all() && set.operator() != Operator.UNION)
                .count()
            <= MOST_NUMBERINGS,
        "room for more than " + MOST_NUMBERINGS + " of EXCEPT ALL and INTERSECT ALL");
    Memberships memberships = new Memberships();
    return (Relation)
        Nodes.descend(
            root,
            (node, children) -> {
              if (node instanceof Select select) {
                memberships.noteFilter(select.where());
              }
              return node instanceof Expression expression
                  ? memberships.lower(expression, children)
                  : lower(children.apply(node));
            });
  }

  private static Node lower(Node node) {
    if (node instanceof Select select) {
      return distinct(Groupings.lower(setInOutput(joinedOutsideOr(select))));
    } else if (node instanceof SetOperation set) {
      return setOperation(set);
    } else if (node instanceof Join join && join.kind().keepsRight()) {
      return join.kind().keepsLeft()
          ? FullJoins.lower(join)
          : new Join(Join.Kind.LEFT, join.right(), join.left(), join.condition());
    }
    return node;
  }

  /** PostgreSQL joins on an equality that is in each branch of an OR, where H2 tries all pairs. */
  private static Select joinedOutsideOr(Select select) {
    List<Expression> conditions = new ArrayList<>();
    for (Expression condition : Expressions.conjuncts(select.where())) {
      if (condition instanceof Or or) {
        List<Expression> common = new ArrayList<>(Expressions.conjuncts(or.operands().get(0)));
        common.removeIf(
            part ->
                !(part instanceof Call call
                    && call.is("=")
                    && call.arguments().stream()
                        .allMatch(
                            side -> Conversions.withoutImplicitCasts(side) instanceof Column)));
        or.operands().forEach(branch -> common.retainAll(Expressions.conjuncts(branch)));
        conditions.addAll(common);
      }
      conditions.add(condition);
    }
    return select.withWhere(Expressions.and(conditions));
  }

  /** A function that returns a set is joined, if no later step of the SELECT comes before it. */
  private static Select setInOutput(Select select) {
    if (!select.expandsRows()) {
      return select;
    }
    List<Call> sets =
        select.results().stream()
            .flatMap(result -> Nodes.outsideSubqueries(result, Call.class).stream())
            .filter(call -> call.routine().has(Trait.SET))
            .distinct()
            .toList();
    BeyondH2.unless(
        sets.size() == 1
            && !select.isGrouped()
            && select.windowCalls().isEmpty()
            && select.distinctOn().isEmpty(),
        "functions that return sets in this position");
    Column member = new Column("member", sets.get(0).sizedType());
    List<Source> from = new ArrayList<>(select.from());
    from.add(new FunctionScan(List.copyOf(sets), false, "", List.of(member)));
    return Nodes.replace(select.withFrom(List.of()), Map.of(sets.get(0), member)).withFrom(from);
  }

  /** H2 sorts distinct rows only by their outputs, so other keys become outputs of a subquery. */
  private static Select distinct(Select select) {
    if (select.distinct()
        && !Expressions.types(select.values()).stream().allMatch(H2Types::isOrdered)) {
      return distinct(select.withDistinct(false, select.values()));
    } else if (select.distinctOn().isEmpty()) {
      return select;
    }
    List<Output> outputs = new ArrayList<>(select.outputs());
    List<SortKey> inner = new ArrayList<>();
    List<SortKey> outer = new ArrayList<>();
    for (SortKey key : select.order()) {
      Expression value = H2Types.key(key.value());
      int position = select.values().indexOf(value);
      if (position < 0) {
        position = outputs.size();
        outputs.add(Output.of("key", value));
      }
      inner.add(key.withValue(value));
      outer.add(key.withValue(outputs.get(position).column()));
    }
    return outputs.size() == select.outputs().size()
        ? select
        : passing(select.columns(), new Derived(select.withOutputs(outputs).withOrder(inner), ""))
            .withOrder(outer);
  }

  /** With ALL, each copy of a row gets a number, so that the copies are told apart. */
  private static Relation setOperation(SetOperation set) {
    List<Column> columns = set.columns();
    Relation left = converted(set.left(), columns);
    Relation right = converted(set.right(), columns);
    Relation both = new SetOperation(set.operator(), set.all(), left, right, columns);
    if (set.all() && set.operator() == Operator.UNION) {
      return both;
    }
    for (Column column : columns) {
      if (!H2Types.isOrdered(column.type())) {
        BeyondH2.unless(set.operator() == Operator.UNION, set.operator() + " on " + column.type());
        Relation all = new SetOperation(Operator.UNION, true, left, right, columns);
        return distinct(passing(columns, new Derived(all, "")).withDistinct(true, List.of()));
      }
    }
    if (!set.all()) {
      return both;
    }
    Select numbered = numbered(left);
    List<Column> wider = new ArrayList<>(columns);
    wider.add(numbered.columns().get(columns.size()));
    return passing(
        columns,
        new Derived(new SetOperation(set.operator(), false, numbered, numbered(right), wider), ""));
  }

  private static Select numbered(Relation query) {
    Select rows = Select.allOf(new Derived(query, ""));
    List<Output> outputs = new ArrayList<>(rows.outputs());
    Window copies = new Window(rows.values(), List.of(), Frame.DEFAULT);
    outputs.add(Output.of("copy", Expressions.over(copies, "row_number")));
    return rows.withOutputs(outputs);
  }

  private static Relation converted(Relation side, List<Column> columns) {
    List<Column> own = side.columns();
    List<Expression> values = new ArrayList<>();
    for (int i = 0; i < own.size(); i++) {
      Type type = columns.get(i).type();
      values.add(
          H2Types.widens(own.get(i).type(), type)
              ? own.get(i)
              : Conversions.convert(own.get(i), type));
    }
    return computing(values, side);
  }

  /** Values over a query's columns, as a query. */
  static Relation computing(List<Expression> values, Relation query) {
    return values.equals(query.columns())
        ? query
        : Select.of(
            values.stream().map(value -> Output.of("value", value)).toList(),
            List.of(new Derived(query, "")));
  }

  /** Some of a source's columns, declared again. */
  static Select passing(List<Column> columns, Source source) {
    return Select.of(
        columns.stream().map(column -> new Output(column, column)).toList(), List.of(source));
  }
}
