package dev.queryarena.graders.consistency;

import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Select;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A WHERE clause divided into the predicate under test and the conditions that stay in force.
 * Conditions that join a comma-separated FROM list always stay: without them, the unfiltered query
 * would be a Cartesian product.
 */
record TestedFilter(Expression predicate, Expression kept) {
  /** All the filters at once, then each alone, for when the unfiltered result is too large. */
  static List<TestedFilter> of(Select select) {
    List<Expression> conditions = Expressions.conjuncts(select.where());
    List<Expression> filters = conditions.stream().filter(c -> !joins(select, c)).toList();
    return Stream.concat(Stream.of(filters), filters.stream().map(List::of))
        .filter(tested -> !tested.isEmpty())
        .distinct()
        .map(
            tested ->
                new TestedFilter(
                    Expressions.and(tested),
                    Expressions.and(conditions.stream().filter(c -> !tested.contains(c)).toList())))
        .toList();
  }

  private static boolean joins(Select select, Expression condition) {
    boolean hasProduct =
        select.from().size() > 1
            || select.from().stream()
                .flatMap(source -> Nodes.outsideSubqueries(source, Join.class).stream())
                .anyMatch(join -> join.condition().equals(Literal.TRUE));
    Set<Column> read = Nodes.freeColumns(condition);
    return hasProduct
        && select.leaves().stream().filter(s -> !Collections.disjoint(s.columns(), read)).count()
            > 1;
  }

  /** The conditions that stay, and one more. */
  Expression keptAnd(Expression condition) {
    return Expressions.and(kept, condition);
  }
}
