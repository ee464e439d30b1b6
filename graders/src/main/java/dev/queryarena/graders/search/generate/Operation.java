package dev.queryarena.graders.search.generate;

import com.google.common.collect.Iterables;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.eval.Routines;
import dev.queryarena.sql.eval.ValueCasts;
import dev.queryarena.sql.eval.ValueOrder;
import dev.queryarena.sql.function.Casts;
import dev.queryarena.sql.function.Catalog;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Condition;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A quantity that the evaluator computes from others. It has the name of its routine, or else is
 * {@code and}, {@code or}, {@code not}, {@code isnull}, {@code istrue}, {@code cast}, {@code any}
 * or {@code case} (conditions and results in turn, then the last resort).
 */
final class Operation implements Quantity {
  /** Quantities over quantities can double in size with each level of a query. */
  private static final int MAX_SIZE = 100_000;

  /** The solver changes one variable at a time, which leaves most parts of a goal as they are. */
  private static final int SIZE_WORTH_KEEPING = 6;

  private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");
  private static final Set<String> CONNECTIVES = Set.of("and", "or", "not", "istrue");

  private interface Rule {
    @Nullable Object apply(Operation operation);
  }

  /** What copies of an operation share. Only a comparison has an order. */
  private record Operator(String name, Type type, Rule rule, @Nullable Comparator<Object> order) {}

  private final Operator operator;
  private final List<Quantity> operands;
  private final int size;

  /** Those that keep a value computed from this one's. */
  private final List<Operation> readers = new ArrayList<>(0);

  private boolean isFollowing;
  private boolean isCurrent;
  private @Nullable Object value;

  private Operation(Operator operator, List<Quantity> operands) {
    long total = 1;
    for (Quantity operand : operands) {
      total += operand.size();
    }
    this.operator = operator;
    this.operands =
        total > MAX_SIZE ? Collections.nCopies(operands.size(), Known.NOTHING) : operands;
    this.size = total > MAX_SIZE ? 1 + operands.size() : (int) total;
  }

  /** An expression of a {@link SearchForm}, given what stands for its columns and subqueries. */
  static Quantity of(Expression node, Function<Expression, Quantity> leaves) {
    if (node instanceof Literal literal) {
      return Known.of(literal);
    }
    return isComputed(node)
        ? of(node, operandsOf(node).stream().map(part -> of(part, leaves)).toList())
        : leaves.apply(node);
  }

  /** Whether an expression's value follows from those of its operands. */
  static boolean isComputed(Expression node) {
    return node instanceof Call
        || node instanceof Cast
        || node instanceof Case
        || (node instanceof Condition && !(node instanceof Subquery));
  }

  static List<Expression> operandsOf(Expression node) {
    return node instanceof Call call
        ? call.arguments()
        : Nodes.children(node).stream()
            .filter(Expression.class::isInstance)
            .map(Expression.class::cast)
            .toList();
  }

  /** A computed expression, on these operands. */
  static Quantity of(Expression node, List<Quantity> operands) {
    if (node instanceof Call call) {
      return of(call.routine(), operands);
    } else if (node instanceof Cast cast) {
      return cast(operands.get(0), cast.sizedType());
    } else if (node instanceof ArrayTest test) {
      return own("any", Type.BOOLEAN, operands, self -> self.testElements(test));
    } else if (node instanceof Case) {
      return own("case", node.type(), operands, Operation::choose);
    } else if (node instanceof Is is) {
      return is.test() == Is.Test.NULL ? isNull(operands.get(0)) : isTrue(operands.get(0));
    }
    return node instanceof Not ? not(operands.get(0)) : junction(node instanceof Or, operands);
  }

  /** PostgreSQL's operator of this name; of unknown value if there is none for the types. */
  static Operation of(String symbol, Quantity left, Quantity right) {
    try {
      Routine routine = Catalog.resolve(symbol, List.of(left.type(), right.type()));
      List<Type> types = routine.parameters();
      return of(
          routine,
          List.of(
              cast(left, ColumnType.of(types.get(0))), cast(right, ColumnType.of(types.get(1)))));
    } catch (SqlError none) {
      return own("unknown", Type.UNKNOWN, List.of(left, right), self -> UNKNOWN);
    }
  }

