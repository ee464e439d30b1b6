package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.TRUE;
import static dev.queryarena.graders.prove.Expr.ZERO;
import static dev.queryarena.graders.prove.Logic.choose;
import static dev.queryarena.graders.prove.Logic.isNull;
import static dev.queryarena.graders.prove.Logic.tuple;

import com.google.common.collect.Lists;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.List;

/**
 * A whole query: its bag, and the order and limit that it asks for last. Two queries allow the same
 * results if these agree, whichever way each breaks its ties.
 *
 * @param bag each row has the values of the sort keys, and then the outputs
 * @param limit the values of OFFSET and LIMIT, and whether ties are kept
 */
record Outline(List<Summand> bag, List<SortKey> order, List<Expr> limit, Risks risks) {
  private static final List<Expr> NO_LIMIT = List.of(ZERO, NULL, FALSE);

  /**
   * Translates a query.
   *
   * @param cut the rows past its LIMIT are to be left out of the bag, as a subquery's are
   */
  static Outline of(Relation query, boolean cut, Premises premises) {
    Risks risks = new Risks();
    Valuation at = Valuation.outermost(premises, risks);
    Relation body = query;
    while (body instanceof With with) {
      at = RelationTranslator.within(with, at);
      body = with.body();
    }
    if (!(body instanceof Select select)) {
      return new Outline(RelationTranslator.bag(body, at), List.of(), NO_LIMIT, risks);
    }
    List<Summand> bag = RelationTranslator.unlimited(select, at);
    if (cut) {
      return new Outline(
          RelationTranslator.limited(select, bag, at), select.order(), NO_LIMIT, risks);
    }
    Limit limit = select.limit();
    Expr offset = limit.offset() == null ? ZERO : ScalarTranslator.value(limit.offset(), at).term();
    Expr count = limit.count() == null ? NULL : ScalarTranslator.value(limit.count(), at).term();
    if (!limit.isNone()
        && RelationTranslator.keepsFirstRow(limit, at)
        && Containment.hasOneRowAtMost(new Reasoner(premises), bag)) {
      return new Outline(bag, select.order(), NO_LIMIT, risks);
    }
    return new Outline(
        bag, select.order(), List.of(offset, count, Expr.of(limit.withTies())), risks);
  }

  /** Whether each result that the other may give is one that this query allows. */
  boolean allows(Outline other, Premises premises) {
    if (!limit.equals(other.limit) || followsInnerOrder() || other.followsInnerOrder()) {
      return false;
    }
    boolean sameKeys = order.size() == other.order.size();
    Outline asked = sameKeys ? this : withoutIdleKeys(premises);
    Outline given = sameKeys ? other : other.withoutIdleKeys(premises);
    int keys = asked.order.size();
    // Further keys only break ties, unless those are kept.
    if (given.order.size() < keys || (given.order.size() > keys && limit.get(2).equals(TRUE))) {
      return false;
    }
    for (int i = 0; i < keys; i++) {
      SortKey one = asked.order.get(i);
      SortKey two = given.order.get(i);
      if (one.descending() != two.descending()
          || !Encoding.comparable(one.value().type(), two.value().type())) {
        return false;
      }
    }
    return Containment.areEqual(new Reasoner(premises), asked.branches(keys), given.branches(keys));
  }

  /** SQL promises no order from a subquery, but people count on it where nothing else sets one. */
  private boolean followsInnerOrder() {
    return risks.hasInnerOrder
        && (risks.choosers.stream().anyMatch(Outline::isUnordered)
            || (order.isEmpty() && !limit.equals(NO_LIMIT)));
  }

  private static boolean isUnordered(Node chooser) {
    if (chooser instanceof Select select) {
      return select.order().isEmpty();
    } else if (chooser instanceof WindowCall call) {
      return call.window().order().isEmpty();
    }
    return !(chooser instanceof Aggregate aggregate) || aggregate.order().isEmpty();
  }

  /** With the first sort keys, each followed by whether it is a NULL in the unusual place. */
  private List<Expr> branches(int keys) {
    List<Summand> rows = new ArrayList<>();
    for (Summand row : bag) {
      List<Expr> terms = new ArrayList<>(row.terms().subList(order.size(), row.values().size()));
      for (int i = 0; i < keys; i++) {
        boolean usual = order.get(i).descending() == order.get(i).nullsFirst();
        terms.add(row.term(i));
        terms.add(usual ? FALSE : choose(isNull(row.term(i)), TRUE, FALSE));
      }
      rows.add(row.withTerms(terms));
    }
    return Summand.close(rows);
  }

  /** Without each sort key that the keys before it determine. */
  private Outline withoutIdleKeys(Premises premises) {
    List<Integer> kept = new ArrayList<>();
    for (int i = 0; i < order.size(); i++) {
      int key = i;
      if (!Containment.determines(
          new Reasoner(premises),
          bag,
          row -> tuple(row.terms().subList(0, key)),
          row -> row.term(key))) {
        kept.add(key);
      }
    }
    List<Summand> rows = new ArrayList<>();
    for (Summand row : bag) {
      List<Expr> outputs = row.terms().subList(order.size(), row.values().size());
      rows.add(row.withTerms(Summand.concat(Lists.transform(kept, row::term), outputs)));
    }
    return new Outline(rows, kept.stream().map(order::get).toList(), limit, risks);
  }
}
