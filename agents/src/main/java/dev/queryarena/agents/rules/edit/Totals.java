package dev.queryarena.agents.rules.edit;

import static dev.queryarena.agents.rules.edit.Edits.hasSubquery;
import static dev.queryarena.agents.rules.edit.Edits.replaceOwn;
import static dev.queryarena.sql.model.Expressions.and;

import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.analysis.Strictness;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** What rules know of aggregates and grouping. */
public final class Totals {
  private Totals() {}

  /** Whether it has at most one argument, skips NULLs and does not depend on order. */
  public static boolean isPlain(Aggregate call) {
    return call.arguments().size() <= 1
        && call.order().isEmpty()
        && !call.routine().has(Trait.ORDER_SENSITIVE)
        && !call.routine().has(Trait.USER_DEFINED);
  }

  /** Whether its value over one value, or many equal ones, is that value. */
  public static boolean isIdempotent(Aggregate call) {
    return call.routine().has(Trait.IGNORES_DUPLICATES)
        && Expressions.types(call.arguments()).equals(List.of(call.type()));
  }

  /** Whether it is {@code count(*)} or as good as that. */
  public static boolean countsRows(Aggregate call) {
    return call.is("count")
        && !call.distinct()
        && call.filter().equals(Literal.TRUE)
        && call.arguments().stream()
            .allMatch(value -> value instanceof Literal one && !one.isNull());
  }

  /** Whether the row that a left join makes up for the table does not count. */
  public static boolean skipsPadding(Aggregate call, JoinedTable table) {
    return !table.optional()
        || call.arguments().stream().anyMatch(value -> Strictness.propagates(value, table::owns));
  }

  public static Aggregate filtered(Aggregate call, List<Expression> conditions) {
    Expression filter = and(call.filter(), and(conditions));
    return new Aggregate(call.routine(), call.arguments(), call.distinct(), call.order(), filter);
  }

  /** Whether each only filters one table. Others are better off where they can narrow a join. */
  public static boolean fitFilterClauses(FlatSelect rows, List<Expression> conditions) {
    return conditions.stream()
        .allMatch(
            test ->
                !hasSubquery(test)
                    && rows.tables().stream().filter(table -> table.isReadBy(test)).count() <= 1);
  }

  /** Whether MIN and MAX take the type, and order it the same everywhere. */
  public static boolean hasExtremes(Type type) {
    return type.isNumeric() || Set.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ).contains(type);
  }

  /** The aggregate that works this one out from its values over parts of the rows. */
  public static Optional<String> combiner(Aggregate call) {
    if (isIdempotent(call)) {
      return Optional.of(call.routine().name());
    }
    return Optional.of("sum")
        .filter(
            sum ->
                (call.is("count") || call.is(sum)) && !call.distinct() && !call.type().isFloat());
  }

  /** No rows make no group, but their count is 0. */
  public static Expression orZero(Aggregate call, Expression total) {
    return call.is("count") ? Expressions.coalesce(total, Literal.of(0)) : total;
  }

  /** Whether a SELECT always gives one row, made of plain aggregates over all its rows. */
  public static boolean isOneRow(FlatSelect block) {
    Select select = block.select();
    return block.isTotal()
        && block.facts().neverEmpty(select)
        && !block.hasWindows()
        && select.aggregates().stream().allMatch(Totals::isPlain);
  }

  /** The formula with something else in the place of each aggregate. */
  public static Expression formula(Expression formula, Function<Aggregate, Expression> values) {
    Map<Aggregate, Expression> replacements = new HashMap<>();
    Nodes.outsideSubqueries(formula, Aggregate.class)
        .forEach(call -> replacements.computeIfAbsent(call, values));
    return (Expression) replaceOwn(formula, replacements);
  }

  /** The reading, such as {@code n >= 1}, in which it only asks whether a count is 0. */
  public static Optional<Comparison> zeroTest(Expression condition) {
    return Comparison.readings(condition).stream()
        .filter(
            test ->
                test.right() instanceof Literal literal
                    && literal.value() instanceof Long bound
                    && (bound == 0 || bound == 1)
                    && test.holds(-bound.intValue()) != test.holds(1 - bound.intValue())
                    && test.holds(1 - bound.intValue()) == test.holds(1))
        .findFirst();
  }

  /** Whether the rows of FROM and WHERE could repeat with no effect. */
  public static boolean ignoresRepeatedInput(FlatSelect block) {
    if (!block.select().isGrouped()) {
      return !block.hasWindows() && (block.select().distinct() || block.mayRepeatRows());
    }
    Map<Expression, Expression> zeroTests = new HashMap<>();
    for (Call call : Edits.ownNodes(block.select(), Call.class)) {
      zeroTest(call)
          .filter(test -> test.left() instanceof Aggregate count && count.is("count"))
          .ifPresent(test -> zeroTests.put(call, Literal.TRUE));
    }
    return block.replace(zeroTests).select().aggregates().stream()
        .allMatch(call -> call.distinct() || call.routine().has(Trait.IGNORES_DUPLICATES));
  }

  /** Without GROUP BY, for a SELECT that has no aggregates left. HAVING then filters rows. */
  public static FlatSelect ungrouped(FlatSelect block) {
    Select select = block.select();
    return block
        .with(select.withGroupingSets(List.of()).withHaving(Literal.TRUE))
        .andWhere(List.of(select.having()));
  }

  /**
   * Adds to GROUP BY the columns that are read for each group. The caller knows that they depend on
   * the keys; PostgreSQL sees that only for a table's own primary key.
   */
  public static FlatSelect regrouped(FlatSelect block) {
    Select select = block.select();
    Set<Expression> keys = new LinkedHashSet<>(select.groupKeys());
    for (Expression result : select.results()) {
      Nodes.walk(
          result,
          node -> {
            if (node instanceof Column || node instanceof Relation) {
              Nodes.freeColumns(node).stream().filter(select.inputs()::contains).forEach(keys::add);
            }
            return node instanceof Expression part
                && !(part instanceof Aggregate)
                && !keys.contains(part);
          });
    }
    return block.hasGroupKeys()
        ? block.with(select.withGroupingSets(List.of(List.copyOf(keys))))
        : block;
  }
}
