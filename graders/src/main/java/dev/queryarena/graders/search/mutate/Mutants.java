package dev.queryarena.graders.search.mutate;

import com.google.common.collect.Sets;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Bindings;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.operators.relational.MinorThan;
import net.sf.jsqlparser.expression.operators.relational.MinorThanEquals;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/**
 * Queries that differ from a given one by a single slip of the kind that rewrites make. Some do not
 * run, and some change nothing.
 */
public final class Mutants {
  /** A longer list is thinned out evenly. */
  private static final int MAX_MUTANTS = 150;

  /** SQL that stands in a tree as it is. */
  private static final class Verbatim extends NullValue {
    private static final long serialVersionUID = 1;

    private final String sql;

    Verbatim(String sql) {
      this.sql = sql;
    }

    @Override
    public String toString() {
      return sql;
    }
  }

  private final Select root;
  private final Set<String> texts = new LinkedHashSet<>();

  private Mutants(Select root) {
    this.root = root;
  }

  /** The mutants that only the right rows expose, which a suite is chosen by. */
  public static List<Query> subtle(Query query, Schema schema) {
    return of(query, schema, ExpressionSlips::subtle);
  }

  /** With those too that change a constant or an operator. */
  public static List<Query> all(Query query, Schema schema) {
    return of(query, schema, ExpressionSlips::all);
  }

  private static List<Query> of(
      Query query, Schema schema, Function<Expression, List<String>> slips) {
    Select root = query.editableTree();
    Mutants mutants = new Mutants(root);
    Bindings bindings = Bindings.of(root, schema);
    Set<Object> recursive = recursiveSteps(root);
    ClauseSlips clauses = new ClauseSlips(mutants, bindings);
    for (Object node : SqlTree.descendants(root, Object.class)) {
      // Any other slip could make a recursion endless.
      if (recursive.contains(node)
          && !(node instanceof MinorThan || node instanceof MinorThanEquals)) {
        continue;
      }
      if (node instanceof Expression expression) {
        slips.apply(expression).forEach(slip -> mutants.replace(expression, slip));
      }
      if (!recursive.contains(node)) {
        clauses.apply(node);
      }
    }
    clauses.alterResults(root);
    mutants.texts.remove(root.toString());
    List<String> all = List.copyOf(mutants.texts);
    int count = Math.min(all.size(), MAX_MUTANTS);
    return IntStream.range(0, count)
        .mapToObj(i -> Query.trusted(all.get((int) ((long) i * all.size() / count))))
        .toList();
  }

  /** Records the query as it reads with this SQL in the expression's place. */
  void replace(Expression expression, String sql) {
    Verbatim slip = new Verbatim(sql);
    if (SqlTree.replace(root, expression, slip)) {
      texts.add(root.toString());
      SqlTree.replace(root, slip, expression);
    }
  }

  /** Records the query as it reads with another value of a property. */
  <T> void set(Consumer<@Nullable T> property, @Nullable T present, @Nullable T other) {
    property.accept(other);
    texts.add(root.toString());
    property.accept(present);
  }

  static Expression verbatim(String sql) {
    return new Verbatim(sql);
  }

  private static Set<Object> recursiveSteps(Select root) {
    Set<Object> nodes = Sets.newIdentityHashSet();
    for (WithItem<?> cte : SqlTree.descendants(root, WithItem.class)) {
      String name = SqlText.name(cte.getAliasName());
      for (SetOperationList union : SqlTree.descendants(cte, SetOperationList.class)) {
        Select step = union.getSelect(union.getSelects().size() - 1);
        if (SqlTree.descendants(step, Table.class).stream()
            .anyMatch(table -> SqlText.name(table.getName()).equals(name))) {
          nodes.addAll(SqlTree.descendants(step, Object.class));
          nodes.addAll(union.getOperations());
        }
      }
    }
    return nodes;
  }
}
