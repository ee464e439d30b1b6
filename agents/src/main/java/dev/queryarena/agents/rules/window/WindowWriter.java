package dev.queryarena.agents.rules.window;

import static dev.queryarena.agents.rules.edit.Edits.hasSubquery;
import static dev.queryarena.sql.model.Expressions.and;

import com.google.common.collect.Streams;
import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.Correlation;
import dev.queryarena.agents.rules.edit.DerivedBuilder;
import dev.queryarena.agents.rules.edit.Edits;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Case;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.Window;
import dev.queryarena.sql.model.WindowCall;
import java.util.List;
import java.util.Optional;

/**
 * Writes one subquery over the outer row's own table with window functions.
 *
 * @param subquery without its WHERE, and over the outer row's table
 */
record WindowWriter(Subquery node, FlatSelect subquery, WindowRows rows) {
  /** Empty unless windows can express it. */
  static Optional<WindowWriter> of(FlatSelect block, JoinedTable table, Subquery node) {
    FlatSelect subquery =
        block.inner(node.query()).filter(query -> query.tables().size() == 1).orElse(null);
    if (subquery == null || subquery.withWhere(List.of()).isCorrelated()) {
      return Optional.empty();
    }
    return subquery
        .tables()
        .get(0)
        .columnsIn(table, block.facts())
        .flatMap(
            toOuter ->
                WindowRows.of(block, table, subquery.where(), toOuter)
                    .map(
                        rows ->
                            new WindowWriter(
                                node,
                                subquery
                                    .withWhere(List.of())
                                    .substitute(toOuter)
                                    .withTables(List.of(table)),
                                rows)))
        .filter(WindowWriter::isPossible);
  }

  private boolean isPossible() {
    List<Aggregate> calls = subquery.select().aggregates();
    if (rows.ownFilters().stream().anyMatch(Edits::hasSubquery) || subquery.canFail(calls)) {
      return false;
    } else if (!(node instanceof Scalar)) {
      return node instanceof Exists && subquery.isSimple() && rows.dependOnRow();
    } else if (Totals.isOneRow(subquery)) {
      // PostgreSQL has no DISTINCT in windows.
      return calls.stream().allMatch(call -> !call.distinct() || countsDistinctKeys(call));
    }
    return rows.ownFilters().isEmpty()
        && rows.dependOnRow()
        && subquery.inner(node.query()).filter(Correlation::picksOneRow).isPresent()
        && (rows.order().keys().isEmpty() || picksPreviousRow());
  }

  /** What replaces the node, over columns that this adds to the derived table. */
  Expression write(DerivedBuilder derived) {
    if (node instanceof Exists) {
      boolean includesOuterRow = !rows.order().strict() && rows.ownFilters().isEmpty();
      return includesOuterRow
          ? keysAreKnown()
          : Expressions.call(
              ">", aggregate(Expressions.aggregate("count"), derived), Literal.of(0));
    } else if (subquery.isTotal()) {
      return Totals.formula(subquery.value(), call -> aggregate(call, derived));
    }
    WindowCall picked =
        rows.order().keys().isEmpty()
            ? Expressions.over(
                rows.window(subquery.select().order(), Frame.DEFAULT),
                "first_value",
                subquery.value())
            : over("lag", subquery.value());
    return orElse(derived.expose(picked), Literal.nullOf(picked.type()));
  }

  private Expression aggregate(Aggregate call, DerivedBuilder derived) {
    Aggregate filtered = Totals.filtered(call, rows.ownFilters());
    boolean strict = rows.order().strict();
    Expression value;
    if (countsDistinctKeys(call) || (strict && Totals.countsRows(filtered))) {
      Column rank = derived.expose(over(call.distinct() ? "dense_rank" : "rank"), "row_rank");
      value = strict ? Expressions.call("-", rank, Literal.of(1)) : rank;
    } else if (isNearestKey(filtered) && rows.haveNoTies()) {
      value = derived.expose(over("lag", call.arguments().get(0)));
    } else {
      Window window = rows.window(rows.frame());
      value =
          derived.expose(
              new WindowCall(call.routine(), call.arguments(), filtered.filter(), window),
              rows.block(),
              node);
    }
    return orElse(value, new Literal(call.type(), call.is("count") ? 0L : null));
  }

  private WindowCall over(String function, Expression... arguments) {
    return Expressions.over(rows.window(Frame.DEFAULT), function, arguments);
  }

  /** A window puts rows with a NULL key together, whereas in the subquery they match nothing. */
  private Expression orElse(Expression value, Literal ofNoRows) {
    Expression known = keysAreKnown();
    return known.equals(Literal.TRUE)
        ? value
        : new Case(List.of(new Case.When(known, value)), ofNoRows);
  }

  private Expression keysAreKnown() {
    // A condition that holds a subquery may itself be replaced, so it cannot vouch for a key.
    FlatSelect holding =
        rows.block()
            .withWhere(rows.block().where().stream().filter(test -> !hasSubquery(test)).toList());
    return and(
        rows.keys().stream()
            .filter(key -> !holding.neverNull(key))
            .map(Conditions::isNotNull)
            .toList());
  }

  private boolean countsDistinctKeys(Aggregate call) {
    return call.is("count")
        && call.distinct()
        && Totals.filtered(call, rows.ownFilters()).filter().equals(Literal.TRUE)
        && rows.reach() == null
        && call.arguments().equals(rows.order().values());
  }

  /** The greatest key below the outer row's, or the least above it. */
  private boolean isNearestKey(Aggregate call) {
    RowOrder order = rows.order();
    return order.strict()
        && call.filter().equals(Literal.TRUE)
        && call.arguments().equals(order.values())
        && call.is(order.keys().get(0).descending() ? "min" : "max");
  }

  /** Whether the subquery sorts away from the outer row, so that its first row is the nearest. */
  private boolean picksPreviousRow() {
    List<SortKey> keys = rows.order().keys();
    List<SortKey> sort = subquery.select().order();
    return rows.order().strict()
        && rows.haveNoTies()
        && sort.size() >= keys.size()
        && Streams.zip(
                keys.stream(),
                sort.stream(),
                (key, own) ->
                    key.value().equals(own.value()) && key.descending() != own.descending())
            .allMatch(reversed -> reversed);
  }
}
