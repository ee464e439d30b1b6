package dev.queryarena.env.join;

import dev.queryarena.InputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a game needs to start an episode, in flat arrays by the query's index. A dataset outgrows
 * the processor's cache, where following a query's own references costs a miss for each.
 */
final class QueryTable {
  final List<JoinQuery> queries;
  final JoinSchema schema;
  final JoinGraph[] graphs;
  final double[][] connectedRows;
  final int mostRelations;
  final float[] blankObservation;

  private final JoinOptions options;
  private final Map<String, Integer> indexById = new HashMap<>();
  private final float[] inputs;

  /** Zero until the query is first played. */
  private final double[] referenceCosts;

  QueryTable(List<JoinQuery> queries, JoinOptions options) {
    if (queries.isEmpty()) {
      throw new InputException("a game needs at least one query");
    }
    this.queries = List.copyOf(queries);
    this.options = options;
    graphs = queries.stream().map(JoinQuery::graph).toArray(JoinGraph[]::new);
    connectedRows = queries.stream().map(query -> query.sizes().rows).toArray(double[][]::new);
    schema = graphs[0].schema();
    blankObservation = new float[schema.observationSize()];
    mostRelations = queries.stream().mapToInt(each -> each.graph().size()).max().orElseThrow();
    inputs = new float[queries.size() * mostRelations];
    referenceCosts = new double[queries.size()];
    queries.forEach(this::add);
  }

  private void add(JoinQuery query) {
    if (!query.graph().schema().equals(schema)) {
      throw new InputException(
          "queries " + queries.get(0) + " and " + query + " have different schemas");
    }
    int index = indexById.size();
    if (indexById.put(query.id(), index) != null) {
      throw new InputException("two queries have the id " + query);
    }
    BaseStatistics statistics = query.statistics();
    for (int relation = 0; relation < query.graph().size(); relation++) {
      double rows = statistics.rows(relation);
      double input =
          options.logInputs() && rows > 0
              ? Math.log1p(rows) / Math.log1p(statistics.unfilteredRows(relation))
              : statistics.selectivity(relation);
      inputs[index * mostRelations + relation] = (float) input;
    }
  }

  /** What the observation shows of a relation's filters. */
  float input(int index, int relation) {
    return inputs[index * mostRelations + relation];
  }

  double referenceCost(int index) {
    if (referenceCosts[index] == 0) {
      JoinQuery query = queries.get(index);
      referenceCosts[index] =
          options.optimum().isPresent()
              ? Math.max(options.optimum().orElseThrow().applyAsDouble(query), 1)
              : query.minPlanCost();
    }
    return referenceCosts[index];
  }

  int indexOf(String queryId) {
    Integer index = indexById.get(queryId);
    if (index == null) {
      throw new InputException(
          "no query has the id '" + queryId + "'; ids look like '" + queries.get(0) + "'");
    }
    return index;
  }
}
