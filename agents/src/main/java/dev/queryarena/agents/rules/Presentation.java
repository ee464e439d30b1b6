package dev.queryarena.agents.rules;

import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.hasSubquery;
import static dev.queryarena.agents.rules.edit.Edits.readsAny;
import static dev.queryarena.agents.rules.edit.Edits.readsOnly;
import static dev.queryarena.sql.model.Expressions.and;

import com.google.common.collect.Iterables;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.agents.rules.edit.Surroundings;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.model.And;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Puts an edited query into the form in which a person would write it. */
final class Presentation {
  private final Map<Derived, CteScan> named = new HashMap<>();
  private final List<Cte> ctes = new ArrayList<>();

  private Presentation() {}

  static Relation of(Relation query) {
    Surroundings around = new Surroundings(Facts.of(query), null, false, true);
    Relation joined =
        outsideViews(
            query,
            node ->
                node instanceof Select select
                    ? FlatSelect.of(select, around).map(Presentation::withJoins).orElse(select)
                    : node);
    List<Cte> existing = joined instanceof With with ? with.ctes() : List.of();
    boolean hasOnlyPlainCtes =
        joined.all(With.class).stream()
            .flatMap(with -> with.ctes().stream())
            .allMatch(cte -> !cte.recursive() && existing.contains(cte));
    return hasOnlyPlainCtes
        ? new Presentation().withCtes(existing, joined instanceof With with ? with.body() : joined)
        : joined;
  }

  /** Moves derived tables into the outermost WITH, each before whatever reads it. */
  private Relation withCtes(List<Cte> existing, Relation body) {
    for (Cte cte : existing) {
      Relation query = outsideViews(cte.query(), this::named);
      ctes.add(cte.withQuery(query));
    }
    Relation rest = outsideViews(body, this::named);
    return ctes.isEmpty() ? rest : new With(ctes, rest);
  }

  /** A set operation without a name is only there to be sorted. */
  private Node named(Node node) {
    if (!(node instanceof Derived derived)
        || (derived.alias().isEmpty() && derived.query() instanceof SetOperation)
        || !Nodes.freeColumns(derived).isEmpty()) {
      return node;
    }
    return named.computeIfAbsent(
        derived,
        table -> {
          Cte.Id id = new Cte.Id(table.alias().isEmpty() ? "sub" : table.alias());
          List<Column> columns = table.columns().stream().map(Column::fresh).toList();
          ctes.add(new Cte(id, table.query().withColumns(columns), false, null));
          return new CteScan(id, id.name(), table.columns());
        });
  }

  /** Each required table follows one that it is linked to, with those links as its ON. */
  private static Select withJoins(FlatSelect block) {
    List<Expression> where = new ArrayList<>(block.where());
    List<JoinedTable> waiting = new ArrayList<>(block.tables());
    Source from = null;
    while (!waiting.isEmpty()) {
      List<Column> placed = from == null ? List.of() : from.columns();
      JoinedTable next =
          waiting.stream()
              .filter(table -> !links(table, placed, where).isEmpty())
              .findFirst()
              .orElse(waiting.get(0));
      List<Expression> links = links(next, placed, where);
      Join.Kind kind = next.optional() ? Join.Kind.LEFT : Join.Kind.INNER;
      from =
          from == null
              ? next.source()
              : new Join(kind, from, next.source(), clause(concat(next.on(), links)));
      waiting.remove(next);
      where.removeAll(links);
    }
    return block.select().withFrom(Stream.ofNullable(from).toList()).withWhere(clause(where));
  }

  private static List<Expression> links(
      JoinedTable table, List<Column> placed, List<Expression> where) {
    return where.stream()
        .filter(test -> !table.optional() && table.isReadBy(test) && !hasSubquery(test))
        .filter(test -> readsAny(test, placed) && readsOnly(test, concat(placed, table.columns())))
        .toList();
  }

  /** The printer writes the two bounds of a value as BETWEEN if they are an AND of their own. */
  private static Expression clause(List<Expression> conditions) {
    List<Expression> parts = new ArrayList<>();
    for (Expression condition : conditions) {
      boolean closesRange =
          !parts.isEmpty()
              && Iterables.getLast(parts) instanceof Call low
              && low.is(">=")
              && condition instanceof Call high
              && high.is("<=")
              && low.argument(0).equals(high.argument(0));
      parts.add(closesRange ? and(parts.remove(parts.size() - 1), condition) : condition);
    }
    return parts.size() > 1 ? new And(parts) : and(parts);
  }

  private static Relation outsideViews(Relation query, UnaryOperator<Node> change) {
    return (Relation)
        Nodes.descend(
            query,
            (node, children) ->
                node instanceof Derived view && view.view() != null
                    ? node
                    : change.apply(children.apply(node)));
  }
}
