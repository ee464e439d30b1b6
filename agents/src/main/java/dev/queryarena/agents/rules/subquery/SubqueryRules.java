package dev.queryarena.agents.rules.subquery;

import static dev.queryarena.agents.rules.edit.RewriteRule.onSelect;
import static dev.queryarena.agents.rules.edit.RewriteRule.onTest;

import dev.queryarena.agents.rules.edit.RewriteRule;
import java.util.List;

/** The rules that turn subqueries into joins, or into other subqueries. */
public final class SubqueryRules {
  public static final List<RewriteRule> ALL =
      List.of(
          onSelect(
              "count-to-exists",
              "Tests for a row with EXISTS instead of counting all of them.",
              SubqueryCounts::toExists),
          onSelect(
                  "aggregates-to-join",
                  "Turns correlated aggregates into one grouped table that is joined in.",
                  SubqueriesToJoins::correlatedTotals)
              .asChoice(),
          onSelect(
                  "merge-scans",
                  "Computes several aggregates of the same table in one scan.",
                  SubqueriesToJoins::grandTotals)
              .asChoice(),
          onSelect(
                  "lookup-to-join",
                  "Turns a subquery that fetches a value by key into a join.",
                  SubqueriesToJoins::lookup)
              .asChoice(),
          onSelect(
                  "first-row-to-join",
                  "Turns ORDER BY ... LIMIT 1 subqueries into a join to numbered rows.",
                  SubqueriesToJoins::firstRows)
              .asChoice(),
          onTest(
                  "quantifier-to-extreme",
                  "Turns a comparison with ALL or ANY into MIN or MAX.",
                  SubqueryTests::quantifierToExtreme)
              .asChoice(),
          onTest(
                  "not-in-to-not-exists",
                  "Turns NOT IN into NOT EXISTS, keeping what it does with NULLs.",
                  SubqueryTests::notInToNotExists)
              .asChoice(),
          onTest("merge-exists", "Merges tests for rows of the same tables.", SubqueryTests::merge)
              .asChoice("split-exists"),
          onTest(
                  "split-exists",
                  "Gives each side of an OR inside EXISTS its own test.",
                  SubqueryTests::split)
              .asChoice("merge-exists"),
          onSelect(
                  "split-count",
                  "Counts the rows of each side of an OR by themselves.",
                  SubqueryCounts::split)
              .asChoice(),
          onSelect(
                  "semi-join-to-join",
                  "Turns an IN or EXISTS on a key into a join.",
                  SubqueriesToJoins::semiJoin)
              .asChoice(),
          onTest(
                  "exists-to-in",
                  "Turns a correlated EXISTS into an IN whose subquery runs once.",
                  SubqueryTests::existsToIn)
              .asChoice("in-to-exists"),
          onTest(
                  "in-to-exists",
                  "Turns IN into an EXISTS that looks up only the rows it needs.",
                  SubqueryTests::inToExists)
              .asChoice("exists-to-in"));

  private SubqueryRules() {}
}
