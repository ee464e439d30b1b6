package dev.queryarena.benchmarks.latency;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.HarnessFault;
import dev.queryarena.datasets.join.JoinSql;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.io.Json;
import dev.queryarena.sql.Query;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Writes a join plan as nested JOINs, whose order PostgreSQL keeps under {@code join_collapse_limit
 * = 1}, and reads the order back from EXPLAIN. The engine still picks each join's method and sides.
 */
final class ForcedOrder {
  private static final Duration EXPLAIN_TIMEOUT = Duration.ofMinutes(1);

  private final JoinSql parts;
  private final JoinGraph graph;

  ForcedOrder(JoinSql parts, JoinGraph graph) {
    this.parts = parts;
    this.graph = graph;
  }

  Query sql(JoinPlan plan) {
    return Query.trusted(parts.inOrder(plan));
  }

  /** The order that the engine would use; empty if its plan does not read every relation. */
  Optional<JoinPlan> explained(Query query, ReadableDatabase database) {
    Outcome outcome =
        database.query(Query.trusted("EXPLAIN (FORMAT JSON) " + query.text()), EXPLAIN_TIMEOUT);
    if (!(outcome instanceof ResultTable table)) {
      throw new HarnessFault("EXPLAIN failed: " + outcome);
    }
    try {
      JsonNode root = Json.MAPPER.readTree(String.valueOf(table.rows().get(0).get(0)));
      return order(root.path(0).path("Plan")).filter(plan -> plan.relations() == graph.all());
    } catch (JsonProcessingException e) {
      throw new HarnessFault("EXPLAIN did not give JSON", e);
    }
  }

  static boolean sameOrder(JoinPlan one, JoinPlan other) {
    return joins(one).equals(joins(other));
  }

  private Optional<JoinPlan> order(JsonNode node) {
    if (node.has("Alias")) {
      return IntStream.range(0, graph.size())
          .filter(relation -> graph.alias(relation).equals(node.get("Alias").asText()))
          .mapToObj(JoinPlan::leaf)
          .findFirst();
    }
    return node.path("Plans")
        .valueStream()
        .flatMap(input -> order(input).stream())
        .reduce(JoinPlan::join);
  }

  private static Set<Integer> joins(JoinPlan plan) {
    Set<Integer> joins = new HashSet<>();
    if (plan instanceof JoinPlan.Join join) {
      joins.add(join.relations());
      joins.addAll(joins(join.left()));
      joins.addAll(joins(join.right()));
    }
    return joins;
  }
}
