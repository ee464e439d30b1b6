package dev.queryarena.agents.join;

import com.google.common.primitives.Ints;
import dev.queryarena.env.join.BaseStatistics;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A connected set of relations, seen as two of them and the rest. If the two are independent given
 * the rest, then rows(set) = rows(set − first) × rows(set − second) / rows(rest) × {@link #factor}.
 * The true rows over those are its <em>lift</em>.
 */
final class SubJoin {
  final int set;

  /** Equal for sets that join the same tables in the same way, in whatever query. */
  final long kind;

  /** The first, the second and then the rest, in an order that all sets of the kind share. */
  final int[] relations;

  /** The selectivity of the conditions that only the whole set has. */
  final double factor;

  /** The relations that are joined on their key alone, so that they can only remove rows. */
  final int lookups;

  /** The same two relations with one fewer among the rest. */
  final @Nullable SubJoin narrower;

  /** All of a graph's, by the number of the set; null for single relations. */
  static @Nullable SubJoin[] allOf(BaseStatistics query) {
    JoinGraph graph = query.graph();
    IndependenceEstimator.Formula formula = new IndependenceEstimator.Formula(query);
    double[] logSelectivities = new double[graph.connectedCount()];
    @Nullable SubJoin[] all = new SubJoin[graph.connectedCount()];
    List<JoinShape.Condition> conditions = graph.shape().conditions().stream().distinct().toList();
    for (int index = 0; index < all.length; index++) {
      int set = graph.connectedSet(index);
      logSelectivities[index] = Math.log(formula.thinned(1, set));
      if (Integer.bitCount(set) > 1) {
        all[index] = new SubJoin(query, conditions, set, logSelectivities, all);
      }
    }
    return all;
  }

  private SubJoin(
      BaseStatistics query,
      List<JoinShape.Condition> allConditions,
      int set,
      double[] logSelectivities,
      @Nullable SubJoin[] smaller) {
    this.set = set;
    JoinGraph graph = query.graph();
    List<JoinShape.Condition> conditions =
        allConditions.stream().filter(each -> (each.relations() & ~set) == 0).toList();
    int onKey = joinedOn(conditions, JoinShape.Column::isKey);
    int onKeyAlone = onKey & ~joinedOn(conditions, column -> !column.isKey());
    long[] colours = colours(graph, set, conditions);
    relations = order(query, set, onKey, colours);
    long hash = 0;
    for (int relation : relations) {
      hash = mix(hash + colours[relation]);
    }
    kind = hash;
    double own = logSelectivities[graph.indexOf(set)];
    factor =
        Math.exp(
            own
                - logSelectivities[graph.indexOf(withoutFirst())]
                - logSelectivities[graph.indexOf(withoutSecond())]
                + (rest() == 0 ? 0 : logSelectivities[graph.indexOf(rest())]));
    int found = 0;
    SubJoin same = null;
    for (int relation : relations) {
      int less = set ^ (1 << relation);
      if (graph.isConnected(less)) {
        double fanOut =
            own - logSelectivities[graph.indexOf(less)] + Math.log(query.unfilteredRows(relation));
        found |= Math.abs(fanOut) < 1e-9 ? (1 << relation) & onKeyAlone : 0;
        SubJoin candidate = smaller[graph.indexOf(less)];
        if (same == null && candidate != null && candidate.pair() == pair()) {
          same = candidate;
        }
      }
    }
    lookups = found;
    narrower = same;
  }

  /** The set of the relations that are joined on such a column. */
  private static int joinedOn(
      List<JoinShape.Condition> conditions, Predicate<JoinShape.Column> kind) {
    int relations = 0;
    for (JoinShape.Condition condition : conditions) {
      for (JoinShape.Column column : condition.columns()) {
        relations |= kind.test(column) ? 1 << column.relation() : 0;
      }
    }
    return relations;
  }

  /**
   * Small lookups at the rim come off first, and tables that several refer to last. Some second
   * always leaves the others connected, since any graph has two relations that are no bridge.
   */
  private static int[] order(BaseStatistics query, int set, int onKey, long[] colours) {
    JoinGraph graph = query.graph();
    List<Integer> order = new ArrayList<>();
    for (int rest = set; rest != 0; rest &= rest - 1) {
      order.add(JoinGraph.first(rest));
    }
    order.sort(
        Comparator.<Integer>comparingInt(
                r ->
                    (onKey & (1 << r)) == 0
                        ? 1
                        : Integer.bitCount(graph.adjacent(r) & set) == 1 ? 0 : 2)
            .thenComparingDouble(query::unfilteredRows)
            .thenComparingLong(r -> colours[r]));
    int remaining = set;
    for (int place = 0; place < 2 && Integer.bitCount(remaining) > 1; place++) {
      int next = place;
      while (!graph.isConnected(set ^ (1 << order.get(next)))
          || !graph.isConnected(remaining ^ (1 << order.get(next)))) {
        next++;
      }
      order.add(place, order.remove(next));
      remaining ^= 1 << order.get(place);
    }
    return Ints.toArray(order);
  }

  /**
   * Weisfeiler and Leman's refinement: a relation's colour tells its table and its surroundings.
   */
  private static long[] colours(JoinGraph graph, int set, List<JoinShape.Condition> conditions) {
    long[] colours = new long[graph.size()];
    Arrays.setAll(colours, r -> graph.shape().relations().get(r).table().hashCode());
    for (int round = 0; round < 3; round++) {
      long[] before = colours.clone();
      Arrays.setAll(colours, r -> mix(before[r] + Integer.bitCount(graph.adjacent(r) & set)));
      for (JoinShape.Condition condition : conditions) {
        long left = mix(before[condition.left().relation()] + condition.left().name().hashCode());
        long right =
            mix(before[condition.right().relation()] + condition.right().name().hashCode());
        colours[condition.left().relation()] += mix(left + 2 * right);
        colours[condition.right().relation()] += mix(right + 2 * left);
      }
    }
    return colours;
  }

  private static long mix(long value) {
    long spread = value * 0x9E3779B97F4A7C15L;
    return (spread ^ (spread >>> 29)) * 0xBF58476D1CE4E5B9L;
  }

  int pair() {
    return (1 << relations[0]) | (1 << relations[1]);
  }

  int rest() {
    return set ^ pair();
  }

  int withoutFirst() {
    return set ^ (1 << relations[0]);
  }

  int withoutSecond() {
    return set ^ (1 << relations[1]);
  }

  /** The same two relations with the fewest that connect them. */
  SubJoin narrowest() {
    return narrower == null ? this : narrower.narrowest();
  }
}
