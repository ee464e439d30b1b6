package dev.queryarena.graders.rewrite;

import dev.queryarena.env.rewrite.Grade.Finding;
import dev.queryarena.sql.bind.BoundQuery;
import dev.queryarena.sql.bind.Spelling;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The style rules, as docs/grading.md lists them. None looks at names, case or comments. */
final class Style {
  private static final int MAX_SUBQUERY_DEPTH = 2;

  static final List<Flaw> FLAWS =
      List.of(
          new Flaw(
              "select_star",
              0.2,
              "Name the columns instead of selecting *.",
              query -> query.bound.uses(Spelling.STAR)),
          new Flaw(
              "deep_nesting",
              0.2,
              "Subqueries are nested more than two deep; flatten them or name them with WITH.",
              query -> depth(query.bound.root(), query.bound) > MAX_SUBQUERY_DEPTH + 1),
          new Flaw(
              "comma_join",
              0.15,
              "Write joins as JOIN ... ON, or CROSS JOIN, instead of listing tables with commas.",
              query -> query.any(Select.class, select -> listsTables(select, query.bound))),
          new Flaw(
              "natural_join",
              0.15,
              "Name the join columns; a NATURAL JOIN changes when a column is added.",
              query -> query.bound.uses(Spelling.NATURAL_JOIN)),
          new Flaw(
              "constant_condition",
              0.15,
              "Remove conditions that read no column, such as 1 = 1.",
              query -> query.anyClause(Style::hasConstant)),
          new Flaw(
              "repeated_condition",
              0.15,
              "Remove the condition that stands twice in one clause.",
              query -> query.anyClause(Style::hasRepeat)),
          new Flaw(
              "unused_cte",
              0.15,
              "Remove the WITH query that nothing reads.",
              query -> query.any(With.class, with -> hasUnused(with, query))),
          new Flaw(
              "null_comparison",
              0.15,
              "A comparison with NULL is never true; write IS NULL or IS NOT NULL.",
              query -> query.any(Call.class, Style::comparesWithNull)),
          new Flaw(
              "ordinal_reference",
              0.05,
              "Name the columns in GROUP BY and ORDER BY instead of numbering them.",
              query -> query.bound.uses(Spelling.ORDINAL)));

  private Style() {}

  static List<Finding> findings(WrittenQuery query) {
    return Flaw.findings("style", FLAWS, query);
  }

  /** Blocks inside one another. A WITH query starts again from the level of its statement. */
  private static int depth(Node node, BoundQuery bound) {
    if (node instanceof Source source && bound.isStored(source)) {
      return 0;
    }
    int below =
        Nodes.children(node).stream().mapToInt(child -> depth(child, bound)).max().orElse(0);
    // The SELECT that holds a set operation's ORDER BY has a source that nobody wrote.
    boolean written =
        node instanceof Select select
            && select.from().stream().allMatch(source -> bound.offset(source).isPresent());
    return written ? below + 1 : below;
  }

  /** A comma is at home before a function or a subquery, which may be lateral. */
  private static boolean listsTables(Select select, BoundQuery bound) {
    return select.from().stream()
        .skip(1)
        .map(source -> source.leaves().get(0))
        .anyMatch(first -> first instanceof CteScan || bound.isStored(first));
  }

  /** ON TRUE alone is how a lateral subquery is joined. */
  private static boolean hasConstant(List<Expression> conjuncts) {
    boolean lone = conjuncts.size() == 1 && conjuncts.get(0) instanceof Literal;
    return !lone && conjuncts.stream().anyMatch(WrittenQuery::isConstant);
  }

  private static boolean hasRepeat(List<Expression> conjuncts) {
    Map<Set<Column>, List<Expression>> byColumns = new HashMap<>();
    for (Expression condition : conjuncts.size() > 1 ? conjuncts : List.<Expression>of()) {
      List<Expression> earlier =
          byColumns.computeIfAbsent(Nodes.freeColumns(condition), read -> new ArrayList<>());
      if (earlier.stream().anyMatch(other -> Nodes.alike(other, condition))) {
        return true;
      }
      earlier.add(condition);
    }
    return false;
  }

  private static boolean hasUnused(With with, WrittenQuery query) {
    return with.ctes().stream()
        .anyMatch(cte -> !query.any(CteScan.class, scan -> scan.cte().equals(cte.id())));
  }

  private static boolean comparesWithNull(Call call) {
    return Expressions.isComparison(call)
        && call.arguments().stream()
            .anyMatch(side -> side instanceof Literal value && value.isNull());
  }
}
