package dev.queryarena.agents.rules.join;

import static dev.queryarena.agents.rules.edit.RewriteRule.onSelect;

import dev.queryarena.agents.rules.edit.RewriteRule;
import java.util.List;

/** The rules that drop joins, or make them do less. */
public final class JoinTableRules {
  public static final List<RewriteRule> ALL =
      List.of(
          onSelect(
              "outer-to-inner-join",
              "Makes a LEFT JOIN inner where WHERE drops its unmatched rows.",
              NeedlessJoins::outerToInner),
          onSelect(
              "repeated-join", "Merges two joins to the same row.", NeedlessJoins::mergeRepeated),
          onSelect(
              "needless-join",
              "Drops a join that the keys show to have no effect.",
              NeedlessJoins::drop),
          onSelect(
                  "join-to-exists",
                  "Turns a join that only filters into EXISTS.",
                  JoinsToSubqueries::toExists)
              .asChoice(),
          onSelect(
                  "limit-first",
                  "Takes the top rows before joining or looking anything up for them.",
                  BeforeJoining::limit)
              .asChoice(),
          onSelect(
                  "aggregate-before-join",
                  "Groups a table before it is joined.",
                  BeforeJoining::aggregate)
              .asChoice(),
          onSelect(
                  "grouped-join-to-subqueries",
                  "Aggregates each joined table by itself instead of grouping their product.",
                  JoinsToSubqueries::fromGroupedJoin)
              .asChoice(),
          onSelect(
                  "anti-join-to-not-exists",
                  "Turns LEFT JOIN ... IS NULL into NOT EXISTS.",
                  JoinsToSubqueries::toNotExists)
              .asChoice(),
          onSelect(
                  "totals-to-subqueries",
                  "Aggregates only the groups that are joined to.",
                  JoinsToSubqueries::fromTotals)
              .asChoice("aggregates-to-join", "aggregate-before-join"));

  private JoinTableRules() {}
}
