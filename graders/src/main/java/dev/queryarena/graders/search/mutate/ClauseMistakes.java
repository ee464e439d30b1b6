package dev.queryarena.graders.search.mutate;

import static dev.queryarena.sql.model.Expressions.call;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Mistakes in joins, NULLs, duplicates, aggregates, windows, order and limits. */
final class ClauseMistakes {
  private static final Map<String, List<String>> OTHER_FUNCTIONS =
      Map.of(
          "min", List.of("max"),
          "max", List.of("min"),
          "sum", List.of("max"),
          "avg", List.of("max"),
          "rank", List.of("dense_rank", "row_number"),
          "dense_rank", List.of("rank"),
          "row_number", List.of("rank"),
          "lag", List.of("lead"),
          "lead", List.of("lag"));
  private static final Frame ROWS_SO_FAR =
      new Frame(
          Frame.Unit.ROWS,
          Frame.Edge.UNBOUNDED_PRECEDING,
          null,
          Frame.Edge.CURRENT_ROW,
          null,
          Frame.Exclusion.NO_OTHERS);

  private final Facts facts;
  private final BiConsumer<Node, Supplier<Node>> mistakes;

  ClauseMistakes(Facts facts, BiConsumer<Node, Supplier<Node>> mistakes) {
    this.facts = facts;
    this.mistakes = mistakes;
  }

  /** The rows are those that the node's expressions read. */
  void in(Node node, JoinedRows rows) {
    if (node instanceof Expression test && isTest(test) && !facts.neverNull(rows, test)) {
      // Lets NULL through, as NOT EXISTS does in the place of NOT IN.
      add(test, () -> new Is(test, Is.Test.NOT_FALSE));
    }
    if (node instanceof Select select) {
      inSelect(select);
    } else if (node instanceof Join join && !join.condition().equals(Literal.TRUE)) {
      boolean inner = join.kind() == Join.Kind.INNER;
      (inner ? List.of(Join.Kind.LEFT, Join.Kind.RIGHT) : List.of(Join.Kind.INNER))
          .forEach(
              kind -> add(join, () -> new Join(kind, join.left(), join.right(), join.condition())));
    } else if (node instanceof SetOperation set) {
      add(
          set,
          () ->
              new SetOperation(set.operator(), !set.all(), set.left(), set.right(), set.columns()));
    } else if (node instanceof Aggregate call) {
      inAggregate(call, rows);
    } else if (node instanceof WindowCall call) {
      inWindow(call, rows);
    } else if (node instanceof Exists exists) {
      matchOnce(exists.query(), false);
    } else if (node instanceof Quantified in && in.isIn()) {
      matchOnce(in.query(), true);
    }
  }

  /** Adjustments that show only on awkward values, so that the suite has to hold some. */
  void inResult(Relation root) {
    if (root instanceof With with) {
      inResult(with.body());
    } else if (root instanceof Select select) {
      for (Output output : select.outputs()) {
        for (UnaryOperator<Expression> adjust : adjustments(select, output.value())) {
          List<Output> outputs = new ArrayList<>(select.outputs());
          add(
              select,
              () -> {
                Output other = Output.of(output.column().name(), adjust.apply(output.value()));
                outputs.set(outputs.indexOf(output), other);
                return select.withOutputs(outputs);
              });
        }
      }
    }
  }

  private List<UnaryOperator<Expression>> adjustments(Select select, Expression value) {
    Type type = value.type();
    List<UnaryOperator<Expression>> all = new ArrayList<>();
    if ((type.isNumeric() || type.isString()) && !facts.neverNull(select, value)) {
      all.add(v -> Expressions.coalesce(v, type.isString() ? Literal.untyped("") : Literal.of(0)));
    }
    if (type.isString()) {
      all.addAll(List.of(v -> call("lower", v), v -> call("btrim", v)));
    } else if (type.isNumeric() && !type.isInteger()) {
      all.addAll(List.of(v -> call("round", v), v -> call("abs", v)));
    } else if (type.isInteger() && !(value instanceof Column)) {
      all.add(v -> call("abs", v));
    } else if (type.equals(Type.TIMESTAMP) || type.equals(Type.TIMESTAMPTZ)) {
      all.add(v -> Conversions.convert(v, Type.DATE));
    }
    if (value instanceof Cast cast) {
      all.add(v -> cast.operand());
    }
    return all;
  }

  private static boolean isTest(Expression node) {
    return node instanceof InList
        || node instanceof Quantified
        || node instanceof Not
        || (node instanceof Call && node.type().equals(Type.BOOLEAN));
  }

