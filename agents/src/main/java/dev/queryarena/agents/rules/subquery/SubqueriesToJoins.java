package dev.queryarena.agents.rules.subquery;

import static dev.queryarena.agents.rules.edit.Conditions.minus;
import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.edit.Edits.hasSubquery;
import static dev.queryarena.agents.rules.edit.Edits.readsAny;
import static dev.queryarena.sql.model.Expressions.and;
import static java.util.Objects.requireNonNull;

import dev.queryarena.agents.rules.edit.Conditions;
import dev.queryarena.agents.rules.edit.Correlation;
import dev.queryarena.agents.rules.edit.DerivedBuilder;
import dev.queryarena.agents.rules.edit.Existence;
import dev.queryarena.agents.rules.edit.FlatSelect;
import dev.queryarena.agents.rules.edit.JoinedTable;
import dev.queryarena.agents.rules.edit.Totals;
import dev.queryarena.sql.analysis.Dependencies;
import dev.queryarena.sql.analysis.Strictness;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Scalar;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/** Joins in what subqueries would fetch or work out again for each row. */
final class SubqueriesToJoins {
  private SubqueriesToJoins() {}

  /** Aggregates that are taken for each row become one grouped table. */
  static Optional<FlatSelect> correlatedTotals(FlatSelect block) {
    return sharedScans(block, Totals::isOneRow, SubqueriesToJoins::differsByFilters).stream()
        .filter(scan -> scan.isLinkedTo(block))
        .findFirst()
        .map(scan -> joinTotals(block, scan));
  }

  /** Several aggregates that are the same for all rows become one table of one row. */
  static Optional<FlatSelect> grandTotals(FlatSelect block) {
    return sharedScans(block, Totals::isOneRow, SubqueriesToJoins::differsByFilters).stream()
        .filter(scan -> scan.model().outerKeys().isEmpty() && scan.members().size() > 1)
        .findFirst()
        .map(scan -> joinTotals(block, scan));
  }

  private static boolean differsByFilters(FlatSelect one, FlatSelect other) {
    return Totals.fitFilterClauses(
        one, concat(minus(one.where(), other.where()), minus(other.where(), one.where())));
  }

  /** What only some of the subqueries filter by goes into FILTER clauses. */
  private static FlatSelect joinTotals(FlatSelect block, SharedScan scan) {
    Correlation model = scan.model();
    DerivedBuilder totals = new DerivedBuilder(model.rows().tables().get(0).nameWith("totals"));
    List<Expression> links = model.links(totals::expose);
    List<Expression> shared =
        Conditions.shared(
            scan.members().values().stream().map(FlatSelect::where).toList(), block.facts());
    Map<Scalar, Expression> values = new HashMap<>();
    for (Map.Entry<Scalar, FlatSelect> member : scan.members().entrySet()) {
      List<Expression> own = minus(member.getValue().where(), shared);
      Function<Aggregate, Expression> column =
          call -> {
            Column total = totals.expose(Totals.filtered(call, own), block, member.getKey());
            return links.isEmpty() ? total : Totals.orZero(call, total);
          };
      values.put(member.getKey(), Totals.formula(member.getValue().value(), column));
    }
    List<Expression> keys = model.innerKeys().stream().distinct().toList();
    Derived table =
        totals.build(model.rows().withWhere(shared).rows().withGroupingSets(List.of(keys)));
    return join(block, values, List.of(new JoinedTable(table, !links.isEmpty(), links)));
  }

  /** {@code ORDER BY ... LIMIT 1} for each row becomes a join to rows that are numbered once. */
  static Optional<FlatSelect> firstRows(FlatSelect block) {
    return sharedScans(block, Correlation::picksOneRow, SubqueriesToJoins::sortsAlike).stream()
        .filter(scan -> scan.isLinkedTo(block))
        .findFirst()
        .map(scan -> joinFirstRows(block, scan));
  }

  private static boolean sortsAlike(FlatSelect one, FlatSelect other) {
    return Conditions.same(one.where(), other.where())
        && one.select().order().equals(other.select().order());
  }

  private static FlatSelect joinFirstRows(FlatSelect block, SharedScan scan) {
    FlatSelect rows = scan.model().rows();
    DerivedBuilder ranked = new DerivedBuilder(rows.tables().get(0).nameWith("ranked"));
    List<Expression> links = new ArrayList<>(scan.model().links(ranked::expose));
    Map<Scalar, Expression> values = new HashMap<>();
    scan.members().forEach((scalar, member) -> values.put(scalar, ranked.expose(member.value())));
    Window window = new Window(scan.model().innerKeys(), rows.select().order(), Frame.DEFAULT);
    links.add(
        Expressions.call(
            "=", ranked.expose(Expressions.over(window, "row_number"), "row_num"), Literal.of(1)));
    return join(block, values, List.of(JoinedTable.leftJoined(ranked.build(rows.rows()), links)));
  }

