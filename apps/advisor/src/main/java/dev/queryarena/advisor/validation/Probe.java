package dev.queryarena.advisor.validation;

import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.consistency.QueryBlock;
import dev.queryarena.sql.analysis.Equality;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks the data about one block. Where it cannot answer, a finding goes without evidence. */
record Probe(QueryBlock block, Facts facts, Function<Relation, Outcome> runner) {
  Select select() {
    return block.select();
  }

  JoinedRows rows() {
    return JoinedRows.of(select());
  }

  /** A correlated query cannot run by itself. */
  Optional<List<List<@Nullable Object>>> run(Select query) {
    return Nodes.freeColumns(block.standalone(query)).isEmpty()
            && runner.apply(block.standalone(query)) instanceof ResultTable result
        ? Optional.of(result.rows())
        : Optional.empty();
  }

  Optional<Long> count(List<Source> from, Expression condition) {
    return run(Select.of(List.of(Output.of("count", Expressions.aggregate("count"))), from)
            .withWhere(condition)
            .withGroupingSets(List.of(List.of())))
        .map(rows -> rows.get(0).get(0))
        .map(count -> ((Number) count).longValue());
  }

  /** The rows of its FROM clause that meet the condition. */
  Optional<Long> countWhere(Expression condition) {
    return count(select().from(), condition);
  }

  /** For a message: a column with its source's name, if the SELECT has several. */
  String text(Expression expression) {
    Expression shown = Conversions.withoutImplicitCasts(expression);
    String alias =
        shown instanceof Column column && select().leaves().size() > 1
            ? rows().sourceOf(column).map(Source::alias).orElse("")
            : "";
    return (alias.isEmpty() ? "" : SqlText.identifier(alias) + ".")
        + SqlPrinter.print(shown).replaceAll("\n *", " ");
  }

  /** The two columns that a condition makes equal, if that is all it does. */
  static Optional<List<Column>> equalColumns(Expression condition) {
    return Equality.readings(condition).stream()
        .findFirst()
        .flatMap(
            equality ->
                Conversions.withoutImplicitCasts(equality.left()) instanceof Column left
                        && Conversions.withoutImplicitCasts(equality.right())
                            instanceof Column right
                    ? Optional.of(List.of(left, right))
                    : Optional.empty());
  }
}