  private void inSelect(Select select) {
    if (!select.limit().isNone()) {
      add(select, () -> select.withLimit(Limit.NONE));
    }
    boolean distinct = select.distinct() || !select.distinctOn().isEmpty();
    add(select, () -> select.withDistinct(!distinct, List.of()));
    if (!select.where().equals(Literal.TRUE)) {
      add(select, () -> select.withWhere(Literal.TRUE));
    }
    if (!select.having().equals(Literal.TRUE)) {
      add(select, () -> select.withHaving(Literal.TRUE));
    }
    List<SortKey> order = select.order();
    if (!order.isEmpty()) {
      add(select, () -> select.withOrder(order.subList(0, order.size() - 1)));
    }
    otherOrders(order, key -> facts.neverNull(select, key))
        .forEach(other -> add(select, () -> select.withOrder(other)));
  }

  /** With one key in the other direction, or with its NULLs at the other end. */
  private static List<List<SortKey>> otherOrders(
      List<SortKey> order, Predicate<Expression> neverNull) {
    List<List<SortKey>> others = new ArrayList<>();
    for (int i = 0; i < order.size(); i++) {
      SortKey key = order.get(i);
      for (boolean reversed : neverNull.test(key.value()) ? List.of(true) : List.of(true, false)) {
        List<SortKey> other = new ArrayList<>(order);
        other.set(i, new SortKey(key.value(), key.descending() != reversed, !key.nullsFirst()));
        others.add(other);
      }
    }
    return others;
  }

  private void inAggregate(Aggregate call, JoinedRows rows) {
    Routine routine = call.routine();
    List<Expression> arguments = call.arguments();
    for (String other : OTHER_FUNCTIONS.getOrDefault(routine.name(), List.of())) {
      add(call, () -> like(call, call(other, arguments)));
    }
    if (!call.filter().equals(Literal.TRUE)) {
      add(
          call,
          () -> new Aggregate(routine, arguments, call.distinct(), call.order(), Literal.TRUE));
    }
    for (List<SortKey> order : otherOrders(call.order(), key -> facts.neverNull(rows, key))) {
      add(call, () -> new Aggregate(routine, arguments, call.distinct(), order, call.filter()));
    }
    if (arguments.isEmpty() || routine.has(Trait.WITHIN_GROUP)) {
      return;
    }
    if (!routine.has(Trait.IGNORES_DUPLICATES)) {
      add(
          call,
          () -> new Aggregate(routine, arguments, !call.distinct(), call.order(), call.filter()));
    }
    if (call.is("count")) {
      add(call, () -> Expressions.aggregate("count"));
    } else if ((call.is("sum") || call.is("avg")) && !facts.neverNull(rows, arguments.get(0))) {
      add(
          call,
          () ->
              like(
                  call,
                  call(routine.name(), Expressions.coalesce(arguments.get(0), Literal.of(0)))));
    }
  }

  private static Aggregate like(Aggregate old, Call other) {
    return new Aggregate(
        other.routine(), other.arguments(), old.distinct(), old.order(), old.filter());
  }

  private void inWindow(WindowCall call, JoinedRows rows) {
    Window window = call.window();
    for (String name : OTHER_FUNCTIONS.getOrDefault(call.routine().name(), List.of())) {
      add(
          call,
          () -> {
            Call other = call(name, call.arguments());
            return new WindowCall(other.routine(), other.arguments(), call.filter(), window);
          });
    }
    if (!call.filter().equals(Literal.TRUE)) {
      add(call, () -> new WindowCall(call.routine(), call.arguments(), Literal.TRUE, window));
    }
    List<Window> others = new ArrayList<>();
    for (Expression key : window.partition()) {
      List<Expression> rest = new ArrayList<>(window.partition());
      rest.remove(key);
      others.add(new Window(rest, window.order(), window.frame()));
    }
    otherOrders(window.order(), key -> facts.neverNull(rows, key))
        .forEach(order -> others.add(new Window(window.partition(), order, window.frame())));
    boolean framed = !window.frame().equals(Frame.DEFAULT);
    if (framed || !window.order().isEmpty()) {
      others.add(
          new Window(window.partition(), window.order(), framed ? Frame.DEFAULT : ROWS_SO_FAR));
    }
    for (Window other : others) {
      add(call, () -> new WindowCall(call.routine(), call.arguments(), call.filter(), other));
    }
  }

  /** Fails where two rows match, which a join in the subquery's place would count twice. */
  private void matchOnce(Relation query, boolean byValue) {
    if (query instanceof Select select && !select.isGrouped()) {
      Expression once = call("=", Expressions.aggregate("count"), Literal.of(1));
      Select kept = byValue ? select : select.withOutputs(List.of(Output.of("one", Literal.of(1))));
      List<Expression> keys = byValue ? select.values() : List.of();
      add(select, () -> kept.withGroupingSets(List.of(keys)).withHaving(once));
    }
  }

  private void add(Node node, Supplier<Node> mistake) {
    mistakes.accept(node, mistake);
  }
}