  /** A correlated subquery that fetches a value by key becomes a LEFT JOIN. */
  static Optional<FlatSelect> lookup(FlatSelect block) {
    for (Scalar scalar :
        block.tables().isEmpty() ? List.<Scalar>of() : block.subqueries(Scalar.class)) {
      FlatSelect lookup =
          block
              .inner(scalar.query())
              .filter(query -> query.isSimple() && query.isCorrelated() && query.hasMovableTables())
              .filter(
                  query ->
                      !hasSubquery(query.select().where())
                          && !query.canFail(List.of(query.select())))
              .map(FlatSelect::copy)
              .orElse(null);
      List<JoinedTable> chain = lookup == null ? List.of() : chain(lookup);
      if (lookup != null
          && !chain.isEmpty()
          && Strictness.propagates(lookup.value(), chain.get(chain.size() - 1)::owns)) {
        return Optional.of(join(block, Map.of(scalar, lookup.value()), chain));
      }
    }
    return Optional.empty();
  }

  /** The lookup as left joins, of which each matches only if the one before did; or none. */
  private static List<JoinedTable> chain(FlatSelect lookup) {
    Dependencies dependencies = lookup.given(List.of());
    if (!dependencies.fixesRow() || !lookup.required().equals(lookup.tables())) {
      return List.of();
    }
    List<JoinedTable> chain = new ArrayList<>();
    List<Column> later = new ArrayList<>(lookup.select().inputs());
    List<Expression> waiting = lookup.where();
    for (Source source : dependencies.fixedSources()) {
      later.removeAll(source.columns());
      List<Expression> on = waiting.stream().filter(test -> !readsAny(test, later)).toList();
      waiting = minus(waiting, on);
      JoinedTable table = JoinedTable.leftJoined(source, on);
      if (!(chain.isEmpty() || Strictness.rejects(and(on), chain.get(chain.size() - 1)::owns))
          || !lookup.rowsOf(List.of(table), on).given(List.of()).fixesRow()) {
        return List.of();
      }
      chain.add(table);
    }
    return chain;
  }

  /** An IN or EXISTS that at most one row can satisfy becomes a join. */
  static Optional<FlatSelect> semiJoin(FlatSelect block) {
    return first(
        block.where(),
        test ->
            Existence.of(block, test)
                .or(() -> Existence.ofIn(block, test))
                .filter(existence -> !existence.negated())
                .map(Existence::rows)
                .filter(rows -> rows.hasMovableTables() && rows.given(List.of()).fixesRow())
                .map(FlatSelect::copy)
                .map(
                    rows ->
                        block
                            .withoutWhere(List.of(test))
                            .joining(rows.tables())
                            .andWhere(rows.where())));
  }

  private static FlatSelect join(
      FlatSelect block, Map<Scalar, Expression> values, List<JoinedTable> tables) {
    return Totals.regrouped(block.replace(values).joining(tables));
  }

  /**
   * Subqueries that read the same tables and are linked to the SELECT in the same way, so that one
   * pass can serve them all.
   *
   * @param members each over the model's tables, and without its links
   */
  private record SharedScan(Correlation model, Map<Scalar, FlatSelect> members) {
    boolean isLinkedTo(FlatSelect block) {
      return model.outerKeys().stream().anyMatch(key -> readsAny(key, block.select().inputs()));
    }
  }

  private static List<SharedScan> sharedScans(
      FlatSelect block, Predicate<FlatSelect> isWanted, BiPredicate<FlatSelect, FlatSelect> fit) {
    Map<Scalar, Correlation> waiting = new LinkedHashMap<>();
    for (Scalar scalar : block.subqueries(Scalar.class)) {
      block
          .inner(scalar.query())
          .filter(isWanted)
          .flatMap(Correlation::of)
          .ifPresent(found -> waiting.put(scalar, found));
    }
    List<SharedScan> scans = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Scalar head = waiting.keySet().iterator().next();
      Correlation model = requireNonNull(waiting.remove(head));
      Map<Scalar, FlatSelect> members = new LinkedHashMap<>(Map.of(head, model.rows()));
      waiting.forEach(
          (scalar, other) ->
              other
                  .alignedTo(model.rows())
                  .filter(
                      aligned ->
                          Conditions.same(aligned.links(key -> key), model.links(key -> key)))
                  .filter(aligned -> fit.test(aligned.rows(), model.rows()))
                  .ifPresent(aligned -> members.put(scalar, aligned.rows())));
      waiting.keySet().removeAll(members.keySet());
      scans.add(new SharedScan(model, members));
    }
    return scans;
  }
}
