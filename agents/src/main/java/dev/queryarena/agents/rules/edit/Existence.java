package dev.queryarena.agents.rules.edit;

import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.sql.model.Expressions.not;

import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Quantified;
import java.util.List;
import java.util.Optional;

/** EXISTS or NOT EXISTS over a SELECT that only joins and filters. */
public record Existence(FlatSelect rows, boolean negated) {
  public static Optional<Existence> of(FlatSelect block, Expression condition) {
    boolean negated = condition instanceof Not;
    return (negated ? not(condition) : condition) instanceof Exists exists
        ? block
            .inner(exists.query())
            .filter(FlatSelect::isSimple)
            .map(rows -> new Existence(rows, negated))
        : Optional.empty();
  }

  /** The EXISTS that is true in the same rows as an IN. */
  public static Optional<Existence> ofIn(FlatSelect block, Expression condition) {
    if (!(condition instanceof Quantified in) || !in.isIn()) {
      return Optional.empty();
    }
    return block
        .inner(in.query())
        .filter(list -> list.isSimple() && !list.canFail(concat(list.values(), in.operands())))
        .map(
            list ->
                list.withWhere(
                    concat(List.of(Nodes.replace(in.test(), list.definitions())), list.where())))
        .map(matches -> new Existence(matches, false));
  }

  /** The same test of the same tables, under other conditions. */
  public Expression where(List<Expression> conditions) {
    Expression exists = rows.withWhere(conditions).exists();
    return negated ? not(exists) : exists;
  }
}
