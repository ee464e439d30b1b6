package dev.queryarena.agents.rules.edit;

import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.hasSubquery;
import static dev.queryarena.sql.model.Expressions.and;
import static dev.queryarena.sql.model.Expressions.conjuncts;
import static dev.queryarena.sql.model.Expressions.disjuncts;
import static dev.queryarena.sql.model.Expressions.or;

import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.analysis.Equality;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Or;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Works with the conditions of a clause as a list, all of which must hold. */
public final class Conditions {
  private Conditions() {}

  /** The conditions that the other list lacks, however a comparison is turned. */
  public static List<Expression> minus(List<Expression> conditions, List<Expression> others) {
    return conditions.stream().filter(isAmong(others).negate()).toList();
  }

  public static List<Expression> common(List<Expression> conditions, List<Expression> others) {
    return conditions.stream().filter(isAmong(others)).toList();
  }

  public static List<Expression> distinct(List<Expression> conditions) {
    List<Expression> kept = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    for (Expression condition : conditions) {
      if (seen.add(key(condition))
          && !(hasSubquery(condition)
              && kept.stream().anyMatch(other -> Nodes.alike(condition, other)))) {
        kept.add(condition);
      }
    }
    return kept;
  }

  public static boolean same(List<Expression> one, List<Expression> other) {
    return minus(one, other).isEmpty() && minus(other, one).isEmpty();
  }

  /** What all the choices share, and can be tested ahead of the rest, which may be its guard. */
  public static List<Expression> shared(List<List<Expression>> choices, Facts facts) {
    return choices.stream().reduce(Conditions::common).orElseThrow().stream()
        .filter(condition -> !Effects.canFail(condition, facts))
        .toList();
  }

  /** What holds where any of the choices does, with what they share written once. */
  public static List<Expression> either(List<List<Expression>> choices, Facts facts) {
    List<Expression> shared = shared(choices, facts);
    List<Expression> rests = choices.stream().map(choice -> and(minus(choice, shared))).toList();
    return rests.contains(Literal.TRUE) ? shared : concat(shared, List.of(or(rests)));
  }

  public static Expression isNull(Expression value) {
    return new Is(value, Is.Test.NULL);
  }

  public static Expression isNotNull(Expression value) {
    return new Is(value, Is.Test.NOT_NULL);
  }

  /** Whether it may treat values differently that group together, such as 1.0 and 1.00. */
  public static boolean splitsGroups(Expression condition) {
    boolean onlyCompares =
        Comparison.readings(condition).stream()
            .anyMatch(test -> test.left() instanceof Column && test.right() instanceof Literal);
    return !onlyCompares && !areIdentities(Nodes.freeColumns(condition));
  }

  /** Whether equal values of each cannot be told apart. */
  public static boolean areIdentities(Collection<? extends Expression> values) {
    return values.stream().allMatch(value -> Equality.isIdentity(value.sizedType()));
  }

  /**
   * Rewrites the condition or else the first part under its ANDs and ORs that can be. A filter
   * cannot tell NULL from FALSE in these places, so a rewrite need only keep where a part is true.
   */
  static Optional<Expression> rewrite(
      Expression condition, Function<Expression, Optional<Expression>> rewrite) {
    Optional<Expression> whole = rewrite.apply(condition);
    if (whole.isPresent() || !(condition instanceof And || condition instanceof Or)) {
      return whole;
    }
    List<Expression> parts =
        new ArrayList<>(condition instanceof And ? conjuncts(condition) : disjuncts(condition));
    for (int i = 0; i < parts.size(); i++) {
      Optional<Expression> part = rewrite(parts.get(i), rewrite);
      if (part.isPresent()) {
        parts.set(i, part.get());
        return Optional.of(condition instanceof And ? and(parts) : or(parts));
      }
    }
    return Optional.empty();
  }

  private static Predicate<Expression> isAmong(List<Expression> others) {
    Set<Object> plain = others.stream().map(Conditions::key).collect(Collectors.toSet());
    List<Expression> nested = others.stream().filter(Edits::hasSubquery).toList();
    return condition ->
        plain.contains(key(condition))
            || nested.stream().anyMatch(other -> Nodes.alike(condition, other));
  }

  private static Object key(Expression condition) {
    List<Comparison> readings = Comparison.readings(condition);
    return readings.isEmpty() ? condition : Set.copyOf(readings);
  }
}
