package dev.queryarena.agents.rules.window;

import static dev.queryarena.agents.rules.edit.Conditions.minus;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.edit.RewriteRule.onSelect;
import static dev.queryarena.agents.rules.edit.RewriteRule.onTest;
import static dev.queryarena.sql.model.Expressions.conjuncts;

import com.google.common.collect.Streams;
import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.Correlation;
import dev.queryarena.agents.rules.edit.DerivedBuilder;
import dev.queryarena.agents.rules.edit.Existence;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.agents.rules.edit.RewriteRule;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rules that replace a second reading of a table by window functions, or prepare for that. */
public final class WindowRules {
  public static final List<RewriteRule> ALL =
      List.of(
          onSelect(
                  "subqueries-to-windows",
                  "Turns subqueries over the outer row's own table into window functions.",
                  WindowRules::fromSubqueries)
              .asChoice(),
          onSelect(
                  "grand-totals-to-windows",
                  "Adds up a grand total from the groups instead of scanning again.",
                  WindowRules::fromGrandTotals)
              .asChoice(),
          onTest(
                  "nothing-beyond-to-extreme",
                  "Turns a test for no later or earlier row into MAX or MIN.",
                  WindowRules::nothingBeyondToExtreme)
              .asChoice());

  private WindowRules() {}

  /** Group totals, running totals, ranks, the previous row, and the top rows of each group. */
  private static Optional<FlatSelect> fromSubqueries(FlatSelect block) {
    for (JoinedTable table : block.required()) {
      List<WindowWriter> writers =
          block.subqueries(Subquery.class).stream()
              .flatMap(subquery -> WindowWriter.of(block, table, subquery).stream())
              .toList();
      if (!writers.isEmpty()) {
        List<Expression> shared = writers.get(0).rows().sharedFilters();
        DerivedBuilder windowed = new DerivedBuilder(table.nameWith("windowed"));
        Map<Subquery, Expression> values = new HashMap<>();
        writers.stream()
            .filter(writer -> Conditions.same(writer.rows().sharedFilters(), shared))
            .forEach(writer -> values.put(writer.node(), writer.write(windowed)));
        Select body = block.rowsOf(List.of(table), shared).select();
        return Optional.of(windowed.wrap(table, body, block.withoutWhere(shared).replace(values)));
      }
    }
    return Optional.empty();
  }

  /** A total over the very rows that the SELECT groups is added up from its groups. */
  private static Optional<FlatSelect> fromGrandTotals(FlatSelect block) {
    Select select = block.select();
    if (!block.hasGroupKeys() || !select.having().equals(Literal.TRUE) || block.hasWindows()) {
      return Optional.empty();
    }
    // No window can stand in these.
    List<Scalar> early =
        Streams.concat(
                block.where().stream(), select.groupKeys().stream(), select.aggregates().stream())
            .flatMap(place -> place.all(Scalar.class).stream())
            .toList();
    Map<Scalar, Expression> values = new HashMap<>();
    for (Scalar scalar : block.subqueries(Scalar.class)) {
      block
          .inner(scalar.query())
          .filter(total -> Totals.isOneRow(total) && !early.contains(scalar))
          .flatMap(Correlation::of)
          .flatMap(total -> total.alignedTo(block))
          .flatMap(total -> overGroups(block, total))
          .ifPresent(value -> values.put(scalar, value));
    }
    return values.isEmpty() ? Optional.empty() : Optional.of(block.replace(values));
  }

  private static Optional<Expression> overGroups(FlatSelect block, Correlation total) {
    List<Expression> keys = total.outerKeys();
    if (!Conditions.same(total.rows().where(), block.where())
        || !total.rows().select().aggregates().stream()
            .allMatch(call -> Totals.combiner(call).isPresent())
        || !total.innerKeys().equals(keys)
        || !block.select().groupKeys().containsAll(keys)
        || !keys.stream().allMatch(block::neverNull)) {
      return Optional.empty();
    }
    Window window = new Window(keys, List.of(), Frame.DEFAULT);
    return Optional.of(
        Totals.formula(
            total.rows().value(),
            call -> Expressions.over(window, Totals.combiner(call).orElseThrow(), call)));
  }

  /**
   * "This row qualifies, and no later one does" becomes "this row has the MAX of those that
   * qualify". In a self-join that asks for no row in between, that MAX is then a LAG.
   */
  private static Optional<Expression> nothingBeyondToExtreme(FlatSelect block, Expression test) {
    return Existence.of(block, test)
        .filter(absence -> absence.negated() && absence.rows().tables().size() == 1)
        .map(Existence::rows)
        .flatMap(rivals -> first(block.required(), table -> extreme(block, table, rivals)));
  }

  private static Optional<Expression> extreme(
      FlatSelect block, JoinedTable table, FlatSelect rivals) {
    JoinedTable rival = rivals.tables().get(0);
    Map<Column, Column> toOuter = rival.columnsIn(table, block.facts()).orElse(Map.of());
    for (Expression condition : rivals.where()) {
      RowOrder beyond = RowOrder.of(condition, toOuter).orElse(RowOrder.NONE);
      FlatSelect qualified = rivals.withoutWhere(List.of(condition));
      Expression qualifies = qualified.select().where();
      if (beyond.strict()
          && beyond.keys().size() == 1
          && beyond.keys().get(0).value() instanceof Column key
          && Totals.hasExtremes(key.type())
          && block.neverNull(key)
          && !table.isReadBy(qualifies)
          && minus(conjuncts(Nodes.replace(qualifies, toOuter)), block.where()).isEmpty()) {
        Column rivalKey = rival.columns().get(table.columns().indexOf(key));
        Aggregate best =
            Expressions.aggregate(beyond.keys().get(0).descending() ? "max" : "min", rivalKey);
        return Optional.of(Expressions.call("=", key, qualified.total(best)));
      }
    }
    return Optional.empty();
  }
}