  private static Operation of(Routine routine, List<Quantity> operands) {
    String name = routine.is(routine.name()) ? routine.name() : "unknown";
    if (COMPARISONS.contains(name)) {
      Comparator<Object> order = ValueOrder.of(routine.parameters().get(0));
      return new Operation(new Operator(name, Type.BOOLEAN, Operation::compare, order), operands);
    }
    Function<List<@Nullable Object>, @Nullable Object> function = Routines.function(routine);
    // A set stands for its first member.
    Rule rule =
        routine.has(Trait.SET)
            ? self ->
                self.apply(function) instanceof List<?> set
                    ? Iterables.getFirst(set, UNKNOWN)
                    : UNKNOWN
            : self -> self.apply(function);
    return own(name, routine.result(), operands, rule);
  }

  /** An aggregate over a group in which its first argument has these values. */
  static Operation over(Routine aggregate, List<Quantity> values) {
    return own(
        aggregate.name(),
        aggregate.result(),
        values,
        self -> self.apply(group -> Routines.aggregate(aggregate, group)));
  }

  /** A conversion that keeps the value as it is leaves a variable bare, to be solved directly. */
  static Quantity cast(Quantity operand, ColumnType to) {
    Type from = operand.type();
    boolean keeps =
        from.equals(to.type())
            || (from.isString() && to.type().isString())
            || (from.isInteger() && to.type().isInteger() && Casts.isImplicit(from, to.type()));
    if (keeps && (!to.isSized() || (operand instanceof Variable v && v.domain.type().equals(to)))) {
      return operand;
    }
    Rule rule = self -> self.apply(values -> ValueCasts.cast(values.get(0), from, to));
    Operation cast = own("cast", to.type(), List.of(operand), rule);
    return operand instanceof Known ? new Known(to.type(), cast.value()) : cast;
  }

  static Operation isNull(Quantity operand) {
    return test("isnull", operand, value -> value == null);
  }

  static Operation isTrue(Quantity condition) {
    return test("istrue", condition, Boolean.TRUE::equals);
  }

  static Operation not(Quantity condition) {
    return test("not", condition, value -> value instanceof Boolean truth ? !truth : null);
  }

  /** Equality under which NULL equals NULL. */
  static Operation same(Quantity left, Quantity right) {
    Quantity bothNull = junction(false, List.of(isNull(left), isNull(right)));
    return isTrue(junction(true, List.of(of("=", left, right), bothNull)));
  }

  /** OR if one true operand decides, and AND if one false operand does. */
  private static Operation junction(boolean decisive, List<Quantity> operands) {
    return own(decisive ? "or" : "and", Type.BOOLEAN, operands, self -> self.decide(decisive));
  }

  private static Operation test(
      String name, Quantity operand, Function<@Nullable Object, @Nullable Boolean> test) {
    Rule rule =
        self -> {
          Object value = self.at(0).value();
          return value == UNKNOWN ? UNKNOWN : test.apply(value);
        };
    return own(name, Type.BOOLEAN, List.of(operand), rule);
  }

  private static Operation own(String name, Type type, List<Quantity> operands, Rule rule) {
    return new Operation(new Operator(name, type, rule, null), operands);
  }

  String name() {
    return operator.name();
  }

  boolean is(String name) {
    return name().equals(name);
  }

  Quantity at(int index) {
    return operands.get(index);
  }

  boolean isComparison() {
    return operator.order() != null;
  }

  boolean isJunction() {
    return is("and") || is("or");
  }

  /** A condition that is not made of other conditions. */
  boolean isAtom() {
    return type().equals(Type.BOOLEAN) && !CONNECTIVES.contains(name()) && !is("case");
  }

