package dev.queryarena.sql.model;

import java.util.ArrayList;
import java.util.List;

/**
 * A part of a query's model: immutable, with every name resolved and every type known. {@link
 * Nodes} walks and transforms it.
 */
public sealed interface Node permits Expression, Relation, Source {
  /** It and all the nodes of a type below it, parents first, subqueries and views included. */
  default <T> List<T> all(Class<T> type) {
    List<T> found = new ArrayList<>();
    Nodes.walk(
        this,
        node -> {
          if (type.isInstance(node)) {
            found.add(type.cast(node));
          }
          return true;
        });
    return found;
  }
}
