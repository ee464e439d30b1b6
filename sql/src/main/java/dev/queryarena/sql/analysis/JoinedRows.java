package dev.queryarena.sql.analysis;

import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rows that FROM and WHERE make, with the joins taken apart.
 *
 * @param conditions what is true of every row: WHERE, and the ON of each inner join that is not on
 *     the optional side of an outer one
 * @param padded the sources that an outer join may fill with NULLs
 * @param outerJoins those inside others first
 */
public record JoinedRows(
    List<Source> leaves, List<Expression> conditions, List<Source> padded, List<Join> outerJoins) {
  public static JoinedRows of(Select select) {
    return of(select.from(), select.where());
  }

  public static JoinedRows of(List<Source> from, Expression where) {
    JoinedRows rows =
        new JoinedRows(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    from.forEach(source -> rows.add(source, false));
    rows.conditions.addAll(Expressions.conjuncts(where));
    return new JoinedRows(
        List.copyOf(rows.leaves),
        List.copyOf(rows.conditions),
        List.copyOf(rows.padded),
        List.copyOf(rows.outerJoins));
  }

  /** The parts of a SELECT's WHERE and of every ON, even those that not every row meets. */
  public static List<Expression> conditionsOf(Select select) {
    return Stream.concat(
            Stream.of(select.where()),
            select.from().stream()
                .flatMap(source -> Nodes.outsideSubqueries(source, Join.class).stream())
                .map(Join::condition))
        .flatMap(condition -> Expressions.conjuncts(condition).stream())
        .toList();
  }

  /** The source that declares the column; empty for a column of a query around this one. */
  public Optional<Source> sourceOf(Column column) {
    return leaves.stream().filter(leaf -> leaf.columns().contains(column)).findFirst();
  }

  public boolean isPadded(Source leaf) {
    return padded.contains(leaf);
  }

  private void add(Source source, boolean optional) {
    if (!(source instanceof Join join)) {
      leaves.add(source);
      if (optional) {
        padded.add(source);
      }
      return;
    }
    add(join.left(), optional || join.kind().keepsRight());
    add(join.right(), optional || join.kind().keepsLeft());
    if (join.kind() != Join.Kind.INNER) {
      outerJoins.add(join);
    } else if (!optional) {
      conditions.addAll(Expressions.conjuncts(join.condition()));
    }
  }
}
