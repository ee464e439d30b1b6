package dev.queryarena.sql.model;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT block, with its clauses as they were written. All its expressions read the columns of
 * its sources and of the queries around it, never its own outputs.
 *
 * @param where {@link Literal#TRUE} if it has none, as is {@code having}
 * @param groupingSets none if rows are not grouped; one for a plain GROUP BY, which is empty where
 *     all rows are one group, as in {@code SELECT count(*) FROM t}
 */
public record Select(
    List<Output> outputs,
    boolean distinct,
    List<Expression> distinctOn,
    List<Source> from,
    Expression where,
    List<List<Expression>> groupingSets,
    Expression having,
    List<SortKey> order,
    Limit limit)
    implements Relation {
  public Select {
    outputs = List.copyOf(outputs);
    distinctOn = List.copyOf(distinctOn);
    from = List.copyOf(from);
    groupingSets = List.copyOf(groupingSets);
    order = List.copyOf(order);
  }

  /** A block with no other clause. */
  public static Select of(List<Output> outputs, List<Source> from) {
    return new Select(
        outputs,
        false,
        List.of(),
        from,
        Literal.TRUE,
        List.of(),
        Literal.TRUE,
        List.of(),
        Limit.NONE);
  }

  /** {@code SELECT * FROM source}. */
  public static Select allOf(Source source) {
    return of(source.columns().stream().map(Output::of).toList(), List.of(source));
  }

  @Override
  public List<Column> columns() {
    return outputs.stream().map(Output::column).toList();
  }

  public List<Expression> values() {
    return outputs.stream().map(Output::value).toList();
  }

  /** The columns of its sources. */
  public List<Column> inputs() {
    return from.stream().flatMap(source -> source.columns().stream()).toList();
  }

  /** Its sources with their joins taken apart. */
  public List<Source> leaves() {
    return from.stream().flatMap(source -> source.leaves().stream()).toList();
  }

  public boolean isGrouped() {
    return !groupingSets.isEmpty();
  }

  /** The expressions that are in any grouping set. */
  public List<Expression> groupKeys() {
    return groupingSets.stream().flatMap(List::stream).distinct().toList();
  }

  /** The expressions that are computed after grouping: outputs, HAVING, DISTINCT ON, ORDER BY. */
  public List<Expression> results() {
    return Streams.concat(
            values().stream(),
            Stream.of(having),
            distinctOn.stream(),
            order.stream().map(SortKey::value))
        .toList();
  }

  /** The aggregates over its rows, even those that stand in a subquery. */
  public List<Aggregate> aggregates() {
    List<Aggregate> found = new ArrayList<>();
    Set<Column> own = new HashSet<>(inputs());
    results().forEach(result -> collectAggregates(result, own, null, found));
    return found;
  }

  /** Its own window functions. */
  public List<WindowCall> windowCalls() {
    return results().stream()
        .flatMap(result -> Nodes.outsideSubqueries(result, WindowCall.class).stream())
        .toList();
  }

  /** Whether an output or a sort key returns a set, and so multiplies rows. */
  public boolean expandsRows() {
    return Stream.concat(results().stream(), groupKeys().stream())
        .anyMatch(Expressions::returnsSet);
  }

  @Override
  public Select withColumns(List<Column> columns) {
    return withOutputs(Streams.zip(columns.stream(), values().stream(), Output::new).toList());
  }

  public Select withOutputs(List<Output> other) {
    return new Select(other, distinct, distinctOn, from, where, groupingSets, having, order, limit);
  }

  public Select withDistinct(boolean all, List<Expression> on) {
    return new Select(outputs, all, on, from, where, groupingSets, having, order, limit);
  }

  public Select withFrom(List<Source> other) {
    return new Select(
        outputs, distinct, distinctOn, other, where, groupingSets, having, order, limit);
  }

  public Select withWhere(Expression other) {
    return new Select(
        outputs, distinct, distinctOn, from, other, groupingSets, having, order, limit);
  }

  public Select withGroupingSets(List<List<Expression>> other) {
    return new Select(outputs, distinct, distinctOn, from, where, other, having, order, limit);
  }

  public Select withHaving(Expression other) {
    return new Select(
        outputs, distinct, distinctOn, from, where, groupingSets, other, order, limit);
  }

  public Select withOrder(List<SortKey> other) {
    return new Select(
        outputs, distinct, distinctOn, from, where, groupingSets, having, other, limit);
  }

  public Select withLimit(Limit other) {
    return new Select(
        outputs, distinct, distinctOn, from, where, groupingSets, having, order, other);
  }

  /**
   * {@code inner} has the columns that the subqueries around the node declare; null outside any.
   */
  private static void collectAggregates(
      Node root, Set<Column> own, @Nullable Set<Column> inner, List<Aggregate> found) {
    Nodes.walk(
        root,
        node -> {
          if (node instanceof Aggregate aggregate) {
            Set<Column> read = Nodes.freeColumns(aggregate);
            if (read.isEmpty()
                ? inner == null
                : !Collections.disjoint(read, own)
                    && (inner == null || Collections.disjoint(read, inner))) {
              found.add(aggregate);
              return false;
            }
          } else if (node instanceof Relation query && inner == null) {
            collectAggregates(query, own, new HashSet<>(Nodes.declaredColumns(query)), found);
            return false;
          }
          return true;
        });
  }
}
