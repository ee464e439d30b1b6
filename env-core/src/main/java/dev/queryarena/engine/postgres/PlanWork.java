package dev.queryarena.engine.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.HarnessFault;
import dev.queryarena.io.Json;
import java.util.List;

/** Counts the rows that PostgreSQL visited, from the plan that it ran. */
final class PlanWork {
  static final String EXPLAIN =
      "EXPLAIN (ANALYZE, TIMING OFF, COSTS OFF, BUFFERS OFF, FORMAT JSON) ";

  /** After this, a server of our own sends each query's plan as a notice. */
  static final String ALONGSIDE = "SET LOCAL auto_explain.log_min_duration = 0";

  /** Each is an average over the node's loops. */
  private static final List<String> ROW_COUNTS =
      List.of(
          "Actual Rows",
          "Rows Removed by Filter",
          "Rows Removed by Join Filter",
          "Rows Removed by Index Recheck");

  private PlanWork() {}

  /** Either text has the plan in its first JSON object. */
  static long of(String text) {
    try {
      String json = text.substring(text.indexOf('{'), text.lastIndexOf('}') + 1);
      return Math.round(visits(Json.MAPPER.readTree(json).required("Plan")));
    } catch (JsonProcessingException e) {
      throw new HarnessFault("PostgreSQL's plan is not JSON", e);
    }
  }

  /** Every row that a node yields or discards, and one for each start, as for an empty probe. */
  private static double visits(JsonNode node) {
    double perLoop = 1;
    for (String count : ROW_COUNTS) {
      perLoop += node.path(count).asDouble();
    }
    double total = perLoop * node.path("Actual Loops").asDouble();
    for (JsonNode child : node.path("Plans")) {
      total += visits(child);
    }
    return total;
  }
}
