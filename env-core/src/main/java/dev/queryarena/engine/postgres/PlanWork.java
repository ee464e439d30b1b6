package dev.queryarena.engine.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.HarnessFault;
import dev.queryarena.io.Json;
import java.util.List;
import java.util.Set;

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

  /** They take far longer over a row that they are given than a filter does, and may yield few. */
  private static final Set<String> GATHERING =
      Set.of("Aggregate", "Group", "WindowAgg", "SetOp", "Sort", "Incremental Sort");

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

  /**
   * Every row that a node yields, discards, groups or sorts; one for each start, as for an empty
   * probe; and one more for the way down an index.
   */
  private static double visits(JsonNode node) {
    double perLoop = node.has("Index Name") ? 2 : 1;
    for (String count : ROW_COUNTS) {
      perLoop += node.path(count).asDouble();
    }
    double total = perLoop * loops(node);
    boolean gathers = GATHERING.contains(node.path("Node Type").asText());
    for (JsonNode child : node.path("Plans")) {
      total += visits(child);
      if (gathers && !child.has("Subplan Name")) {
        total += child.path("Actual Rows").asDouble() * loops(child);
      }
    }
    return total;
  }

  private static double loops(JsonNode node) {
    return node.path("Actual Loops").asDouble();
  }
}
