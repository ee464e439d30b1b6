package dev.queryarena.agents.rules.tree;

import static dev.queryarena.sql.SqlTree.unwrap;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.SqlFunctions;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.operators.arithmetic.Division;
import net.sf.jsqlparser.expression.operators.arithmetic.Modulo;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.NamedExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Builds, copies and replaces pieces of a syntax tree. */
public final class Sql {
  private Sql() {}

  /** Parses a template whose holes are filled with printed nodes. The nodes are not shared. */
  @FormatMethod
  public static Expression expression(String template, Object... parts) {
    return ((PlainSelect) query("SELECT %s", String.format(template, parts)))
        .getSelectItem(0)
        .getExpression();
  }

  @FormatMethod
  public static Select query(String template, Object... parts) {
    return Query.parse(String.format(template, parts)).tree();
  }

  public static Expression copy(Expression expression) {
    return expression instanceof Column column && column.getTable() != null
        ? column(Names.qualifier(column), Names.of(column))
        : expression("%s", expression);
  }

  public static Column column(String relation, String name) {
    return new Column(new Table(SqlText.identifier(relation)), SqlText.identifier(name));
  }

  public static SelectItem<?> item(Expression expression, String name) {
    return new SelectItem<>(expression, new Alias(SqlText.identifier(name), true));
  }

  public static Alias alias(String name) {
    return new Alias(SqlText.identifier(name), true);
  }

  public static ParenthesedSelect subquery(Select body) {
    return new ParenthesedSelect().withSelect(body);
  }

  static WithItem<?> cte(String name, Select body) {
    return new WithItem<>(subquery(body), new Alias(SqlText.identifier(name), false));
  }

  public static String list(Collection<?> nodes) {
    return nodes.stream().map(Object::toString).collect(joining(", "));
  }

  /** Null for no conditions, as JSqlParser has it. */
  public static @Nullable Expression and(List<Expression> conditions) {
    return conditions.stream()
        .map(c -> c instanceof OrExpression && conditions.size() > 1 ? operand(c) : c)
        .reduce(AndExpression::new)
        .orElse(null);
  }

  /** The disjunction of one condition or more. */
  public static Expression any(List<Expression> conditions) {
    return conditions.stream().reduce(OrExpression::new).orElseThrow();
  }

  /** The conjunction, which for no conditions is TRUE. */
  public static Expression all(List<Expression> conditions) {
    Expression conjunction = and(conditions);
    return conjunction == null ? expression("TRUE") : conjunction;
  }

  /** The tests at the ends of the conditions' ANDs and ORs, where NULL counts as false. */
  public static List<Expression> leaves(List<Expression> conditions) {
    List<Expression> leaves = new ArrayList<>();
    for (Expression condition : conditions) {
      List<Expression> parts =
          condition instanceof OrExpression ? disjuncts(condition) : SqlTree.conjuncts(condition);
      leaves.addAll(parts.size() == 1 ? parts : leaves(parts));
    }
    return leaves;
  }

  /** The arguments, if the node calls that function; else none. */
  public static List<Expression> arguments(Expression node, String function) {
    if (!(node instanceof Function call) || !SqlFunctions.name(call).equals(function)) {
      return List.of();
    }
    NamedExpressionList<?> named = call.getNamedParameters();
    List<? extends Expression> arguments = named == null ? call.getParameters() : named;
    return SqlTree.orEmpty(arguments).stream().map(SqlTree::unwrap).toList();
  }

  /** Whether its alias has a list of column names. */
  public static boolean renamesColumns(FromItem item) {
    return item.getAlias() != null && !SqlTree.orEmpty(item.getAlias().getAliasColumns()).isEmpty();
  }

  public static List<Expression> disjuncts(Expression condition) {
    if (!(unwrap(condition) instanceof OrExpression or)) {
      return List.of(unwrap(condition));
    }
    List<Expression> disjuncts = new ArrayList<>(disjuncts(or.getLeftExpression()));
    disjuncts.addAll(disjuncts(or.getRightExpression()));
    return disjuncts;
  }

  /** The expression in a form that any operator can take. Spare parentheses go at the end. */
  public static Expression operand(Expression expression) {
    return isAtom(expression) ? expression : new ParenthesedExpressionList<>(expression);
  }

  static boolean isAtom(Expression expression) {
    return expression instanceof Column
        || expression instanceof ParenthesedSelect
        || expression instanceof ParenthesedExpressionList<?>
        || expression instanceof CaseExpression
        || expression instanceof ExtractExpression
        || (expression instanceof CastExpression cast && cast.keyword != null)
        || !SqlFunctions.name(expression).isEmpty()
        || Literals.isUnsigned(expression);
  }

  public static void replace(Object root, Expression node, Expression replacement) {
    if (!SqlTree.replace(root, node, operand(replacement))) {
      throw new IllegalStateException("no place for " + replacement + " in " + root);
    }
  }

  /** Whether the node is, or holds, a subquery. */
  public static boolean hasSubquery(Object node) {
    return !SqlTree.outsideSubqueries(node, Select.class).isEmpty();
  }

  /** Whether some row could make it fail, so that it must not meet rows that it did not before. */
  public static boolean mayFail(Object node) {
    return SqlTree.descendants(node, Expression.class).stream()
        .anyMatch(
            part ->
                (part instanceof Division division && !isSafeDivisor(division.getRightExpression()))
                    || (part instanceof Modulo modulo
                        && !isSafeDivisor(modulo.getRightExpression())));
  }

  private static boolean isSafeDivisor(Expression divisor) {
    return Literals.number(divisor).isPresent()
        || SqlFunctions.name(unwrap(divisor)).equals("nullif");
  }

  /** The list without those very nodes. */
  public static <T> List<T> without(List<T> all, Collection<?> removed) {
    return all.stream().filter(node -> removed.stream().noneMatch(r -> r == node)).toList();
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
