package dev.queryarena.sql.bind;

import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.WholeRow;
import dev.queryarena.sql.syntax.SqlError;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Checks that a grouped SELECT reads its rows only through keys and aggregates. */
final class GroupingCheck {
  private final Select select;
  private final Scope scope;
  private final List<Expression> keys;

  /** The columns of the tables whose primary key is in every grouping set. */
  private final Set<Column> dependent = new HashSet<>();

  GroupingCheck(Select select, Scope scope) {
    this.select = select;
    this.scope = scope;
    this.keys = select.groupKeys();
    for (Source leaf : select.leaves()) {
      if (leaf instanceof Scan scan && !scan.table().primaryKey().isEmpty()) {
        List<Column> key = scan.table().primaryKey().stream().map(scan::column).toList();
        if (select.groupingSets().stream().allMatch(set -> set.containsAll(key))) {
          dependent.addAll(scan.columns());
        }
      }
    }
  }

  /** Checks its results, and the keys of its named windows, which may be unused. */
  void check(List<Expression> windowKeys) {
    Stream.concat(select.results().stream(), windowKeys.stream())
        .forEach(result -> check(result, false));
  }

  private void check(Node root, boolean inSubquery) {
    Nodes.walk(
        root,
        node -> {
          if (node instanceof Relation && !inSubquery) {
            check(node, true);
            return false;
          }
          return !(node instanceof Expression expression) || !isGrouped(expression, inSubquery);
        });
  }

  /** False if that depends on its parts. */
  private boolean isGrouped(Expression expression, boolean inSubquery) {
    if (expression instanceof Aggregate aggregate && scope.owns(aggregate)) {
      if (aggregate.routine().has(Trait.WITHIN_GROUP)) {
        aggregate.arguments().forEach(direct -> check(direct, inSubquery));
      }
      return true;
    } else if (expression instanceof Call grouping && scope.owns(grouping)) {
      if (!grouping.arguments().stream().allMatch(this::isKey)) {
        throw SqlError.invalid(
            "arguments to GROUPING must be grouping expressions of the associated query level");
      }
      return true;
    }
    // In a subquery, PostgreSQL matches only plain columns with the keys.
    List<Column> columns =
        expression instanceof Column column
            ? List.of(column)
            : expression instanceof WholeRow row ? row.columns() : List.of();
    if ((!inSubquery || !columns.isEmpty()) && isKey(expression)) {
      return true;
    }
    for (Column column : columns) {
      if (scope.owns(column) && !dependent.contains(column)) {
        throw SqlError.invalid(
            "column \""
                + column
                + "\" must appear in the GROUP BY clause or be used in an aggregate function");
      }
    }
    return !columns.isEmpty();
  }

  private boolean isKey(Expression expression) {
    return keys.stream().anyMatch(key -> Nodes.alike(key, expression));
  }
}
