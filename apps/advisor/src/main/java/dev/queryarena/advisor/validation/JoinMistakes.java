package dev.queryarena.advisor.validation;

import static dev.queryarena.advisor.plan.Figures.count;
import static java.util.stream.Collectors.joining;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.queryarena.advisor.live.LiveCatalog;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.validation.Issue.Severity;
import dev.queryarena.sql.analysis.Dependencies;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.analysis.Strictness;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Outer joins that a filter undoes, and tables that nothing joins. */
final class JoinMistakes {
  private final Probe probe;
  private final LiveCatalog catalog;
  private final JoinedRows rows;

  JoinMistakes(Probe probe, LiveCatalog catalog) {
    this.probe = probe;
    this.catalog = catalog;
    this.rows = probe.rows();
  }

  List<Issue> find() {
    return Stream.concat(
            rows.padded().stream().flatMap(padded -> cancelled(padded).stream()),
            missingCondition().stream())
        .toList();
  }

  private Optional<Issue> cancelled(Source padded) {
    return Expressions.conjuncts(probe.select().where()).stream()
        .filter(filter -> Strictness.rejects(filter, padded.columns()::contains))
        .filter(filter -> !Strictness.rejects(filter, value -> false))
        .findFirst()
        .map(
            filter ->
                new Issue(
                    Issue.Type.OUTER_JOIN_CANCELLED,
                    "WHERE %s drops every row that has no match in %s, which undoes the outer join."
                        .formatted(probe.text(filter), padded.alias()),
                    Severity.WARNING,
                    unmatchedRows(padded).orElse(null),
                    "Move the condition into ON to keep those rows, or write an inner join."));
  }

  private Optional<String> unmatchedRows(Source padded) {
    // A column that the join compares is null exactly where it found no match.
    return JoinedRows.conditionsOf(probe.select()).stream()
        .flatMap(condition -> Probe.equalColumns(condition).orElse(List.of()).stream())
        .filter(padded.columns()::contains)
        .findFirst()
        .flatMap(column -> probe.countWhere(new Is(column, Is.Test.NULL)))
        .map(found -> "Today the join keeps %s without a match.".formatted(count(found, "row")));
  }

  private Optional<Issue> missingCondition() {
    MutableGraph<Integer> links = links();
    Dependencies constants = probe.facts().given(rows, List.of(), List.of());
    List<Integer> apart = new ArrayList<>();
    for (int i = 0; i < rows.leaves().size(); i++) {
      // Products with one row, a list of values or a function's rows are idioms.
      Source leaf = rows.leaves().get(i);
      if (holdsStoredRows(leaf)
          && !constants.fixes(leaf)
          && Collections.disjoint(apart, Graphs.reachableNodes(links, i))) {
        apart.add(i);
      }
    }
    if (apart.size() < 2) {
      return Optional.empty();
    }
    List<Source> sources = apart.stream().map(rows.leaves()::get).toList();
    return Optional.of(
        new Issue(
            Issue.Type.MISSING_JOIN_CONDITION,
            "No condition joins %s, so every row of one is paired with every row of the other."
                .formatted(sources.stream().map(Source::alias).collect(joining(" and "))),
            isSpelledOut() ? Severity.WARNING : Severity.ERROR,
            productSize(sources).orElse(null),
            "Add the join condition."));
  }

  private boolean isSpelledOut() {
    return probe.select().from().stream()
        .flatMap(source -> Nodes.outsideSubqueries(source, Join.class).stream())
        .anyMatch(join -> join.condition().equals(Literal.TRUE));
  }

  private boolean holdsStoredRows(Source leaf) {
    return leaf instanceof Scan
        || probe.facts().body(leaf).filter(body -> !body.all(Scan.class).isEmpty()).isPresent();
  }

  /** Between sources, by position. The queries around are -1: two may be joined through those. */
  private MutableGraph<Integer> links() {
    MutableGraph<Integer> links = GraphBuilder.undirected().allowsSelfLoops(true).build();
    for (int i = 0; i < rows.leaves().size(); i++) {
      links.addNode(i);
      for (int lateral : readBy(rows.leaves().get(i))) {
        links.putEdge(i, lateral);
      }
    }
    for (Expression condition : JoinedRows.conditionsOf(probe.select())) {
      List<Integer> read = readBy(condition);
      read.forEach(source -> links.putEdge(read.get(0), source));
    }
    return links;
  }

  private List<Integer> readBy(Node node) {
    return Nodes.freeColumns(node).stream()
        .map(column -> rows.sourceOf(column).map(rows.leaves()::indexOf).orElse(-1))
        .toList();
  }

  private Optional<String> productSize(List<Source> apart) {
    List<LiveTable> tables =
        apart.stream().flatMap(source -> catalog.table(source).stream()).toList();
    double product = tables.stream().mapToDouble(LiveTable::rows).reduce(1, (a, b) -> a * b);
    if (tables.size() < apart.size() || product == 0) {
      return Optional.empty();
    }
    return Optional.of(
        "About %s rows make %s combinations before any filter."
            .formatted(
                tables.stream().map(table -> count(table.rows())).collect(joining(" x ")),
                count(product)));
  }
}
