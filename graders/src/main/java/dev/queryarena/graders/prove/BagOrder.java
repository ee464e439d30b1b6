package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.FALSE;
import static dev.queryarena.graders.prove.Logic.and;
import static dev.queryarena.graders.prove.Logic.isNull;
import static dev.queryarena.graders.prove.Logic.less;
import static dev.queryarena.graders.prove.Logic.notNull;
import static dev.queryarena.graders.prove.Logic.or;
import static dev.queryarena.graders.prove.Logic.same;
import static dev.queryarena.graders.prove.Logic.tuple;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Slot;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.SortKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * An ORDER BY whose keys are some of a bag's values, within the partitions of some others.
 *
 * @param partition how many values, from the first on, make the partition; the keys follow
 */
record BagOrder(int partition, List<SortKey> keys) {
  /** Stands for whatever the engine goes by where rows tie. It is taken to tell all rows apart. */
  private static final Symbol LUCK = Symbol.plain("luck");

  /** The expressions that the bag must start with. */
  static List<Expression> columns(List<Expression> partition, List<SortKey> keys) {
    List<Expression> columns = Summand.concat(partition, Lists.transform(keys, SortKey::value));
    columns.forEach(column -> ConditionTranslator.require(column, column));
    return columns;
  }

  int width() {
    return partition + keys.size();
  }

  Expr together(Summand one, Summand other) {
    return same(
        tuple(one.terms().subList(0, partition)), tuple(other.terms().subList(0, partition)));
  }

  Expr keysOf(Summand row) {
    return tuple(row.terms().subList(partition, width()));
  }

  Expr tied(Summand one, Summand other) {
    return and(together(one, other), same(keysOf(one), keysOf(other)));
  }

  /** That one row sorts before the other or, where they tie, that a last formula holds. */
  Expr before(Summand one, Summand other, Expr ifTied) {
    Expr before = ifTied;
    for (int i = keys.size() - 1; i >= 0; i--) {
      SortKey key = keys.get(i);
      Expr first = (key.descending() ? other : one).term(partition + i);
      Expr second = (key.descending() ? one : other).term(partition + i);
      Expr lower =
          key.descending() == key.nullsFirst()
              ? less(first, second)
              : and(notNull(second), or(isNull(first), less(first, second)));
      before = or(lower, and(same(first, second), before));
    }
    return before;
  }

  /**
   * What sets a row's place among those that tie with it, or FALSE for all if none can tie. The
   * identities come in the order of their tables, so that the order of joins does not show.
   */
  Function<Summand, Expr> tieBreaker(List<Summand> bag, Node chooser, Valuation at) {
    if (Containment.determines(
        new Reasoner(at.premises()),
        bag,
        row -> tuple(row.terms().subList(0, width())),
        Summand::key)) {
      return row -> FALSE;
    }
    at.choosesIf(chooser, Folds.anyTwo(bag, this::tied, at.premises()));
    return row -> {
      List<Expr> leaves = new ArrayList<>(Summand.leaves(row.key()));
      leaves.sort(Comparator.comparing(BagOrder::tableOfIdentity));
      return LUCK.of(tuple(leaves));
    };
  }

  /** The rows of the bag that come before this one in its partition, once ties are broken. */
  List<Summand> earlier(Summand row, List<Summand> peers, Function<Summand, Expr> tieBreaker) {
    return Summand.filter(
        peers,
        peer ->
            and(
                together(peer, row),
                before(peer, row, less(tieBreaker.apply(peer), tieBreaker.apply(row)))));
  }

  String directions() {
    return keys.stream().map(key -> key.descending() + "/" + key.nullsFirst()).toList().toString();
  }

  private static String tableOfIdentity(Expr leaf) {
    return leaf.head instanceof Slot slot && slot.column() == RowVariable.IDENTITY
        ? slot.row().table().toString()
        : "";
  }
}
