package dev.queryarena.agents.rules.edit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Subquery;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Small questions and steps that all rules share. */
public final class Edits {
  private Edits() {}

  /** The result for the first candidate that has one. */
  public static <T, R> Optional<R> first(
      Collection<? extends T> candidates, Function<T, Optional<R>> attempt) {
    return candidates.stream().map(attempt).flatMap(Optional::stream).findFirst();
  }

  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  public static boolean readsAny(Node node, Collection<Column> columns) {
    return !Collections.disjoint(Nodes.freeColumns(node), columns);
  }

  /** Whether it reads some of the columns, and no others. */
  public static boolean readsOnly(Node node, Collection<Column> columns) {
    Set<Column> read = Nodes.freeColumns(node);
    return !read.isEmpty() && columns.containsAll(read);
  }

  public static boolean hasSubquery(Node node) {
    return !node.all(Subquery.class).isEmpty();
  }

  /** The nodes of a type in the clauses of a SELECT, but none from the queries inside it. */
  public static <T> List<T> ownNodes(Select select, Class<T> type) {
    return Nodes.children(select).stream()
        .flatMap(clause -> Nodes.outsideSubqueries(clause, type).stream())
        .toList();
  }

  /**
   * Replaces expressions, each by a value converted to its type, but not in the queries inside,
   * where {@code count(*)} is another count.
   */
  public static Node replaceOwn(Node root, Map<? extends Expression, Expression> values) {
    return Nodes.descend(
        root,
        (node, children) -> {
          if (node instanceof Expression old && values.containsKey(old)) {
            return Conversions.convert(requireNonNull(values.get(old)), old.type());
          }
          return node instanceof Relation && !node.equals(root) ? node : children.apply(node);
        });
  }

  /** Each key with the value at its position. */
  public static <K, V> Map<K, V> pairs(List<? extends K> keys, List<? extends V> values) {
    Map<K, V> pairs = new LinkedHashMap<>();
    Streams.forEachPair(keys.stream(), values.stream(), pairs::put);
    return pairs;
  }
}
