package dev.queryarena.graders.compare;

import static dev.queryarena.sql.model.Expressions.call;

import com.google.common.collect.Streams;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.Ties;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.ArrayOf;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Edits each place inside a query where {@link Ties} leave the engine a choice: a LIMIT other than
 * the outermost, DISTINCT ON, a window function that reads row order, and whatever lists its input.
 * The rows there have keys, by which they tie, and a payload: all else that can be seen of them.
 */
final class OpenChoices {
  /** Window functions whose value on a row is decided by its position alone. */
  private static final Set<String> BY_POSITION = Set.of("row_number", "ntile", "lag", "lead");

  /** What of a SELECT's result counts, if not just its rows. */
  private enum Use {
    OUTERMOST,
    EXISTENCE,
    ORDER
  }

  private final Facts facts;
  private final @Nullable Integer toleratedPairs;
  private final int descendingBits;
  private final IdentityHashMap<Relation, Use> uses = new IdentityHashMap<>();

  /** A subquery that is both an output and a key must stay the same in both places. */
  private final IdentityHashMap<Node, Node> edited = new IdentityHashMap<>();

  private final Relation query;
  private int count;
  private boolean inLoop;
  private boolean repeated;
  private boolean enumerable = true;

  private OpenChoices(Relation root, @Nullable Integer toleratedPairs, int descendingBits) {
    this.facts = Facts.of(root);
    this.toleratedPairs = toleratedPairs;
    this.descendingBits = descendingBits;
    uses.put(Ordering.body(root), Use.OUTERMOST);
    this.query = (Relation) Nodes.descend(root, this::visit);
  }

  /** Makes the query divide by zero if more than so many pairs of distinguishable rows tie. */
  static OpenChoices alarmed(Relation root, int toleratedPairs) {
    return new OpenChoices(root, toleratedPairs, 0);
  }

  /** Sorts tied rows by their payload. Each place has a bit, which makes that order descending. */
  static OpenChoices tieBroken(Relation root, int descendingBits) {
    return new OpenChoices(root, null, descendingBits);
  }

  Relation query() {
    return query;
  }

  int count() {
    return count;
  }

  /** Whether some choice is made anew for each group, outer row or step of a recursion. */
  boolean isRepeated() {
    return repeated;
  }

  /** Whether breaking each tie in both directions gives every result for one tied pair. */
  boolean isEnumerable() {
    return enumerable;
  }

  private Node visit(Node original, UnaryOperator<Node> children) {
    if (!(original instanceof Relation || original instanceof Subquery)) {
      return children.apply(original);
    } else if (edited.containsKey(original)) {
      return edited.get(original);
    }
    Node node = original;
    if (node instanceof Exists exists) {
      uses.put(Ordering.body(exists.query()), Use.EXISTENCE);
    } else if (node instanceof ArrayOf array) {
      Relation listed =
          Ordering.withBody(
              array.query(),
              rows -> rows instanceof SetOperation ? Select.allOf(new Derived(rows, "")) : rows);
      uses.put(Ordering.body(listed), Use.ORDER);
      node = new ArrayOf(listed);
    }
    boolean outerLoop = inLoop;
    inLoop |=
        node instanceof With with
            ? with.ctes().stream().anyMatch(Cte::recursive)
            : node instanceof Select && !Nodes.freeColumns(node).isEmpty();
    Node result = children.apply(node);
    if (result instanceof Select select) {
      result = rows(windows(aggregates(select)), uses.get(node));
    }
    inLoop = outerLoop;
    edited.put(original, result);
    return result;
  }

  private Select rows(Select select, @Nullable Use use) {
    boolean cut =
        use == Use.ORDER
            ? !Ties.isTotallyOrdered(select.withLimit(Limit.NONE), facts)
            : use == null && Ties.atLimit(select, facts);
    if (!cut && (use == Use.EXISTENCE || !Ties.atDistinctOn(select, facts))) {
      return select;
    }
    // Neither can DISTINCT sort by more than it shows, nor a window function be inside another.
    Select rows =
        select.distinct() || select.expandsRows() || !select.windowCalls().isEmpty()
            ? sortedOutside(select)
            : select;
    List<Expression> keys = values(rows.order());
    List<Expression> on = rows.distinctOn().stream().filter(key -> !keys.contains(key)).toList();
    List<Expression> payload = concat(on, sortable(rows.values()));
    // A further key would change which rows WITH TIES keeps.
    enumerable &= !rows.limit().withTies();
    List<SortKey> more =
        toleratedPairs == null
            ? tieBreakers(payload)
            : ascending(concat(on, List.of(alarm(cut ? keys : concat(keys, on), payload))));
    found(false);
    return rows.withOrder(concat(rows.order(), more));
  }

  /** The same rows, with DISTINCT ON, ORDER BY and LIMIT in a SELECT around the rest. */
  private static Select sortedOutside(Select select) {
    Map<Expression, Output> inner = new LinkedHashMap<>();
    Streams.concat(
            select.values().stream(), select.distinctOn().stream(), values(select.order()).stream())
        .forEach(value -> inner.putIfAbsent(value, Output.of("value_" + inner.size(), value)));
    UnaryOperator<Expression> outside = value -> Objects.requireNonNull(inner.get(value)).column();
    Select rest =
        select
            .withOutputs(List.copyOf(inner.values()))
            .withDistinct(select.distinct(), List.of())
            .withOrder(List.of())
            .withLimit(Limit.NONE);
    return Select.of(
            select.outputs().stream()
                .map(output -> new Output(output.column(), outside.apply(output.value())))
                .toList(),
            List.of(new Derived(rest, "")))
        .withDistinct(false, select.distinctOn().stream().map(outside).toList())
        .withOrder(
            select.order().stream().map(key -> key.withValue(outside.apply(key.value()))).toList())
        .withLimit(select.limit());
  }

