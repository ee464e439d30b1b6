package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.not;

import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the columns, keys, aggregates and entries of WITH stand for at one place in a query.
 *
 * @param values by the class of the expression, since most are not worth hashing
 * @param guard holds whenever an expression is evaluated there, in SQL's order of evaluation
 */
record Valuation(
    Premises premises,
    Risks risks,
    @Nullable Valuation outer,
    Map<Class<?>, Map<Expression, Meaning>> values,
    Map<Cte.Id, Supplier<List<Summand>>> entries,
    Expr guard) {
  static Valuation outermost(Premises premises, Risks risks) {
    return new Valuation(premises, risks, null, Map.of(), Map.of(), TRUE);
  }

  /** With each of the names standing for the summand's value at its place. */
  Valuation with(List<? extends Expression> names, Summand row) {
    premises.spend(1 + names.size() / 8);
    Map<Class<?>, Map<Expression, Meaning>> own = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      own.computeIfAbsent(names.get(i).getClass(), sort -> new HashMap<>())
          .put(names.get(i), row.values().get(i));
    }
    return new Valuation(premises, risks, this, own, entries, guard);
  }

  Valuation withEntry(Cte.Id id, Supplier<List<Summand>> rows) {
    Map<Cte.Id, Supplier<List<Summand>>> more = new HashMap<>(entries);
    more.put(id, rows);
    return new Valuation(premises, risks, outer, values, more, guard);
  }

  Valuation where(Expr condition) {
    return new Valuation(premises, risks, outer, values, entries, and(guard, condition));
  }

  @Nullable Meaning find(Expression expression) {
    Map<Expression, Meaning> like = values.get(expression.getClass());
    Meaning own = like == null ? null : like.get(expression);
    return own != null || outer == null ? own : outer.find(expression);
  }

  /** Takes note that the query fails here if the condition holds. */
  void failsIf(Expr condition) {
    if (!condition.equals(FALSE)) {
      risks.failures.add(new Risks.Risk(guard, condition, TRUE));
    }
  }

  /** Takes note that the query fails here if the value is out of a range. */
  void overflowsIfBeyond(String range, Expr value) {
    Expr beyond = Logic.same(Symbol.plain("beyond " + range).of(value), TRUE);
    risks.mayOverflow = true;
    risks.overflows.add(new Risks.Risk(guard, beyond, TRUE));
  }

  /** Takes note that the engine has a choice at this node if the condition holds. */
  void choosesIf(Node node, Expr condition) {
    if (!new Reasoner(premises).proves(not(condition))) {
      risks.choices.add(new Risks.Risk(guard, condition, TRUE));
      risks.choosers.add(node);
    }
  }
}
