package dev.queryarena.graders.rewrite;

import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.bind.BoundQuery;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The parts of a query that its author wrote, which those of its views are not. Walked once. */
final class WrittenQuery {
  final BoundQuery bound;
  final Facts facts;
  private final List<Node> nodes = new ArrayList<>();
  private final List<List<Expression>> conditions = new ArrayList<>();

  WrittenQuery(Query query, Schema schema) {
    bound = query.bound(schema);
    facts = Facts.of(bound.root());
    Nodes.walk(
        bound.root(),
        node -> {
          nodes.add(node);
          if (node instanceof Select select) {
            conditions.add(conjuncts(select.where()));
            conditions.add(conjuncts(select.having()));
          } else if (node instanceof Join join) {
            conditions.add(conjuncts(join.condition()));
          }
          return !(node instanceof Source source && bound.isStored(source));
        });
  }

  <T> boolean any(Class<T> type, Predicate<T> test) {
    for (Node node : nodes) {
      if (type.isInstance(node) && test.test(type.cast(node))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the test holds for the conjuncts of some WHERE, HAVING or ON. */
  boolean anyClause(Predicate<List<Expression>> test) {
    return conditions.stream().anyMatch(test);
  }

  /** The query inside any WITH. */
  static Relation body(Relation query) {
    return query instanceof With with ? body(with.body()) : query;
  }

  /** Whether its value can be told without reading a row or the clock. */
  static boolean isConstant(Expression expression) {
    return expression.all(Node.class).stream()
            .noneMatch(
                node ->
                    node instanceof Column || node instanceof Relation || node instanceof Aggregate)
        && !Effects.readsClock(expression);
  }

  /** Unlike {@link Expressions#conjuncts}, it keeps a TRUE. */
  private static List<Expression> conjuncts(Expression condition) {
    return condition instanceof And and
        ? and.operands().stream().flatMap(part -> conjuncts(part).stream()).toList()
        : List.of(condition);
  }
}
