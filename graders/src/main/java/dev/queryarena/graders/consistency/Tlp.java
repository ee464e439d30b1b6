package dev.queryarena.graders.consistency;

import static java.util.stream.Collectors.joining;

import dev.queryarena.sql.Output;
import dev.queryarena.sql.SqlFunctions;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * Ternary logic partitioning (Rigger and Su, OOPSLA 2020): the rows where a predicate is true,
 * false and null together make the unfiltered result.
 */
final class Tlp {
  private final QueryBlock block;
  private final PlainSelect select;

  Tlp(QueryBlock block) {
    this.block = block;
    this.select = block.select();
  }

  /** Why the WHERE partitions of this block cannot be put together again, if they cannot. */
  Optional<String> obstacle() {
    GroupByElement grouping = select.getGroupBy();
    if (grouping != null
        && (!SqlTree.orEmpty(grouping.getGroupingSets()).isEmpty()
            || groupKeys().stream()
                .anyMatch(key -> List.of("rollup", "cube").contains(SqlFunctions.name(key))))) {
      return Optional.of("the groups of ROLLUP, CUBE and GROUPING SETS cannot be recombined");
    }
    return block.aggregates().stream()
        .filter(call -> PartialAggregate.of(call, "probe").isEmpty())
        .findFirst()
        .map(call -> SqlFunctions.name(call) + "() cannot be recombined from partitions");
  }

  Identity onWhere(Split split) {
    return block.isGrouped() ? groups(split) : rows(split);
  }

  Identity onHaving() {
    String groups =
        block.selecting(items(), SqlTree.conjuncts(select.getWhere()))
            + (select.getGroupBy() == null ? "" : " " + select.getGroupBy());
    // HAVING TRUE keeps the query grouped even where only HAVING made it so.
    return new Identity(
        block.standalone(groups + " HAVING TRUE"),
        block.standalone(
            partitions(select.getHaving().toString(), union(), c -> groups + " HAVING " + c)),
        "the groups where HAVING is true, false and null make up all the groups",
        true);
  }

  private Identity rows(Split split) {
    return new Identity(
        block.standalone(block.selecting(items(), split.kept())),
        block.standalone(
            partitions(
                split.predicate(), union(), c -> block.selecting(items(), split.keptAnd(c)))),
        "the rows where the filter is true, false and null make up the unfiltered result",
        select.getDistinct() != null);
  }

  /** Both sides go through the same outer aggregation, and so have the same types. */
  private Identity groups(Split split) {
    List<Expression> keys = groupKeys();
    List<String> partials = new ArrayList<>();
    List<String> combined = new ArrayList<>();
    for (Expression call : block.aggregates()) {
      // A value may occur in several partitions, so distinct values are compared as groups.
      List<? extends Expression> distinct = PartialAggregate.distinctArguments(call);
      keys.addAll(distinct);
      if (distinct.isEmpty()) {
        PartialAggregate rule = PartialAggregate.of(call, "tlp_" + combined.size()).orElseThrow();
        partials.addAll(rule.partials());
        combined.add(rule.combined());
      }
    }
    partials.add("count(*) AS tlp_rows");
    combined.add("sum(tlp_rows)");
    List<String> keyNames = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      keyNames.add("tlp_key_" + i);
      partials.add(i, keys.get(i) + " AS " + keyNames.get(i));
    }
    combined.addAll(0, keyNames);
    String groupBy = keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keyNames);
    String items = String.join(", ", partials);
    UnaryOperator<String> recombine =
        parts -> "SELECT " + String.join(", ", combined) + " FROM (" + parts + ") AS tlp" + groupBy;
    String parts =
        partitions(
            split.predicate(),
            "UNION ALL",
            c -> block.selecting(items, split.keptAnd(c)) + groupBy);
    return new Identity(
        block.standalone(recombine.apply(block.selecting(items, split.kept()) + groupBy)),
        block.standalone(recombine.apply(parts)),
        "the aggregates where the filter is true, false and null combine to the unfiltered ones",
        true);
  }

  private static String partitions(String predicate, String union, UnaryOperator<String> query) {
    String enclosed = "(" + predicate + ")";
    return Stream.of(enclosed, "NOT " + enclosed, enclosed + " IS NULL")
        .map(query)
        .collect(joining(" " + union + " "));
  }

  private String union() {
    return select.getDistinct() == null ? "UNION ALL" : "UNION";
  }

  private String items() {
    return (select.getDistinct() == null ? "" : "DISTINCT ")
        + select.getSelectItems().stream().map(Object::toString).collect(joining(", "));
  }

  /** With positions and aliases replaced by what they stand for. */
  private List<Expression> groupKeys() {
    List<Expression> keys = new ArrayList<>();
    ExpressionList<Expression> written =
        select.getGroupBy() == null ? null : select.getGroupBy().getGroupByExpressionList();
    for (Expression key : SqlTree.orEmpty(written)) {
      keys.add(outputNamedBy(key).map(Tlp::expressionOf).orElse(key));
    }
    return keys;
  }

  private Optional<Output> outputNamedBy(Expression key) {
    if (key instanceof LongValue position) {
      return block.bindings().outputs(select).stream()
          .skip(Math.max(0, position.getValue() - 1))
          .findFirst();
    }
    return key instanceof Column name ? block.bindings().resolveOutput(name) : Optional.empty();
  }

  private static Expression expressionOf(Output output) {
    Expression written = output.expression();
    return written == null ? new Column(SqlText.identifier(output.name())) : written;
  }
}
