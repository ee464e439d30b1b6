package dev.queryarena.graders.prove;

import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The rows of a SELECT between two of its clauses.
 *
 * @param names the expression that each of the summands' values stands for
 * @param outer the place of the SELECT itself
 */
record Stage(List<Expression> names, List<Summand> bag, Valuation outer) {
  /** Joins and unions multiply the summands, and so many are not compared in time. */
  private static final int MOST_SUMMANDS = 64;

  Stage {
    if (bag.size() > MOST_SUMMANDS) {
      throw new Unprovable("too many cases");
    }
  }

  /** The place of an expression that is computed for each of the summand's rows. */
  Valuation at(Summand row) {
    return outer.with(names, row).where(row.condition());
  }

  Stage where(Expression condition) {
    return condition.equals(Literal.TRUE)
        ? this
        : where(row -> ConditionTranslator.keeps(condition, names, row, outer));
  }

  Stage where(Function<Summand, Expr> condition) {
    List<Summand> kept = Summand.filter(bag, condition);
    outer.risks().hasDeadCases |= kept.size() < bag.size();
    return new Stage(names, kept, outer);
  }

  /** The bag of these expressions. */
  List<Summand> select(List<Expression> expressions) {
    List<Summand> selected = new ArrayList<>();
    for (Summand row : bag) {
      Valuation at = at(row);
      selected.add(
          row.withValues(expressions.stream().map(e -> ScalarTranslator.value(e, at)).toList()));
    }
    return selected;
  }

  /** With one more value, given for each summand in turn. */
  Stage plus(Expression name, List<Meaning> values) {
    return new Stage(
        Summand.concat(names, List.of(name)),
        IntStream.range(0, bag.size())
            .mapToObj(i -> bag.get(i).followedBy(List.of(values.get(i))))
            .toList(),
        outer);
  }
}
