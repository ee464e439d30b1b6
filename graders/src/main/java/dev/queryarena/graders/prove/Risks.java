package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.not;
import static dev.queryarena.graders.prove.Logic.tuple;

import com.google.common.collect.Sets;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scalar;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What a query may do besides returning its bag: fail, or break a tie. */
final class Risks {
  /**
   * Something that happens where a condition holds of some rows.
   *
   * @param guard what SQL's order of evaluation has made sure of by then
   * @param shield the other filters on those rows, which a plan may or may not have applied
   */
  record Risk(Expr guard, Expr condition, Expr shield) {
    Expr guarded() {
      return and(guard, condition);
    }

    Expr shielded() {
      return and(guard, condition, shield);
    }
  }

  final List<Risk> failures = new ArrayList<>();
  final Set<Risk> overflows = new LinkedHashSet<>();
  final Set<Risk> choices = new LinkedHashSet<>();
  final Set<Node> choosers = Sets.newIdentityHashSet();

  /** It has arithmetic or a conversion that may overflow. */
  boolean mayOverflow;

  /** It adds up floats, or may leave the range of dates. */
  boolean hasLooseEnds;

  /** Some rows were found not to exist, so what a plan may yet compute of them was not read. */
  boolean hasDeadCases;

  /** An inner ORDER BY was passed over, which PostgreSQL's own choices would follow. */
  boolean hasInnerOrder;

  /** Whether no plan for the query, whose risks these are, can do anything but return its bag. */
  boolean areNone(Relation query) {
    return failures.isEmpty()
        && choices.isEmpty()
        && !hasLooseEnds
        && !(hasDeadCases
            && query.all(Expression.class).stream()
                .anyMatch(part -> part instanceof Scalar || Effects.failsOnItsOperands(part)));
  }

  /** Takes note of filters that stand beside the failures from this one on. */
  void standBeside(int first, Expr filters) {
    for (int i = first; i < failures.size(); i++) {
      Risk risk = failures.get(i);
      if (!risk.condition.hasFold()) {
        Set<RowVariable> rows = risk.condition.rows();
        List<Expr> own =
            Logic.conjuncts(filters).stream()
                .filter(filter -> !filter.hasFold() && rows.containsAll(filter.rows()))
                .toList();
        failures.set(i, new Risk(risk.guard, risk.condition, and(risk.shield, and(own))));
      }
    }
  }

  /** Drops the failures that no plan can meet, whatever filters it has applied by then. */
  void dropHarmless(Premises premises) {
    failures.removeIf(
        risk ->
            !risk.condition().hasFold() && new Reasoner(premises).proves(not(risk.condition())));
  }

  /**
   * Whether the other query runs each of this one's risks on the same databases. An overflow need
   * only be of a value that the other computes too, if for other rows.
   */
  boolean areAmong(Risks other, Premises premises) {
    return choosers.size() <= other.choosers.size()
        && imply(choices, other.choices, Risk::guarded, premises)
        && imply(failures, other.failures, Risk::guarded, premises)
        && (other.failures.stream().allMatch(risk -> risk.shield.equals(Expr.TRUE))
            || imply(failures, other.failures, Risk::shielded, premises))
        && (imply(overflows, other.overflows, Risk::condition, premises)
            || imply(overflows, other.overflows, Risk::guarded, premises));
  }

  private static boolean imply(
      Collection<Risk> risks,
      Collection<Risk> others,
      Function<Risk, Expr> when,
      Premises premises) {
    if (risks.isEmpty()) {
      return true;
    }
    List<Expr> theirs = branches(others, when);
    List<Expr> own = branches(risks, when).stream().filter(each -> !theirs.contains(each)).toList();
    return Containment.isWithin(new Reasoner(premises), own, theirs);
  }

  private static List<Expr> branches(Collection<Risk> risks, Function<Risk, Expr> when) {
    return risks.stream()
        .map(when)
        .distinct()
        .map(
            formula ->
                new Summand(List.copyOf(formula.rows()), formula, tuple(), List.of()).close())
        .distinct()
        .toList();
  }
}
