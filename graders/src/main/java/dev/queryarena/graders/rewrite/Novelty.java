package dev.queryarena.graders.rewrite;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Values;
import java.util.Set;

/**
 * Tells whether an answer has room to remember anything. One that only rearranges the constants and
 * functions of the task's own queries, and is no larger than they are, has nothing in which to keep
 * a result or the marks of a workload. Thread-safe.
 */
final class Novelty {
  /** What nearly any rewrite may need, and which tells nothing. */
  private static final Set<Object> COMMON = Set.of(0L, 1L, true, false, "coalesce");

  private final Multiset<Object> words;
  private final int nodes;

  Novelty(Relation slow, Relation best) {
    words = HashMultiset.create(Multisets.union(words(slow), words(best)));
    nodes = slow.all(Node.class).size() + best.all(Node.class).size();
  }

  boolean isIn(Relation answer) {
    return answer.all(Node.class).size() > nodes
        || !Multisets.containsOccurrences(words, words(answer));
  }

  private static Multiset<Object> words(Relation query) {
    Multiset<Object> words = HashMultiset.create();
    for (Node node : query.all(Node.class)) {
      if (node instanceof Literal literal && literal.value() != null) {
        words.add(literal.value());
      } else if (node instanceof Values values) {
        words.add(Values.class, values.rows().size());
      } else if (node instanceof Expression value && !Expressions.isComparison(value)) {
        Expressions.routine(value).ifPresent(routine -> words.add(routine.name()));
      }
    }
    words.removeAll(COMMON);
    return words;
  }
}
