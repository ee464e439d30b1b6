package dev.queryarena.agents.rules.filter;

import static dev.queryarena.agents.rules.edit.Conditions.minus;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.edit.Edits.readsAny;
import static dev.queryarena.agents.rules.filter.LiteralValues.number;
import static dev.queryarena.sql.model.Expressions.and;
import static dev.queryarena.sql.model.Expressions.disjuncts;

import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Select;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Says the same with less, so that an index or another rule can see the column. */
final class Simplification {
  private Simplification() {}

  static Optional<FlatSelect> simplify(FlatSelect block) {
    // The outputs of a grouped SELECT must go on repeating its computed keys.
    List<Column> inKeys =
        block.select().groupKeys().stream()
            .filter(key -> !(key instanceof Column))
            .flatMap(key -> Nodes.freeColumns(key).stream())
            .toList();
    return block.replaceFirst(
        Expression.class, node -> simpler(block, node).filter(value -> !readsAny(node, inKeys)));
  }

  private static Optional<Expression> simpler(FlatSelect block, Expression node) {
    if (node instanceof Not not) {
      return not.operand() instanceof Not twice
          ? Optional.of(twice.operand())
          : Comparison.readings(not.operand()).stream()
              .findFirst()
              .map(test -> test.negated().toExpression());
    } else if (!(node instanceof Call call) || call.arguments().size() != 2) {
      return Optional.empty();
    } else if (call.is("coalesce")) {
      Select unfiltered = block.select().withWhere(Literal.TRUE);
      // ON sees rows that no filter has dropped yet.
      return Optional.of(call.argument(0))
          .filter(value -> block.facts().neverNull(unfiltered, value));
    } else {
      return Optional.of(call)
          .filter(LiteralValues::isExact)
          .flatMap(Simplification::withoutIdentity);
    }
  }

  /** The x of {@code x + 0}, {@code x * 1} or {@code (x - n) + n}. Adding 0.0 changes the scale. */
  private static Optional<Expression> withoutIdentity(Call call) {
    Expression left = call.argument(0);
    Expression right = call.argument(1);
    Optional<BigDecimal> amount = number(right);
    if (((call.is("+") || call.is("-")) && amount.equals(Optional.of(BigDecimal.ZERO)))
        || (call.is("*") && amount.equals(Optional.of(BigDecimal.ONE)))) {
      return Optional.of(left);
    }
    return call.is("+") ? undone(left, right).or(() -> undone(right, left)) : Optional.empty();
  }

  private static Optional<Expression> undone(Expression term, Expression added) {
    return term instanceof Call difference
            && difference.is("-")
            && difference.arguments().size() == 2
            && difference.argument(0).type().isInteger()
            && number(added).isPresent()
            && number(added).equals(number(difference.argument(1)))
        ? Optional.of(difference.argument(0))
        : Optional.empty();
  }

  /** Drops a condition that repeats another or that is certain, and spells out {@code x = x}. */
  static Optional<FlatSelect> dropFilter(FlatSelect block) {
    List<Expression> kept = new ArrayList<>(Conditions.distinct(block.where()));
    kept.removeIf(test -> first(Comparison.readings(test), Comparison::outcome).orElse(false));
    for (Expression test : List.copyOf(kept)) {
      if (test instanceof Is is
          && is.test() == Is.Test.NOT_NULL
          && block.withWhere(minus(kept, List.of(test))).neverNull(is.operand())) {
        kept.remove(test);
      }
    }
    if (kept.size() < block.where().size()) {
      return Optional.of(block.withWhere(kept));
    }
    return block.rewriteWhere(
        condition ->
            Comparison.readings(condition).stream()
                .filter(
                    test ->
                        test.isEquality()
                            && test.left() instanceof Column
                            && test.left().equals(test.right()))
                .findFirst()
                .map(test -> Conditions.isNotNull(test.left())));
  }

  /** {@code x = 1 OR x = 2} becomes {@code x IN (1, 2)}, and what all choices share moves out. */
  static Optional<Expression> mergeChoices(FlatSelect block, Expression condition) {
    if (!(condition instanceof Or) || disjuncts(condition).size() < 2) {
      return Optional.empty();
    }
    List<List<Expression>> choices =
        disjuncts(condition).stream().map(Expressions::conjuncts).toList();
    if (!Conditions.shared(choices, block.facts()).isEmpty()) {
      return Optional.of(and(Conditions.either(choices, block.facts())));
    }
    List<Expression> alternatives = Comparison.alternatives(condition);
    List<Comparison> tests =
        Comparison.equalities(alternatives).stream()
            .filter(test -> test.left() instanceof Column && test.right() instanceof Literal)
            .toList();
    return tests.size() == alternatives.size()
            && tests.stream().map(Comparison::left).distinct().count() == 1
        ? Optional.of(
                Expressions.in(tests.get(0).left(), tests.stream().map(Comparison::right).toList()))
            .filter(InList.class::isInstance)
        : Optional.empty();
  }
}
