package dev.queryarena.agents.rules.nesting;

import static dev.queryarena.agents.rules.edit.RewriteRule.onSelect;

import dev.queryarena.agents.rules.edit.RewriteRule;
import java.util.List;

/** The rules that take away clauses and levels of a query. */
public final class NestingRules {
  public static final List<RewriteRule> ALL =
      List.of(
          onSelect(
              "needless-sort",
              "Drops an ORDER BY that nothing can observe.",
              NeedlessClauses::sort),
          onSelect(
              "unused-columns",
              "Drops columns of a subquery that nothing reads.",
              NeedlessClauses::columns),
          onSelect(
              "needless-distinct",
              "Drops a DISTINCT that has no duplicates to remove, or none that matter.",
              NeedlessClauses::distinct),
          onSelect(
              "needless-grouping",
              "Drops a GROUP BY whose groups change nothing.",
              NeedlessClauses::grouping),
          RewriteRule.onQuery(
              "share-grouping",
              "Computes a repeated grouped subquery once, as a CTE.",
              DerivedTables::share),
          onSelect(
              "unnest",
              "Merges a derived table into the query that reads it.",
              DerivedTables::unnest),
          onSelect(
              "fold-wrapper",
              "Merges a SELECT into the grouped or ranked one that it wraps.",
              DerivedTables::foldWrapper));

  private NestingRules() {}
}
