package dev.queryarena.agents.join;

import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.env.join.JoinSchema;
import dev.queryarena.env.join.JoinShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Queries over tables t0, t1, ... of 1,000 rows, where a table's k-th column refers to tk. */
final class RandomQueries {
  static final double TABLE_ROWS = 1000;
  private static final JoinSchema SCHEMA =
      JoinSchema.parse(
          String.join(
              "\n",
              IntStream.range(0, 8)
                  .mapToObj("t%d(id, c0, c1, c2, c3, c4, c5, c6, c7)"::formatted)
                  .toList()));

  private RandomQueries() {}

  /** A random tree and so many further edges, over relations in no particular order. */
  static JoinGraph graph(int relations, int extraEdges, SplittableRandom random) {
    List<Integer> order = new ArrayList<>();
    List<Integer> edges = new ArrayList<>();
    for (int i = 0; i < relations; i++) {
      order.add(random.nextInt(i + 1), i);
    }
    for (int i = 1; i < relations + extraEdges; i++) {
      int later = i < relations ? i : random.nextInt(1, relations);
      edges.add((1 << order.get(later)) | (1 << order.get(random.nextInt(later))));
    }
    return graph(relations, edges);
  }

  static JoinGraph graph(int relations, List<Integer> edges) {
    return new JoinGraph(
        SCHEMA,
        new JoinShape(
            IntStream.range(0, relations)
                .mapToObj(i -> new JoinShape.Relation("t" + i, "t" + i, "t" + i))
                .toList(),
            edges,
            edges.stream()
                .map(
                    edge ->
                        new JoinShape.Condition(
                            new JoinShape.Column(JoinGraph.first(edge), "id"),
                            new JoinShape.Column(
                                JoinGraph.last(edge), "c" + JoinGraph.first(edge))))
                .toList()));
  }

  static JoinQuery query(String id, JoinGraph graph, IntToDoubleFunction rowsOfSet) {
    return query(id, "", graph, rowsOfSet);
  }

  static JoinQuery query(String id, String sql, JoinGraph graph, IntToDoubleFunction rowsOfSet) {
    return new JoinQuery(
        id,
        sql,
        Cardinalities.tabulate(graph, rowsOfSet),
        DoubleStream.generate(() -> TABLE_ROWS).limit(graph.size()).toArray(),
        new JoinQuery.Stored(1, OptionalDouble.empty(), Map.of()));
  }
}