  private Select windows(Select select) {
    Map<Node, Node> edits = new HashMap<>();
    for (WindowCall call : select.windowCalls()) {
      List<Expression> payload = sortable(visibleValues(select));
      if (edits.containsKey(call) || payload.isEmpty() || !Ties.inWindow(select, call, facts)) {
        continue;
      }
      Window window = call.window();
      Frame frame = window.frame();
      // A further key would move any edge of a frame that takes in all peers.
      enumerable &=
          BY_POSITION.contains(call.routine().name())
              || (frame.exclusion() == Frame.Exclusion.NO_OTHERS
                  && (frame.unit() == Frame.Unit.ROWS
                      || (call.is("first_value") && frame.equals(Frame.DEFAULT))));
      Window total =
          new Window(window.partition(), concat(window.order(), tieBreakers(payload)), frame);
      edits.put(
          call,
          toleratedPairs == null
              ? new WindowCall(call.routine(), call.arguments(), call.filter(), total)
              : guarded(call, alarm(concat(window.partition(), values(window.order())), payload)));
      found(false);
    }
    return edits.isEmpty() ? select : Nodes.replace(select, edits);
  }

  private Select aggregates(Select select) {
    Map<Node, Node> edits = new HashMap<>();
    for (Aggregate call : select.aggregates()) {
      if (edits.containsKey(call) || !Ties.inAggregate(select, call, facts)) {
        continue;
      }
      List<Expression> keys = values(call.order());
      // With DISTINCT, it may sort by nothing but its arguments.
      List<Expression> payload =
          call.distinct() ? List.of(call.arguments().get(0)) : sortable(call.arguments());
      List<SortKey> total = concat(call.order(), tieBreakers(payload));
      Expression values = distinctCount(concat(keys, payload), call);
      Expression rows = call.distinct() ? values : count(List.of(), call);
      edits.put(
          call,
          toleratedPairs == null
              ? new Aggregate(
                  call.routine(), call.arguments(), call.distinct(), total, call.filter())
              : guarded(call, alarm(rows, values, distinctCount(keys, call))));
      found(!select.groupKeys().isEmpty());
    }
    return edits.isEmpty() ? select : Nodes.replace(select, edits);
  }

  private void found(boolean inGroups) {
    count++;
    repeated |= inGroups || inLoop;
  }

  private List<SortKey> tieBreakers(List<Expression> payload) {
    boolean descending = (descendingBits >> count & 1) == 1;
    return payload.stream().map(value -> new SortKey(value, descending, descending)).toList();
  }

  /** What can be told of a row that a window function sees: its group, or the columns read. */
  private static List<Expression> visibleValues(Select select) {
    if (select.isGrouped()) {
      return concat(
          select.groupKeys(), select.groupingSets().size() > 1 ? select.aggregates() : List.of());
    }
    Set<Column> own = Set.copyOf(select.inputs());
    return select.results().stream()
        .flatMap(result -> Nodes.freeColumns(result).stream())
        .filter(own::contains)
        .<Expression>map(column -> column)
        .toList();
  }

  /**
   * As text where the type has no order, or one that takes values for equal that look different.
   */
  private static List<Expression> sortable(List<Expression> values) {
    return values.stream()
        .filter(value -> !(value instanceof Literal))
        .map(
            value ->
                value.type().kind() == ColumnType.Kind.OTHER || value.type().equals(Type.CITEXT)
                    ? Conversions.convert(value, Type.TEXT)
                    : value)
        .distinct()
        .toList();
  }

  /** Counts the rows up to and including those that tie with the one at hand. */
  private Expression alarm(List<Expression> keys, List<Expression> payload) {
    return alarm(
        upTo(keys, "count"),
        upTo(concat(keys, payload), "dense_rank"),
        keys.isEmpty() ? Literal.of(1) : upTo(keys, "dense_rank"));
  }

  /** Is 1, unless it fails. */
  private Expression alarm(Expression rows, Expression distinctRows, Expression distinctKeys) {
    Expression tied =
        Expressions.and(
            call(">", distinctRows, distinctKeys),
            call(
                ">",
                call("-", rows, distinctKeys),
                Literal.of(Objects.requireNonNull(toleratedPairs))));
    Literal one = Literal.of(1);
    return call("/", one, Expressions.caseOf(List.of(new Case.When(tied, Literal.of(0))), one));
  }

  private static Expression guarded(Expression value, Expression alarm) {
    return new Case(
        List.of(new Case.When(call("=", alarm, Literal.of(1)), value)),
        Literal.nullOf(value.type()));
  }

  private static Expression upTo(List<Expression> keys, String function) {
    return Expressions.over(new Window(List.of(), ascending(keys), Frame.DEFAULT), function);
  }

  /** Inside a row value a NULL is counted too. */
  private static Expression distinctCount(List<Expression> values, Aggregate beside) {
    return values.isEmpty()
        ? Literal.of(1)
        : count(List.of(Expressions.row(concat(List.of(Literal.of(1)), values))), beside);
  }

  private static Expression count(List<Expression> distinct, Aggregate beside) {
    return new Aggregate(
        call("count", distinct).routine(),
        distinct,
        !distinct.isEmpty(),
        List.of(),
        beside.filter());
  }

  private static List<SortKey> ascending(List<Expression> values) {
    return values.stream().map(SortKey::ascending).toList();
  }

  private static List<Expression> values(List<SortKey> keys) {
    return keys.stream().map(SortKey::value).toList();
  }

  private static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).distinct().toList();
  }
}
