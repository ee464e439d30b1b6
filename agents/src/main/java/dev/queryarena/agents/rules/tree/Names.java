package dev.queryarena.agents.rules.tree;

import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;

/**
 * Reads and changes the names in a tree that is in {@link NormalForm}, where a qualifier alone says
 * which relation a column belongs to.
 */
public final class Names {
  private Names() {}

  public static String of(Column column) {
    return SqlText.name(column.getColumnName());
  }

  public static String of(FromItem item) {
    return SqlText.name(item.getAlias().getName());
  }

  /** Empty for what only looks like a column, such as {@code localtime}. */
  public static String qualifier(Column column) {
    return column.getTableName() == null ? "" : SqlText.name(column.getTableName());
  }

  /** The references below the node to one relation. */
  public static List<Column> columnsOf(String relation, Object node) {
    return SqlTree.descendants(node, Column.class).stream()
        .filter(column -> qualifier(column).equals(relation))
        .toList();
  }

  /** The references below the node to relations that it does not define itself. */
  public static List<Column> freeColumns(Object node) {
    List<String> own = defined(node);
    return SqlTree.descendants(node, Column.class).stream()
        .filter(column -> !qualifier(column).isEmpty() && !own.contains(qualifier(column)))
        .toList();
  }

  /** The relations that the node reads without defining them. */
  public static Set<String> free(Object node) {
    Set<String> relations = new LinkedHashSet<>();
    freeColumns(node).forEach(column -> relations.add(qualifier(column)));
    return relations;
  }

  public static boolean readsAny(Object node, Collection<String> relations) {
    return free(node).stream().anyMatch(relations::contains);
  }

  /** Whether it reads some of the relations, and no other. */
  public static boolean readsOnly(Object node, Collection<String> relations) {
    Set<String> read = free(node);
    return !read.isEmpty() && relations.containsAll(read);
  }

  static List<String> defined(Object node) {
    return SqlTree.descendants(node, FromItem.class).stream()
        .filter(item -> item.getAlias() != null)
        .map(Names::of)
        .toList();
  }

  /** Renames relations in place, where they are defined and where they are read. */
  public static void rename(Object node, Map<String, String> newNames) {
    for (Column column : SqlTree.descendants(node, Column.class)) {
      String name = newNames.get(qualifier(column));
      if (name != null) {
        column.setTable(new Table(SqlText.identifier(name)));
      }
    }
    for (FromItem item : SqlTree.descendants(node, FromItem.class)) {
      String name = item.getAlias() == null ? null : newNames.get(of(item));
      if (name != null) {
        item.getAlias().setName(SqlText.identifier(name));
      }
    }
  }

  public static Expression renamed(Expression expression, Map<String, String> newNames) {
    Expression copy = Sql.copy(expression);
    rename(copy, newNames);
    return copy;
  }

  /** Puts a copy of its value in the place of each reference to the relation below the root. */
  public static void substitute(Object root, String relation, Function<String, Expression> values) {
    for (Column column : columnsOf(relation, root)) {
      Sql.replace(root, column, Sql.copy(values.apply(of(column))));
    }
  }

  /** Equal for expressions that differ only in outer parentheses and their subqueries' aliases. */
  public static String signature(Expression expression) {
    Expression inner = SqlTree.unwrap(expression);
    Map<String, String> positions = new HashMap<>();
    defined(inner).forEach(name -> positions.put(name, "#" + positions.size()));
    return (positions.isEmpty() ? inner : renamed(inner, positions)).toString();
  }

  public static boolean same(Expression one, Expression other) {
    return SqlTree.unwrap(one).getClass() == SqlTree.unwrap(other).getClass()
        && Objects.equals(signature(one), signature(other));
  }

  /** The place of the first expression in the list that is the same, or -1. */
  public static int indexOf(List<? extends Expression> expressions, Expression sought) {
    for (int i = 0; i < expressions.size(); i++) {
      if (same(expressions.get(i), sought)) {
        return i;
      }
    }
    return -1;
  }

  public static boolean contains(List<? extends Expression> expressions, Expression sought) {
    return indexOf(expressions, sought) >= 0;
  }

  /** The name, or else the name with the lowest number after it that is not taken. */
  public static String unused(String name, Collection<String> taken) {
    String candidate = name;
    for (int number = 2; taken.contains(candidate); number++) {
      candidate = name + number;
    }
    return candidate;
  }
}
