package dev.queryarena.sql.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Walks and transforms models. A transformation keeps each node that it does not change, and must
 * give an expression for an expression of the same type, a source for a source, and a relation for
 * a relation.
 */
public final class Nodes {
  private Nodes() {}

  /** Visits parents first, and skips the children of a node for which the visitor says false. */
  public static void walk(Node root, Predicate<Node> visitor) {
    descend(root, (node, children) -> visitor.test(node) ? children.apply(node) : node);
  }

  public static List<Node> children(Node node) {
    List<Node> children = new ArrayList<>();
    mapChildren(
        node,
        child -> {
          children.add(child);
          return child;
        });
    return children;
  }

  /** The nodes of a type in an expression or source, but none from the queries inside it. */
  public static <T> List<T> outsideSubqueries(Node root, Class<T> type) {
    List<T> found = new ArrayList<>();
    walk(
        root,
        node -> {
          if (type.isInstance(node)) {
            found.add(type.cast(node));
          }
          return !(node instanceof Relation);
        });
    return found;
  }

  /** The node with each direct child replaced by what the function makes of it. */
  public static Node mapChildren(Node node, UnaryOperator<Node> function) {
    return new Rebuilder(function).rebuild(node);
  }

  /** Applies a rule to each node, children first. */
  public static Expression transform(Expression root, UnaryOperator<Node> rule) {
    return (Expression) descend(root, (node, children) -> rule.apply(children.apply(node)));
  }

  /** Applies a rule to each node, children first. */
  public static Relation transform(Relation root, UnaryOperator<Node> rule) {
    return (Relation) descend(root, (node, children) -> rule.apply(children.apply(node)));
  }

  /**
   * Puts other nodes in the place of the map's keys, parents first. It does not look inside what it
   * puts in, and leaves columns as they are where they are declared.
   */
  @SuppressWarnings("unchecked") // As the class's contract says, a node keeps its sort.
  public static <T extends Node> T replace(
      T root, Map<? extends Node, ? extends Node> replacements) {
    Set<Class<?>> classes = new HashSet<>();
    replacements.keySet().forEach(key -> classes.add(key.getClass()));
    return (T)
        descend(
            root,
            (node, children) -> {
              Node replacement = classes.contains(node.getClass()) ? replacements.get(node) : null;
              return replacement != null ? replacement : children.apply(node);
            });
  }

  /** The columns that it reads and does not declare itself, in the order of their first use. */
  public static Set<Column> freeColumns(Node root) {
    Set<Column> free = new LinkedHashSet<>();
    Set<Column> declared = new HashSet<>();
    walk(
        root,
        node -> {
          if (node instanceof Column column) {
            free.add(column);
          } else if (node instanceof Source source && !(node instanceof Join)) {
            declared.addAll(source.columns());
          }
          return true;
        });
    free.removeAll(declared);
    return free;
  }

  /** The columns that it and the nodes below it declare. */
  public static List<Column> declaredColumns(Node root) {
    List<Column> declared = new ArrayList<>();
    walk(
        root,
        node -> {
          if (node instanceof Relation relation && !(node instanceof With)) {
            declared.addAll(relation.columns());
          } else if (node instanceof Source source
              && !(node instanceof Join)
              && !(node instanceof Derived)) {
            declared.addAll(source.columns());
          }
          return true;
        });
    return declared;
  }

  /** A copy that declares new columns and entries of WITH, so that both can be in one query. */
  public static <T extends Node> T copy(T root) {
    Map<Object, Object> renamed = new HashMap<>();
    declaredColumns(root).forEach(column -> renamed.put(column, column.fresh()));
    ids(root).forEach(id -> renamed.put(id, new Cte.Id(id.name())));
    return rename(root, renamed, UnaryOperator.identity());
  }

  /** Whether the two are equal but for their aliases and the columns that each declares. */
  public static boolean alike(Node first, Node second) {
    if (first.getClass() != second.getClass()
        || first instanceof Column
        || first instanceof Literal) {
      return first.equals(second);
    }
    List<Column> columns = declaredColumns(first);
    if (columns.isEmpty() && first instanceof Expression) {
      return first.equals(second);
    }
    List<Object> firsts = Stream.<Object>concat(columns.stream(), ids(first).stream()).toList();
    List<Object> seconds =
        Stream.<Object>concat(declaredColumns(second).stream(), ids(second).stream()).toList();
    Map<Object, Object> renamed = new HashMap<>();
    for (int i = 0; i < firsts.size(); i++) {
      if (firsts.size() != seconds.size()
          || firsts.get(i).getClass() != seconds.get(i).getClass()) {
        return false;
      }
      renamed.put(seconds.get(i), firsts.get(i));
    }
    return rename(first, Map.of(), alias -> "").equals(rename(second, renamed, alias -> ""));
  }

  private static List<Cte.Id> ids(Node root) {
    return root.all(With.class).stream()
        .flatMap(with -> with.ctes().stream())
        .map(Cte::id)
        .toList();
  }

  /** One step down a tree, which goes on below a node by applying {@code children} to it. */
  public interface Step {
    Node at(Node node, UnaryOperator<Node> children);
  }

  /** The general traversal, for work before and after a node's children. */
  public static Node descend(Node root, Step step) {
    class Descent implements UnaryOperator<Node> {
      private final UnaryOperator<Node> children = new Rebuilder(this)::rebuild;

      @Override
      public Node apply(Node node) {
        return step.at(node, children);
      }
    }
    return new Descent().apply(root);
  }

  @SuppressWarnings("unchecked") // Renaming keeps each node's class.
  private static <T extends Node> T rename(
      T root, Map<Object, Object> renamed, UnaryOperator<String> aliases) {
    if (root instanceof Column) {
      return (T) renamed.getOrDefault(root, root);
    }
    return (T)
        new Rebuilder(child -> rename(child, renamed, aliases)) {
          @Override
          Column declared(Column column) {
            return (Column) renamed.getOrDefault(column, column);
          }

          @Override
          Cte.Id id(Cte.Id id) {
            return (Cte.Id) renamed.getOrDefault(id, id);
          }

          @Override
          String alias(String alias) {
            return aliases.apply(alias);
          }

          @Override
          boolean onlyRenames() {
            return true;
          }
        }.rebuild(root);
  }
}
