package dev.queryarena.agents.rules.nesting;

import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.first;

import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.Edits;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Select;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Drops the parts of a SELECT that make no difference. */
final class NeedlessClauses {
  private NeedlessClauses() {}

  /** An ORDER BY in a subquery without LIMIT, or of a single row; a LIMIT that cuts nothing off. */
  static Optional<FlatSelect> sort(FlatSelect block) {
    Select select = block.select();
    Select plain = select.withOrder(List.of()).withLimit(Limit.NONE);
    boolean keepsARow =
        select.limit().offset() == null
            && select.limit().count() instanceof Literal count
            && count.value() instanceof Long rows
            && rows >= 1;
    if (!keepsARow && (block.isLimited() || select.order().isEmpty())) {
      return Optional.empty();
    }
    boolean isUnseen =
        block.around().reader() instanceof Exists || (!keepsARow && !block.around().seesOrder());
    return isUnseen || block.facts().maxRows(plain) <= 1
        ? Optional.of(block.with(plain))
        : Optional.empty();
  }

  static Optional<FlatSelect> columns(FlatSelect block) {
    if (block.around().reader() instanceof Exists
        && !block.select().distinct()
        && !block.isTotal()
        && !(block.values().size() == 1 && block.value() instanceof Literal)) {
      return Optional.of(
          block.with(
              block.select().withOutputs(List.of(Output.of(Column.UNNAMED, Literal.of(1))))));
    }
    Set<Column> read = Set.copyOf(block.select().all(Column.class));
    return first(
        block.tables(),
        table ->
            block
                .body(table)
                .map(FlatSelect::select)
                .filter(body -> !body.distinct() && body.outputs().size() > 1)
                .filter(body -> !read.containsAll(body.columns()))
                .map(body -> block.withBody(table, keeping(read, body))));
  }

  private static Select keeping(Set<Column> read, Select body) {
    List<Output> kept = body.outputs().stream().filter(o -> read.contains(o.column())).toList();
    return body.withOutputs(kept.isEmpty() ? body.outputs().subList(0, 1) : kept);
  }

  static Optional<FlatSelect> distinct(FlatSelect block) {
    Select all = block.select().withDistinct(false, List.of());
    if (block.select().distinct()
        && (block.mayRepeatRows()
            || block.facts().isUniqueOn(all.withLimit(Limit.NONE), all.values()))) {
      return Optional.of(block.with(all));
    }
    return block.replaceFirst(
        Aggregate.class,
        call ->
            call.distinct()
                    && Totals.isPlain(call)
                    && (Totals.isIdempotent(call)
                        || isUniqueInGroup(block, call.arguments().get(0)))
                ? Optional.of(
                    new Aggregate(
                        call.routine(), call.arguments(), false, List.of(), call.filter()))
                : Optional.empty());
  }

  private static boolean isUniqueInGroup(FlatSelect block, Expression value) {
    return block
        .andWhere(List.of(Conditions.isNotNull(value)))
        .given(concat(block.select().groupKeys(), List.of(value)))
        .fixesRow();
  }

  /**
   * A GROUP BY whose groups have one row each, or that only removes duplicates that nobody sees.
   */
  static Optional<FlatSelect> grouping(FlatSelect block) {
    if (!block.hasGroupKeys()) {
      return Optional.empty();
    }
    List<Expression> keys = block.select().groupKeys();
    List<Aggregate> calls = block.select().aggregates();
    boolean onlyDeduplicates =
        calls.isEmpty()
            && !block.hasWindows()
            && (block.select().distinct() || block.mayRepeatRows())
            && (Conditions.areIdentities(keys) || keys.containsAll(block.values()));
    if (!onlyDeduplicates
        && !(calls.stream().allMatch(NeedlessClauses::isItsArgument)
            && block.given(keys).fixesRow())) {
      return Optional.empty();
    }
    List<Expression> arguments = calls.stream().map(call -> call.arguments().get(0)).toList();
    return Optional.of(Totals.ungrouped(block.replace(Edits.pairs(calls, arguments))));
  }

  private static boolean isItsArgument(Aggregate call) {
    return call.filter().equals(Literal.TRUE) && (Totals.isIdempotent(call) || call.is("sum"));
  }
}
