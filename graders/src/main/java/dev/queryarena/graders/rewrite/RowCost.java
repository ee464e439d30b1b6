package dev.queryarena.graders.rewrite;

import static dev.queryarena.sql.model.Expressions.call;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.DistinctFrom;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.RowComparison;
import dev.queryarena.sql.model.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What computing some expressions costs on one row, in operators such as {@code +} on integers. It
 * has a part that is known from the model, and parts that an engine must measure on the row.
 */
final class RowCost {
  private static final int ON_VARYING_SIZE = 4;
  private static final int TO_OR_FROM_TEXT = 8;
  private static final int COSTLY = 32;
  private static final int SORTED_AGGREGATE = 8;
  private static final int HASHED_LIST = 8;
  private static final double OPERATORS_PER_BYTE = 1.0 / 8;
  private static final int COSTLY_PER_BYTE = 4;

  /** PostgreSQL takes a row that leaves a frame out of these, and computes any other anew. */
  private static final Set<String> INVERTIBLE =
      Set.of("count", "sum", "avg", "bool_and", "bool_or");

  private final ValueSizes sizes;
  private final Predicate<Expression> isGiven;
  private final Function<Relation, List<Expression>> subqueries;

  /** Cheap operators, of which any query has some. */
  long plain;

  long costly;
  final List<Expression> measured = new ArrayList<>();

  /**
   * @param isGiven whether an earlier step has computed the value, as grouping has an aggregate
   * @param subqueries gives what a subquery adds to the cost of the row
   */
  RowCost(
      ValueSizes sizes,
      Predicate<Expression> isGiven,
      Function<Relation, List<Expression>> subqueries) {
    this.sizes = sizes;
    this.isGiven = isGiven;
    this.subqueries = subqueries;
  }

  static Expression number(double value) {
    return new Literal(Type.DOUBLE, value);
  }

  /** As a balanced tree, which no engine finds too deep. */
  static Expression sum(List<Expression> terms) {
    int half = terms.size() / 2;
    if (half == 0) {
      return terms.isEmpty() ? number(0) : Conversions.convert(terms.get(0), Type.DOUBLE);
    }
    return call("+", sum(terms.subList(0, half)), sum(terms.subList(half, terms.size())));
  }

  /** Whether an engine would run it before a costlier condition, and nothing need be measured. */
  boolean isPlain() {
    return costly == 0 && measured.isEmpty();
  }

  RowCost add(Expression value) {
    add(value, 1, measured);
    return this;
  }

  /** What an aggregate does with one row of its group. */
  void addInput(Aggregate call) {
    plain += call.distinct() || !call.order().isEmpty() ? SORTED_AGGREGATE : 0;
    addApplication(call, measured);
  }

  /** A value is paid for by its size wherever it is used, and the more by a costly function. */
  private void add(Expression value, int perByte, List<Expression> terms) {
    if (!(value instanceof Call call && call.routine().has(Trait.SET))) {
      sizes
          .measure(value)
          .ifPresent(bytes -> terms.add(call("*", bytes, number(perByte * OPERATORS_PER_BYTE))));
    }
    if (isGiven.test(value)) {
      return;
    } else if (value instanceof Case choice) {
      addBranches(choice, terms);
      return;
    } else if (value instanceof WindowCall call && recomputesFrame(call)) {
      terms.add(Expressions.over(call.window(), "count"));
    }
    addApplication(value, terms);
  }

  private void addApplication(Expression value, List<Expression> terms) {
    Routine routine = Expressions.routine(value).orElse(null);
    boolean slow =
        routine != null && (routine.has(Trait.COSTLY) || routine.has(Trait.USER_DEFINED));
    costly += slow ? COSTLY : 0;
    plain += slow ? 0 : operators(value);
    for (Node child : Nodes.children(value)) {
      if (child instanceof Relation query) {
        terms.addAll(subqueries.apply(query));
      } else {
        add((Expression) child, slow ? COSTLY_PER_BYTE : 1, terms);
      }
    }
  }

  /** A result is measured only where the query computes it, since elsewhere that may fail. */
  private void addBranches(Case choice, List<Expression> terms) {
    List<Case.When> costs = new ArrayList<>();
    boolean anyMeasured = false;
    for (Case.When branch : choice.branches()) {
      add(branch.condition(), 1, terms);
      List<Expression> taken = new ArrayList<>();
      add(branch.result(), 1, taken);
      costs.add(new Case.When(branch.condition(), sum(taken)));
      anyMeasured |= !taken.isEmpty();
    }
    List<Expression> otherwise = new ArrayList<>();
    add(choice.otherwise(), 1, otherwise);
    if (anyMeasured || !otherwise.isEmpty()) {
      terms.add(new Case(costs, sum(otherwise)));
    }
  }

  private static int operators(Expression value) {
    if (value instanceof Cast cast) {
      boolean fromText = cast.operand().type().isString();
      if (fromText != cast.type().isString()) {
        return TO_OR_FROM_TEXT;
      }
      return fromText && !cast.sizedType().isSized() ? 0 : 1;
    } else if (value instanceof InList in) {
      // A long list of constants is hashed.
      return (int)
          Math.min(
              in.values().size(),
              HASHED_LIST + in.values().stream().filter(one -> !(one instanceof Literal)).count());
    }
    Routine routine = Expressions.routine(value).orElse(null);
    if (routine == null) {
      return value instanceof Is || value instanceof DistinctFrom || value instanceof RowComparison
          ? 1
          : 0;
    }
    boolean varies =
        ValueSizes.variesInSize(routine.result())
            || routine.parameters().stream().anyMatch(ValueSizes::variesInSize);
    return varies && !Expressions.isComparison(value) ? ON_VARYING_SIZE : 1;
  }

  private static boolean recomputesFrame(WindowCall call) {
    Frame frame = call.window().frame();
    boolean invertible = INVERTIBLE.contains(call.routine().name()) && !call.type().isFloat();
    return call.routine().has(Trait.AGGREGATE)
        && (frame.exclusion() != Frame.Exclusion.NO_OTHERS
            || (frame.start() != Frame.Edge.UNBOUNDED_PRECEDING && !invertible));
  }
}
