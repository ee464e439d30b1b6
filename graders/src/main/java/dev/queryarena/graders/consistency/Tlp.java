package dev.queryarena.graders.consistency;

import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Ternary logic partitioning (Rigger and Su, OOPSLA 2020): the rows where a predicate is true,
 * false and null together make the unfiltered result.
 */
final class Tlp {
  /** Each is the same aggregate of its values on the partitions. */
  private static final Set<String> SELF_COMBINING =
      Set.of("sum", "min", "max", "bool_and", "bool_or", "every", "bit_and", "bit_or");

  private final QueryBlock block;
  private final Select select;

  Tlp(QueryBlock block) {
    this.block = block;
    this.select = block.select().withOrder(List.of());
  }

  /** Why the WHERE partitions of this block cannot be put together again, if they cannot. */
  Optional<String> obstacle() {
    if (select.groupingSets().size() > 1) {
      return Optional.of("the groups of ROLLUP, CUBE and GROUPING SETS cannot be recombined");
    }
    return block.select().aggregates().stream()
        .filter(call -> partials(call).isEmpty())
        .findFirst()
        .map(call -> call.routine().name() + "() cannot be recombined from partitions");
  }

  Identity onWhere(TestedFilter filter) {
    return select.isGrouped()
        ? groups(filter)
        : new Identity(
            select.withWhere(filter.kept()),
            partitions(filter.predicate(), part -> select.withWhere(filter.keptAnd(part))),
            "the rows where the filter is true, false and null make up the unfiltered result",
            select.distinct());
  }

  Identity onHaving() {
    return new Identity(
        select.withHaving(Literal.TRUE),
        partitions(select.having(), select::withHaving),
        "the groups where HAVING is true, false and null make up all the groups",
        true);
  }

  /** Both sides go through the same outer aggregation, and so have the same types. */
  private Identity groups(TestedFilter filter) {
    Set<Expression> keys = new LinkedHashSet<>(select.groupKeys());
    Set<Aggregate> partials = new LinkedHashSet<>(List.of(Expressions.aggregate("count")));
    for (Aggregate call : block.select().aggregates()) {
      if (call.distinct()) {
        // A value may occur in several partitions, so distinct values are compared as groups.
        keys.addAll(call.arguments());
      } else {
        partials.addAll(partials(call));
      }
    }
    List<Expression> values = Stream.concat(keys.stream(), partials.stream()).toList();
    Function<Expression, Select> grouped =
        part ->
            block
                .selecting(values, filter.keptAnd(part))
                .withGroupingSets(List.of(List.copyOf(keys)));
    return new Identity(
        recombined(grouped.apply(Literal.TRUE), List.copyOf(partials)),
        recombined(partitions(filter.predicate(), grouped), List.copyOf(partials)),
        "the aggregates where the filter is true, false and null combine to the unfiltered ones",
        true);
  }

  /** What each partition computes for an aggregate; nothing if it has no such rule. */
  private static List<Aggregate> partials(Aggregate call) {
    if (call.is("avg")) {
      return Stream.of("sum", "count")
          .map(name -> Expressions.call(name, call.arguments()))
          .map(
              part ->
                  new Aggregate(part.routine(), part.arguments(), false, List.of(), call.filter()))
          .toList();
    }
    return call.is("count") || SELF_COMBINING.stream().anyMatch(call::is)
        ? List.of(call)
        : List.of();
  }

  /** The parts' columns are the keys of their groups, then the partial aggregates. */
  private static Select recombined(Relation parts, List<Aggregate> partials) {
    List<Column> columns = parts.columns();
    List<Column> keys = columns.subList(0, columns.size() - partials.size());
    List<Output> outputs = new ArrayList<>(keys.stream().map(Output::of).toList());
    for (Aggregate partial : partials) {
      Column column = columns.get(outputs.size());
      String name = partial.is("count") ? "sum" : partial.routine().name();
      outputs.add(Output.of(column.name(), Expressions.aggregate(name, column)));
    }
    return Select.of(outputs, List.of(new Derived(parts, "tlp")))
        .withGroupingSets(List.of(List.copyOf(keys)));
  }

  private static Relation partitions(Expression predicate, Function<Expression, Select> query) {
    boolean all = !query.apply(predicate).distinct();
    return Stream.of(predicate, new Not(predicate), new Is(predicate, Is.Test.NULL))
        .<Relation>map(part -> Nodes.copy(query.apply(part)))
        .reduce((left, right) -> SetOperation.of(SetOperation.Operator.UNION, all, left, right))
        .orElseThrow();
  }
}
