package dev.queryarena.agents.rules.union;

import static dev.queryarena.agents.rules.edit.RewriteRule.onSelect;
import static dev.queryarena.agents.rules.edit.RewriteRule.onSetOperation;

import dev.queryarena.agents.rules.edit.RewriteRule;
import java.util.List;

/** The rules that make, merge or replace set operations. */
public final class UnionRules {
  public static final List<RewriteRule> ALL =
      List.of(
          onSetOperation(
              "union-to-union-all",
              "Uses UNION ALL where no row can occur twice.",
              SetOperations::toUnionAll),
          onSetOperation(
                  "merge-labelled-totals",
                  "Computes a UNION ALL of totals over the same table in one scan.",
                  SetOperations::mergeTotals)
              .asChoice(),
          onSetOperation(
                  "union-to-or",
                  "Merges branches of a union over the same tables into one scan.",
                  SetOperations::toOr)
              .asChoice("or-to-union"),
          onSelect(
                  "or-to-union",
                  "Gives each side of an OR its own branch of a UNION ALL, and so its own index.",
                  OrToUnion::split)
              .asChoice("union-to-or"),
          onSetOperation(
                  "set-operation-to-exists",
                  "Turns INTERSECT and EXCEPT into EXISTS and NOT EXISTS.",
                  SetOperations::toExists)
              .asChoice());

  private UnionRules() {}
}
