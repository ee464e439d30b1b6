package dev.queryarena.graders.rewrite;

import static dev.queryarena.graders.rewrite.WrittenQuery.body;
import static dev.queryarena.graders.rewrite.WrittenQuery.isConstant;

import com.google.common.collect.Streams;
import dev.queryarena.env.rewrite.Grade.Finding;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.ArrayOf;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Subquery;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Forms that cost work on some engine or at some scale, as docs/grading.md lists them. */
final class AntiPatterns {
  private static final double PENALTY = 0.1;

  static final List<Flaw> FLAWS =
      List.of(
          new Flaw(
              "correlated_scalar_subquery",
              PENALTY,
              "A subquery runs once for each row; join a grouped result or use a window function.",
              query ->
                  query.any(
                      Subquery.class,
                      value -> !isTest(value) && !Nodes.freeColumns(value.query()).isEmpty())),
          new Flaw(
              "needless_nesting",
              PENALTY,
              "A subquery in FROM only passes columns on; read its tables directly.",
              query -> query.any(Select.class, select -> nestsInVain(select, query))),
          new Flaw(
              "not_in_subquery",
              PENALTY,
              "NOT IN over a subquery cannot become an anti-join; use NOT EXISTS, minding NULLs.",
              query ->
                  query.any(Not.class, not -> not.operand() instanceof Quantified in && in.isIn())),
          new Flaw(
              "non_sargable_filter",
              PENALTY,
              "A filter computes on an indexed column; compare the bare column with a range.",
              query -> query.anyClause(all -> all.stream().anyMatch(c -> hidesIndex(c, query)))),
          new Flaw(
              "count_for_existence",
              PENALTY,
              "A subquery counts rows only to see whether there are any; use EXISTS.",
              query -> query.any(Call.class, AntiPatterns::countsForExistence)),
          new Flaw(
              "needless_distinct",
              PENALTY,
              "DISTINCT cannot remove a row here; leave it out.",
              query -> query.any(Select.class, select -> hasNeedlessDistinct(select, query))),
          new Flaw(
              "needless_sort",
              PENALTY,
              "A subquery sorts rows whose order nothing uses; remove its ORDER BY.",
              query -> query.any(Select.class, select -> sortsInVain(select, query))),
          new Flaw(
              "filter_after_grouping",
              PENALTY,
              "A HAVING condition uses no aggregate; move it to WHERE.",
              query -> query.any(Select.class, AntiPatterns::filtersLate)));

  private AntiPatterns() {}

  static List<Finding> findings(WrittenQuery query) {
    return Flaw.findings("efficiency", FLAWS, query);
  }

  /** EXISTS or IN, where engines stop at the first match. */
  private static boolean isTest(Subquery subquery) {
    return subquery instanceof Exists || (subquery instanceof Quantified in && in.isIn());
  }

  private static boolean nestsInVain(Select outer, WrittenQuery query) {
    return outer.from().size() == 1
        && outer.from().get(0) instanceof Derived derived
        && !query.bound.isStored(derived)
        && body(derived.query()) instanceof Select inner
        && !inner.distinct()
        && inner.distinctOn().isEmpty()
        && !inner.isGrouped()
        && inner.limit().count() == null
        && (inner.limit().offset() == null || isNumber(inner.limit().offset(), 0))
        && inner.values().stream().allMatch(value -> value instanceof Column || isConstant(value));
  }

  private static boolean hidesIndex(Expression condition, WrittenQuery query) {
    return Expressions.isComparison(condition)
        && condition instanceof Call test
        && IntStream.of(0, 1)
            .anyMatch(
                i -> computesOnIndex(test.argument(i), query) && isConstant(test.argument(1 - i)));
  }

  private static boolean computesOnIndex(Expression operand, WrittenQuery query) {
    // A cast that has no place in the text is PostgreSQL's own.
    Expression written =
        operand instanceof Cast cast && query.bound.offset(cast).isEmpty()
            ? cast.operand()
            : operand;
    List<Column> columns = Nodes.outsideSubqueries(written, Column.class);
    return !(written instanceof Column)
        && columns.size() == 1
        && Nodes.outsideSubqueries(written, Aggregate.class).isEmpty()
        && leadsAnIndex(columns.get(0), query.facts);
  }

  /** Follows the column through the subqueries that pass it on. */
  static boolean leadsAnIndex(Column column, Facts facts) {
    Source source =
        facts.owner(column).flatMap(select -> JoinedRows.of(select).sourceOf(column)).orElse(null);
    if (source == null) {
      return false;
    }
    int position = source.columns().indexOf(column);
    if (!(source instanceof Scan scan)) {
      return facts.body(source).map(WrittenQuery::body).orElse(null) instanceof Select inner
          && inner.values().get(position) instanceof Column passed
          && leadsAnIndex(passed, facts);
    }
    TableDef table = scan.table();
    return Streams.concat(
            Stream.of(table.primaryKey()),
            table.uniqueKeys().stream(),
            table.indexes().stream().map(TableDef.Index::columns))
        .anyMatch(key -> !key.isEmpty() && table.position(key.get(0)) == position);
  }

  private static boolean countsForExistence(Call test) {
    if (!Expressions.isComparison(test)) {
      return false;
    }
    return isCount(test.argument(0))
        ? isNumber(test.argument(1), test.is(">=") || test.is("<") ? 1 : 0)
        : isCount(test.argument(1))
            && isNumber(test.argument(0), test.is("<=") || test.is(">") ? 1 : 0);
  }

  private static boolean isCount(Expression operand) {
    return operand instanceof Scalar subquery
        && body(subquery.query()) instanceof Select select
        && select.values().get(0) instanceof Aggregate call
        && call.is("count");
  }

  private static boolean isNumber(Expression operand, long number) {
    return operand instanceof Literal literal && Objects.equals(literal.value(), number);
  }

  private static boolean hasNeedlessDistinct(Select select, WrittenQuery query) {
    Select all = select.withDistinct(false, List.of()).withLimit(Limit.NONE);
    return select.distinct()
        && (query.facts.isUniqueOn(all, select.values())
            || (select.limit().isNone()
                && query.any(Subquery.class, in -> isTest(in) && body(in.query()).equals(select))));
  }

  private static boolean sortsInVain(Select select, WrittenQuery query) {
    return !select.order().isEmpty()
        && select.limit().isNone()
        && select.distinctOn().isEmpty()
        && !body(query.bound.root()).equals(select)
        && !query.any(ArrayOf.class, array -> body(array.query()).equals(select));
  }

  private static boolean filtersLate(Select select) {
    return select.groupingSets().size() == 1
        && !select.groupKeys().isEmpty()
        && Expressions.conjuncts(select.having()).stream()
            .anyMatch(condition -> condition.all(Aggregate.class).isEmpty());
  }
}
