package dev.queryarena.agents.rules.filter;

import static dev.queryarena.agents.rules.edit.RewriteRule.onSelect;
import static dev.queryarena.agents.rules.edit.RewriteRule.onTest;

import dev.queryarena.agents.rules.edit.RewriteRule;
import dev.queryarena.sql.analysis.Comparison;
import dev.queryarena.sql.model.Expression;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The rules that make conditions plainer, fit for an index, or earlier. */
public final class FilterRules {
  public static final List<RewriteRule> ALL =
      List.of(
          onSelect(
              "simplify", "Removes an operation that changes nothing.", Simplification::simplify),
          onSelect(
              "needless-filter",
              "Drops a condition that is always true or is repeated.",
              Simplification::dropFilter),
          onFilter(
              "date-range",
              "Turns a test of a year, month or day into a range on the column.",
              DateRanges::asRange),
          onComparison(
              "isolate-column",
              "Moves arithmetic from a column to the constant.",
              BareColumns::fromArithmetic),
          onComparison(
              "prefix-to-like",
              "Turns a test of a text's first characters into LIKE.",
              BareColumns::fromPrefix),
          onComparison(
              "unwrap-column",
              "Takes a filtered column out of a COALESCE or a cast.",
              BareColumns::fromWrapper),
          onTest(
              "or-to-in",
              "Turns an OR into an IN list, and moves out what its choices share.",
              Simplification::mergeChoices),
          onSelect(
              "early-filter",
              "Filters before grouping or ranking instead of after.",
              EarlyFilters::move),
          onSelect(
              "carry-filter",
              "Copies a filter on a join column into the grouped table that it joins.",
              EarlyFilters::carry));

  private FilterRules() {}

  private static RewriteRule onFilter(
      String name, String summary, Function<Expression, Optional<Expression>> rewrite) {
    return onSelect(
        name, summary, block -> block.rewriteWhere(rewrite).or(() -> block.rewriteOn(rewrite)));
  }

  private static RewriteRule onComparison(
      String name, String summary, Function<Comparison, Optional<Expression>> rewrite) {
    return onFilter(name, summary, test -> BareColumns.rewrite(test, rewrite));
  }
}
