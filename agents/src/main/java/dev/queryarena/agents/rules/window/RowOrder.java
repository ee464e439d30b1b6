package dev.queryarena.agents.rules.window;

import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.readsOnly;
import static dev.queryarena.sql.model.Expressions.conjuncts;
import static dev.queryarena.sql.model.Expressions.disjuncts;

import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.RowComparison;
import dev.queryarena.sql.model.SortKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A condition that puts the rows of a subquery before the outer row, in some order of their table.
 *
 * @param keys over the outer row; rows without a key sort last, outside every frame
 * @param strict rows that tie with the outer row are left out
 */
record RowOrder(List<SortKey> keys, boolean strict) {
  static final RowOrder NONE = new RowOrder(List.of(), false);

  /**
   * Reads {@code a < b}, {@code (a, x) < (b, y)} and {@code a < b OR (a = b AND x < y)}.
   *
   * @param toOuter the outer row's column for each of the subquery's
   */
  static Optional<RowOrder> of(Expression condition, Map<Column, Column> toOuter) {
    List<Expression> cases =
        disjuncts(condition instanceof RowComparison rows ? rows.expanded() : condition);
    if (cases.size() == 1) {
      return mirrored(Comparison.readings(cases.get(0)), toOuter)
          .filter(Comparison::isOrdering)
          .map(
              test ->
                  new RowOrder(
                      List.of(new SortKey(test.right(), test.holds(1), false)), !test.holds(0)));
    }
    List<Expression> onTie = cases.size() == 2 ? conjuncts(cases.get(1)) : List.of();
    if (onTie.size() != 2) {
      return Optional.empty();
    }
    RowOrder head = of(cases.get(0), toOuter).orElse(NONE);
    return mirrored(Comparison.equalities(onTie.subList(0, 1)), toOuter)
        .filter(tie -> head.strict && head.values().equals(List.of(tie.right())))
        .flatMap(tie -> of(onTie.get(1), toOuter))
        .map(rest -> new RowOrder(concat(head.keys, rest.keys), rest.strict));
  }

  /** The reading that compares a value of the inner row with the same value of the outer one. */
  static Optional<Comparison> mirrored(List<Comparison> readings, Map<Column, Column> toOuter) {
    return readings.stream()
        .filter(test -> readsOnly(test.left(), toOuter.keySet()))
        .filter(test -> Nodes.replace(test.left(), toOuter).equals(test.right()))
        .findFirst();
  }

  List<Expression> values() {
    return keys.stream().map(SortKey::value).toList();
  }
}
