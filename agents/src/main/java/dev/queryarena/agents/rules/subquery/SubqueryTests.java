package dev.queryarena.agents.rules.subquery;

import static dev.queryarena.agents.rules.edit.Conditions.minus;
import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.sql.model.Expressions.and;
import static dev.queryarena.sql.model.Expressions.conjuncts;
import static dev.queryarena.sql.model.Expressions.disjuncts;
import static dev.queryarena.sql.model.Expressions.not;
import static dev.queryarena.sql.model.Expressions.or;

import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.Correlation;
import dev.queryarena.agents.rules.edit.DerivedBuilder;
import dev.queryarena.agents.rules.edit.Existence;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Rewrites IN, EXISTS, ANY and ALL in WHERE, where NULL is as good as FALSE. */
final class SubqueryTests {
  private SubqueryTests() {}

  static Optional<Expression> inToExists(FlatSelect block, Expression test) {
    return Existence.ofIn(block, test).map(matches -> matches.rows().exists());
  }

  static Optional<Expression> existsToIn(FlatSelect block, Expression test) {
    return Existence.of(block, test)
        .filter(existence -> !existence.negated())
        .flatMap(existence -> Correlation.of(existence.rows()))
        .filter(correlation -> correlation.outerKeys().size() == 1)
        .map(
            correlation -> {
              Expression key = correlation.innerKeys().get(0);
              Select list =
                  correlation
                      .rows()
                      .rows()
                      .withOutputs(List.of(Output.of(DerivedBuilder.nameOf(key), key)));
              return Quantified.in(correlation.outerKeys(), Nodes.copy(list));
            });
  }

  /**
   * NOT EXISTS runs as an anti-join. It differs from NOT IN on NULLs, so where the schema allows
   * one, a further test says what NOT IN would do with it.
   */
  static Optional<Expression> notInToNotExists(FlatSelect block, Expression test) {
    Existence matches = test instanceof Not ? Existence.ofIn(block, not(test)).orElse(null) : null;
    if (matches == null) {
      return Optional.empty();
    }
    Quantified in = (Quantified) not(test);
    FlatSelect list = block.inner(in.query()).orElseThrow();
    boolean soughtIsKnown = in.operands().stream().allMatch(block::neverNull);
    boolean listIsKnown = list.values().stream().allMatch(list::neverNull);
    if (in.operands().size() > 1 && !(soughtIsKnown && listIsKnown)) {
      return Optional.empty();
    }
    return Optional.of(
        and(
            not(matches.rows().exists()),
            listIsKnown
                ? Literal.TRUE
                : not(list.andWhere(List.of(Conditions.isNull(list.value()))).exists()),
            soughtIsKnown
                ? Literal.TRUE
                : or(Conditions.isNotNull(in.operands().get(0)), not(list.exists()))));
  }

  static Optional<Expression> quantifierToExtreme(FlatSelect block, Expression test) {
    if (!(test instanceof Quantified quantified)) {
      return Optional.empty();
    }
    boolean ofAll = quantified.all();
    FlatSelect list = block.inner(quantified.query()).filter(FlatSelect::isSimple).orElse(null);
    Comparison comparison =
        Comparison.readings(quantified.test()).stream()
            .findFirst()
            .filter(Comparison::isOrdering)
            .orElse(null);
    if (list == null
        || comparison == null
        || !Totals.hasExtremes(list.value().type())
        || list.canFail(list.values())
        || (ofAll && !(list.neverNull(list.value()) && block.neverNull(comparison.left())))) {
      return Optional.empty();
    }
    Aggregate extreme =
        Expressions.aggregate(ofAll == comparison.holds(1) ? "max" : "min", list.value());
    Expression compared = comparison.withRight(list.total(extreme)).toExpression();
    // ALL is true of no rows, where the extreme is NULL.
    return Optional.of(ofAll ? Expressions.coalesce(compared, Literal.TRUE) : compared);
  }

  /** Two EXISTS under OR, or two NOT EXISTS under AND, over the same tables become one. */
  static Optional<Expression> merge(FlatSelect block, Expression condition) {
    boolean negated = condition instanceof And;
    List<Expression> tests = new ArrayList<>(negated ? conjuncts(condition) : disjuncts(condition));
    List<Optional<Existence>> existences =
        tests.stream()
            .map(test -> Existence.of(block, test).filter(e -> e.negated() == negated))
            .toList();
    for (int later = 1; later < tests.size(); later++) {
      Optional<Existence> second = existences.get(later);
      for (int earlier = 0; earlier < later && second.isPresent(); earlier++) {
        Optional<Expression> merged =
            existences.get(earlier).flatMap(one -> either(one, second.get().rows()));
        if (merged.isPresent()) {
          tests.set(earlier, merged.get());
          tests.remove(later);
          return Optional.of(negated ? and(tests) : or(tests));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Expression> either(Existence one, FlatSelect other) {
    return other
        .alignedTo(one.rows())
        .map(aligned -> List.of(one.rows().where(), aligned.where()))
        // With nothing in common, one lookup could serve neither.
        .filter(choices -> !Conditions.shared(choices, other.facts()).isEmpty())
        .map(choices -> one.where(Conditions.either(choices, other.facts())));
  }

  /** An EXISTS that is linked to the outer row by an OR becomes one EXISTS for each link. */
  static Optional<Expression> split(FlatSelect block, Expression test) {
    return Existence.of(block, test)
        .flatMap(
            existence -> first(existence.rows().where(), condition -> split(existence, condition)));
  }

  private static Optional<Expression> split(Existence existence, Expression condition) {
    FlatSelect rows = existence.rows();
    List<Expression> links = disjuncts(condition);
    if (links.size() < 2
        || rows.canFail(links)
        || links.stream()
            .anyMatch(link -> rows.select().inputs().containsAll(Nodes.freeColumns(link)))) {
      return Optional.empty();
    }
    List<Expression> others = minus(rows.where(), List.of(condition));
    List<Expression> tests =
        links.stream().map(link -> existence.where(concat(List.of(link), others))).toList();
    return Optional.of(existence.negated() ? and(tests) : or(tests));
  }
}
