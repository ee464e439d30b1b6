package dev.queryarena.advisor.validation;

import static dev.queryarena.advisor.plan.Figures.count;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Scan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Two tables that a foreign key relates, joined on other columns. */
final class ForeignKeyMistakes {
  private final Probe probe;
  private final List<List<Column>> joins;
  private final MutableGraph<Column> equal =
      GraphBuilder.undirected().allowsSelfLoops(true).build();

  ForeignKeyMistakes(Probe probe) {
    this.probe = probe;
    this.joins =
        JoinedRows.conditionsOf(probe.select()).stream()
            .flatMap(condition -> Probe.equalColumns(condition).stream())
            .toList();
    joins.forEach(pair -> equal.putEdge(pair.get(0), pair.get(1)));
  }

  List<Issue> find() {
    List<Issue> found = new ArrayList<>();
    Set<Set<Scan>> seen = new HashSet<>();
    for (List<Column> join : joins) {
      // A table is joined to itself for many reasons other than its own foreign key.
      if (probe.rows().sourceOf(join.get(0)).orElse(null) instanceof Scan left
          && probe.rows().sourceOf(join.get(1)).orElse(null) instanceof Scan right
          && !left.table().equals(right.table())
          && seen.add(Set.of(left, right))) {
        check(join, left, right).ifPresent(found::add);
      }
    }
    return found;
  }

  /** A key is a list of pairs of columns. */
  private Optional<Issue> check(List<Column> join, Scan left, Scan right) {
    List<List<List<Column>>> keys =
        Stream.concat(declared(left, right), declared(right, left)).toList();
    boolean declared = !keys.isEmpty();
    if (!declared && isPrimaryKey(left, join.get(0)) && isPrimaryKey(right, join.get(1))) {
      keys =
          Stream.concat(byName(left, right, join.get(1)), byName(right, left, join.get(0)))
              .toList();
    }
    if (keys.isEmpty() || keys.stream().anyMatch(key -> key.stream().allMatch(this::holds))) {
      return Optional.empty();
    }
    String expected = keys.get(0).stream().map(this::text).collect(joining(" AND "));
    return Optional.of(
        new Issue(
            Issue.Type.JOIN_IGNORES_FOREIGN_KEY,
            "The tables are joined on %s, but %s %s."
                .formatted(
                    text(join),
                    declared ? "their foreign key is" : "their names suggest",
                    expected),
            Issue.Severity.WARNING,
            unrelatedRows(keys.get(0)).orElse(null),
            "Join on " + expected + "."));
  }

  private String text(List<Column> pair) {
    return probe.text(pair.get(0)) + " = " + probe.text(pair.get(1));
  }

  private boolean holds(List<Column> pair) {
    return equal.nodes().contains(pair.get(0))
        && Graphs.reachableNodes(equal, pair.get(0)).contains(pair.get(1));
  }

  private static Stream<List<List<Column>>> declared(Scan child, Scan parent) {
    return child.table().foreignKeys().stream()
        .filter(key -> key.parent().equals(parent.table().name()))
        .map(
            key ->
                Streams.zip(
                        key.columns().stream(),
                        key.parentColumns().stream(),
                        (own, other) -> List.of(child.column(own), parent.column(other)))
                    .toList());
  }

  /** Where no key is declared: {@code user_id} or {@code users_id} for the key of users. */
  private static Stream<List<List<Column>>> byName(Scan child, Scan parent, Column key) {
    String name = parent.table().name().replaceFirst(".*\\.", "");
    return Stream.of(name, name.replaceFirst("s$", ""), name.replaceFirst("ies$", "y"))
        .filter(stem -> child.table().column(stem + "_id").isPresent())
        .map(stem -> child.column(stem + "_id"))
        .filter(column -> column.type().category() == key.type().category())
        .map(column -> List.of(List.of(column, key)));
  }

  private static boolean isPrimaryKey(Scan scan, Column column) {
    return scan.table().primaryKey().stream().map(scan::column).toList().equals(List.of(column));
  }

  private Optional<String> unrelatedRows(List<List<Column>> key) {
    Expression where = probe.select().where();
    Expression related =
        Expressions.and(
            key.stream().map(pair -> Expressions.call("=", pair.get(0), pair.get(1))).toList());
    return probe
        .countWhere(where)
        .flatMap(
            all ->
                probe
                    .countWhere(Expressions.and(where, new Not(related)))
                    .map(
                        unrelated ->
                            "%s of the %s pair rows that this key does not relate."
                                .formatted(count(unrelated), count(all, "joined row"))));
  }
}