  /** Whether a comparison holds when its sides are in this order. */
  boolean holds(int order) {
    return switch (name()) {
      case "=" -> order == 0;
      case "<>" -> order != 0;
      case "<" -> order < 0;
      case "<=" -> order <= 0;
      case ">" -> order > 0;
      default -> order >= 0;
    };
  }

  /** The sign of a comparison's sides, or of another condition's truth; null if there is none. */
  @Nullable Integer order() {
    if (!isComparison()) {
      return value() instanceof Boolean truth ? Boolean.compare(truth, true) : null;
    }
    return orderOfSides() instanceof Integer sign ? sign : null;
  }

  @Override
  public Type type() {
    return operator.type();
  }

  @Override
  public @Nullable Object value() {
    if (size < SIZE_WORTH_KEEPING) {
      return operator.rule().apply(this);
    }
    if (!isCurrent) {
      value = operator.rule().apply(this);
      if (!isFollowing) {
        operands.forEach(this::follow);
        isFollowing = true;
      }
      isCurrent = true;
    }
    return value;
  }

  private void follow(Quantity part) {
    if (part instanceof Variable variable) {
      variable.root().readers.add(this);
    } else if (part instanceof Operation large && large.size >= SIZE_WORTH_KEEPING) {
      large.readers.add(this);
    } else {
      part.operands().forEach(this::follow);
    }
  }

  /** A variable under it has changed. */
  void forget() {
    if (isCurrent) {
      isCurrent = false;
      readers.forEach(Operation::forget);
    }
  }

  @Override
  public List<Quantity> operands() {
    return operands;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Operation replace(Function<Variable, Quantity> replacement) {
    List<Quantity> replaced = new ArrayList<>(operands.size());
    operands.forEach(operand -> replaced.add(operand.replace(replacement)));
    return new Operation(operator, replaced);
  }

  private @Nullable Object compare() {
    Object order = orderOfSides();
    return order instanceof Integer sign ? (Object) holds(sign) : order;
  }

  private @Nullable Object orderOfSides() {
    Object left = at(0).value();
    Object right = at(1).value();
    if (left == null || right == null) {
      return null;
    } else if (isOpaque(left) || isOpaque(right)) {
      return UNKNOWN;
    }
    try {
      return Integer.signum(Objects.requireNonNull(operator.order()).compare(left, right));
    } catch (CannotTell rare) {
      return UNKNOWN;
    }
  }

  private @Nullable Object decide(boolean decisive) {
    Object result = !decisive;
    for (Quantity operand : operands) {
      Object value = operand.value();
      if (value instanceof Boolean truth) {
        if (truth == decisive) {
          return decisive;
        }
      } else if (result != UNKNOWN) {
        result = value;
      }
    }
    return result;
  }

  private @Nullable Object choose() {
    for (int i = 0; i < operands.size() - 1; i += 2) {
      Object condition = at(i).value();
      if (condition == UNKNOWN || Boolean.TRUE.equals(condition)) {
        return condition == UNKNOWN ? UNKNOWN : at(i + 1).value();
      }
    }
    return at(operands.size() - 1).value();
  }

  private @Nullable Object testElements(ArrayTest test) {
    if (!(at(1).value() instanceof List<?> elements)) {
      return at(1).value() == null ? null : UNKNOWN;
    }
    List<Quantity> tests = new ArrayList<>();
    for (Object element : elements) {
      tests.add(of(test.operator(), List.of(at(0), new Known(Type.UNKNOWN, element))));
    }
    return junction(!test.all(), tests).value();
  }

  private @Nullable Object apply(Function<List<@Nullable Object>, @Nullable Object> function) {
    List<@Nullable Object> values = new ArrayList<>(operands.size());
    for (Quantity operand : operands) {
      Object value = operand.value();
      if (isOpaque(value)) {
        return UNKNOWN;
      }
      values.add(value);
    }
    try {
      return function.apply(values);
    } catch (CannotTell | SqlFailure noValue) {
      return UNKNOWN;
    }
  }

  private static boolean isOpaque(@Nullable Object value) {
    return value == UNKNOWN || value instanceof Verbatim;
  }
}
