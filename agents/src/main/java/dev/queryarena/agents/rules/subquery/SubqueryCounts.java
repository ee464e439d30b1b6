package dev.queryarena.agents.rules.subquery;

import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.sql.model.Expressions.not;

import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.Correlation;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Scalar;
import java.util.List;
import java.util.Optional;

/** Rewrites subqueries that count rows. */
final class SubqueryCounts {
  private SubqueryCounts() {}

  /** {@code (SELECT count(*) ...) > 0} becomes EXISTS, which stops at the first row. */
  static Optional<FlatSelect> toExists(FlatSelect block) {
    return block.replaceFirst(
        Call.class,
        call ->
            Totals.zeroTest(call)
                .flatMap(test -> count(block, test.left()).map(count -> exists(count, test))));
  }

  private static Expression exists(FlatSelect count, Comparison test) {
    Aggregate call = (Aggregate) count.value();
    Expression exists =
        count
            .andWhere(List.of(call.filter()))
            .andWhere(call.arguments().stream().map(Conditions::isNotNull).toList())
            .exists();
    return test.holds(1) ? exists : not(exists);
  }

  /**
   * A count of the rows that are linked to the outer row by either of two columns becomes the sum
   * of two counts, each with one link. The second leaves out the rows that the first has.
   */
  static Optional<FlatSelect> split(FlatSelect block) {
    return block.replaceFirst(
        Scalar.class,
        scalar ->
            count(block, scalar)
                .flatMap(count -> first(count.where(), test -> split(count, test))));
  }

  private static Optional<Expression> split(FlatSelect count, Expression condition) {
    Aggregate call = (Aggregate) count.value();
    List<Expression> choices = Comparison.alternatives(condition);
    List<Comparison> links =
        choices.stream()
            .flatMap(choice -> Correlation.link(choice, count.select().inputs()).stream())
            .toList();
    if (call.distinct()
        || choices.size() != 2
        || links.size() != 2
        || !links.get(0).right().equals(links.get(1).right())
        || !links.get(0).left().type().equals(links.get(1).left().type())
        || count.canFail(choices)) {
      return Optional.empty();
    }
    FlatSelect rows = count.withoutWhere(List.of(condition));
    Expression notCountedYet = Expressions.distinctFrom(links.get(0).left(), links.get(1).left());
    return Optional.of(
        Expressions.call(
            "+",
            rows.andWhere(List.of(choices.get(0))).total(call),
            rows.andWhere(List.of(choices.get(1), notCountedYet)).total(call)));
  }

  private static Optional<FlatSelect> count(FlatSelect block, Expression value) {
    return value instanceof Scalar scalar
        ? block
            .inner(scalar.query())
            .filter(
                count ->
                    Totals.isOneRow(count)
                        && count.value() instanceof Aggregate call
                        && call.is("count"))
        : Optional.empty();
  }
}
