package dev.queryarena.agents.join;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.queryarena.agents.join.TableValues.Known;
import dev.queryarena.env.join.BaseStatistics;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The sub-joins of the training queries, by their kind, so that templates which share one share its
 * examples. Thread-safe.
 */
final class Experience {
  /** What is known of a query before it runs. */
  final class Case {
    final BaseStatistics statistics;
    final JoinGraph graph;
    final @Nullable SubJoin[] subJoins;
    final Known[] filters;
    private final int unfiltered;

    private Case(BaseStatistics statistics) {
      this.statistics = statistics;
      graph = statistics.graph();
      subJoins =
          subJoinsByLayout.computeIfAbsent(
              Layout.of(statistics), unused -> SubJoin.allOf(statistics));
      List<Filter> read = FilterReader.filters(statistics);
      filters =
          IntStream.range(0, graph.size())
              .mapToObj(r -> table(r).known(read.get(r)))
              .toArray(Known[]::new);
      unfiltered =
          IntStream.range(0, graph.size())
              .filter(r -> statistics.selectivity(r) == 1)
              .map(r -> 1 << r)
              .sum();
    }

    TableValues table(int relation) {
      return tables.getOrDefault(graph.shape().relations().get(relation).table(), UNSEEN_TABLE);
    }

    SubJoin subJoin(int set) {
      return Objects.requireNonNull(subJoins[graph.indexOf(set)]);
    }

    /** A relation, as a set, that changes no count: every row finds its key there. Or else 0. */
    int idle(SubJoin join) {
      for (int rest = join.lookups & unfiltered; rest != 0; rest &= rest - 1) {
        int relation = Integer.lowestOneBit(rest);
        boolean keepsAll = true;
        for (int others = graph.adjacent(JoinGraph.first(rest)) & join.set;
            others != 0;
            others &= others - 1) {
          keepsAll &=
              lossyVotes.getOrDefault(subJoin(relation | Integer.lowestOneBit(others)).kind, 0)
                  <= 0;
        }
        if (keepsAll) {
          return relation;
        }
      }
      return 0;
    }

    /** The lift that the values kept by the two relations' filters suggest. */
    double valueLift(SubJoin join) {
      SubJoin narrowest = join.narrowest();
      return valueLifts
          .computeIfAbsent(
              narrowest.kind,
              kind ->
                  new ValueLifts(
                      table(narrowest.relations[0]),
                      table(narrowest.relations[1]),
                      valueExamples(kind)))
          .lift(pairOf(narrowest));
    }

    private ValueLifts.Pair pairOf(SubJoin join) {
      return new ValueLifts.Pair(filters[join.relations[0]], filters[join.relations[1]]);
    }
  }

  /**
   * A sub-join in training.
   *
   * @param filters the numbers of its relations' filters, in the sub-join's order
   * @param surprise its lift over that which its filters' values suggest
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and read in the innermost loop.
  record Example(
      JoinGraph graph, int[] filters, double logExpected, double logValueLift, double surprise) {}

  /** All that a query's sub-joins depend on. */
  private record Layout(JoinGraph graph, List<Double> tableRows) {
    static Layout of(BaseStatistics query) {
      return new Layout(
          query.graph(),
          IntStream.range(0, query.graph().size()).mapToObj(query::unfilteredRows).toList());
    }
  }

  private record Solved(Case known, Cardinalities sizes) {}

  private record Place(SubJoin join, List<Solved> queries) {}

  private interface Visitor {
    void visit(Case query, SubJoin join, double rows, double expected);
  }

  /** Counts that differ by less than this share may have been rounded. */
  private static final double ROUNDING = 0.01;

  private static final TableValues UNSEEN_TABLE = new TableValues(List.of());

  private final Map<String, TableValues> tables = new HashMap<>();
  private final ListMultimap<Long, Place> places = ArrayListMultimap.create();

  /** By kind of edge, how much more often than not an unfiltered lookup changed the rows. */
  private final Map<Long, Integer> lossyVotes = new HashMap<>();

