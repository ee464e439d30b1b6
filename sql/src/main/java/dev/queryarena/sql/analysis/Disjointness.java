package dev.queryarena.sql.analysis;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Or;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Tells when no row can pass two conditions at once. When in doubt, one can. */
public final class Disjointness {
  private Disjointness() {}

  public static boolean holds(Expression one, Expression other) {
    return excludes(one, part -> excludes(other, otherPart -> contradict(part, otherPart)));
  }

  /** Whether every way to make the condition true goes through a part that is ruled out. */
  private static boolean excludes(Expression condition, Predicate<Expression> isRuledOut) {
    if (condition instanceof And and) {
      return and.operands().stream().anyMatch(part -> excludes(part, isRuledOut));
    }
    return (condition instanceof Or || condition instanceof InList)
        ? Comparison.alternatives(condition).stream().allMatch(part -> excludes(part, isRuledOut))
        : isRuledOut.test(condition);
  }

  private static boolean contradict(Expression one, Expression other) {
    return demandsNull(one, other)
        || demandsNull(other, one)
        || Comparison.readings(one).stream()
            .anyMatch(a -> Comparison.readings(other).stream().anyMatch(b -> noValuePasses(a, b)));
  }

  private static boolean demandsNull(Expression test, Expression other) {
    return test instanceof Is is
        && is.test() == Is.Test.NULL
        && !is.operand().type().equals(Type.RECORD)
        && Strictness.rejects(other, is.operand()::equals);
  }

  private static boolean noValuePasses(Comparison one, Comparison other) {
    if (!one.left().equals(other.left())) {
      return false;
    }
    Optional<Integer> order =
        one.right().equals(other.right())
            ? Optional.of(0)
            : Comparison.order(one.right(), other.right());
    // With the bounds at 0 and at twice their order, seven points stand for all values.
    return order
        .map(
            sign ->
                IntStream.rangeClosed(-3, 3)
                    .noneMatch(x -> one.holds(x) && other.holds(x + 2 * sign)))
        .orElseGet(() -> one.isEquality() && !other.withLeft(one.right()).outcome().orElse(true));
  }
}
