package dev.queryarena.graders.search.mutate;

import com.google.common.collect.Sets;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.With;
import dev.queryarena.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Queries that differ from a given one by a single mistake of the kind that rewrites make. Some do
 * not run, and some change nothing.
 */
@SuppressWarnings("ReferenceEquality") // A mistake is made in one place.
public final class Mutants {
  /** A longer list is thinned out evenly. */
  private static final int MAX_MUTANTS = 150;

  private record Mutation(Node node, Node replacement) {}

  private final Facts facts;
  private final List<Mutation> mutations = new ArrayList<>();
  private final Set<Node> visited = Sets.newIdentityHashSet();

  /** A mistake in a group's key must be made wherever the key is used. */
  private final Set<Node> inGroupKeys = new HashSet<>();

  private Mutants(Relation root) {
    this.facts = Facts.of(root);
  }

  public static List<Query> of(Query query, Schema schema) {
    Relation root = query.model(schema);
    Mutants mutants = new Mutants(root);
    mutants.visit(root, JoinedRows.of(List.of(), Literal.TRUE));
    List<Mutation> all = mutants.mutations;
    new ClauseMistakes(mutants.facts, mutants::add).inResult(root);
    int count = Math.min(all.size(), MAX_MUTANTS);
    Query unchanged = Query.of(root, schema);
    return IntStream.range(0, count)
        .mapToObj(i -> all.get((int) ((long) i * all.size() / count)))
        .map(mutation -> Query.of(mutants.apply(mutation, root), schema))
        .filter(mutant -> !mutant.equals(unchanged))
        .distinct()
        .toList();
  }

  /** The rows are those of the SELECT around the node, before any condition. */
  private void visit(Node node, JoinedRows around) {
    if (!visited.add(node)) {
      return;
    }
    JoinedRows rows = around;
    if (node instanceof Select select) {
      JoinedRows joined = JoinedRows.of(select);
      rows = new JoinedRows(joined.leaves(), List.of(), joined.padded(), joined.outerJoins());
      select.groupKeys().forEach(key -> inGroupKeys.addAll(key.all(Expression.class)));
    } else if (node instanceof With with) {
      with.ctes().stream().filter(Cte::recursive).forEach(cte -> inRecursion(cte.query()));
    }
    new ClauseMistakes(facts, this::add).in(node, rows);
    if (node instanceof Expression expression) {
      ExpressionMistakes mistakes = new ExpressionMistakes(expression, made -> add(node, made));
      mistakes.subtle();
      mistakes.blatant();
    }
    for (Node child : Nodes.children(node)) {
      visit(child, rows);
    }
  }

  /** The step gets only another bound: any other mistake could make it endless. */
  private void inRecursion(Relation query) {
    if (query instanceof With with) {
      inRecursion(with.body());
    } else if (query instanceof SetOperation union) {
      visited.add(union);
      visited.addAll(union.right().all(Node.class));
      visit(union.left(), JoinedRows.of(List.of(), Literal.TRUE));
      for (Call test : union.right().all(Call.class)) {
        if (test.is("<") || test.is("<=")) {
          new ExpressionMistakes(test, made -> add(test, made)).subtle();
        }
      }
    }
  }

  private void add(Node node, Supplier<? extends Node> mistake) {
    try {
      Node made = mistake.get();
      mutations.add(
          new Mutation(
              node,
              node instanceof Expression old
                  ? Conversions.convert((Expression) made, old.type())
                  : made));
    } catch (SqlError notForTheseTypes) {
      // Nobody could make this mistake.
    }
  }

  private Relation apply(Mutation mutation, Relation root) {
    Node target = mutation.node();
    boolean everywhere = target instanceof Expression && inGroupKeys.contains(target);
    return (Relation)
        Nodes.descend(
            root,
            (node, children) ->
                node == target || (everywhere && target.equals(node))
                    ? mutation.replacement()
                    : children.apply(node));
  }
}