  private final Map<Layout, @Nullable SubJoin[]> subJoinsByLayout = new ConcurrentHashMap<>();
  private final Map<Long, ValueLifts> valueLifts = new ConcurrentHashMap<>();
  private final Map<Long, List<Example>> examples = new ConcurrentHashMap<>();

  Experience(List<JoinQuery> training) {
    ListMultimap<String, Filter> filters = ArrayListMultimap.create();
    for (JoinQuery query : training) {
      List<Filter> read = FilterReader.filters(query.statistics());
      for (int relation = 0; relation < read.size(); relation++) {
        filters.put(query.graph().shape().relations().get(relation).table(), read.get(relation));
      }
    }
    filters.keySet().forEach(table -> tables.put(table, new TableValues(filters.get(table))));
    ListMultimap<Layout, Solved> byLayout =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    training.forEach(
        query ->
            byLayout.put(
                Layout.of(query.statistics()),
                new Solved(new Case(query.statistics()), query.sizes())));
    for (Layout layout : byLayout.keySet()) {
      List<Solved> queries = List.copyOf(byLayout.get(layout));
      queries.forEach(this::voteOnLookups);
      layout
          .graph()
          .joinedSets()
          .mapToObj(queries.get(0).known()::subJoin)
          .forEach(join -> places.put(join.kind, new Place(join, queries)));
    }
  }

  private void voteOnLookups(Solved query) {
    for (int edge : query.known().graph.shape().edges()) {
      SubJoin join = query.known().subJoin(edge);
      int lookup = Integer.lowestOneBit(join.lookups & query.known().unfiltered);
      double before = lookup == 0 ? 0 : query.sizes().of(edge ^ lookup);
      if (before > 0) {
        boolean lossy = Math.abs(query.sizes().of(edge) / before - 1) > ROUNDING;
        lossyVotes.merge(join.kind, lossy ? 1 : -1, Integer::sum);
      }
    }
  }

  Case describe(BaseStatistics query) {
    return new Case(query);
  }

  /** In ascending order of surprise. */
  List<Example> examples(SubJoin wanted) {
    return examples.computeIfAbsent(
        wanted.kind,
        kind -> {
          List<Example> found = new ArrayList<>();
          visit(
              kind,
              (query, join, rows, expected) -> {
                double valueLift = query.valueLift(join);
                found.add(
                    new Example(
                        query.graph,
                        Arrays.stream(join.relations).map(r -> query.filters[r].number()).toArray(),
                        Math.log(expected),
                        Math.log(valueLift),
                        rows / expected / valueLift));
              });
          found.sort(Comparator.comparingDouble(Example::surprise));
          return found;
        });
  }

  private List<ValueLifts.Example> valueExamples(long kind) {
    List<ValueLifts.Example> found = new ArrayList<>();
    visit(
        kind,
        (query, join, rows, expected) ->
            found.add(new ValueLifts.Example(query.pairOf(join), rows, expected)));
    return found;
  }

  /** Leaves out the sub-joins whose rows follow from those of their parts. */
  private void visit(long kind, Visitor visitor) {
    for (Place place : places.get(kind)) {
      SubJoin join = place.join();
      for (Solved query : place.queries()) {
        Cardinalities sizes = query.sizes();
        if (query.known().idle(join) == 0 && !hasEmptyPart(sizes, join)) {
          double rest = join.rest() == 0 ? 1 : sizes.of(join.rest());
          double expected =
              sizes.of(join.withoutFirst()) / rest * join.factor * sizes.of(join.withoutSecond());
          // Faulty counts can leave the rest empty where its supersets are not.
          if (expected > 0 && Double.isFinite(expected)) {
            visitor.visit(query.known(), join, sizes.of(join.set), expected);
          }
        }
      }
    }
  }

  private static boolean hasEmptyPart(Cardinalities sizes, SubJoin join) {
    for (int relation : join.relations) {
      int part = join.set ^ (1 << relation);
      if (sizes.graph().isConnected(part) && sizes.of(part) == 0) {
        return true;
      }
    }
    return false;
  }
}
