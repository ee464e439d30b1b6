package dev.queryarena.advisor.plan;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The output of one EXPLAIN, under the names that its JSON format gives. */
public final class Plan {
  private final JsonNode fields;
  private final PlanNode root;
  private final Map<PlanNode, Double> exclusive;
  private final double exclusiveTotal;

  Plan(JsonNode fields) {
    this.fields = fields;
    this.root = new PlanNode(fields.path("Plan"), 1);
    this.exclusive = timed() ? ExclusiveWork.times(root) : ExclusiveWork.costs(root);
    this.exclusiveTotal = exclusive.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  public PlanNode root() {
    return root;
  }

  public List<PlanNode> nodes() {
    return root.descendants().toList();
  }

  public double cost() {
    return root.cost();
  }

  /** Whether its nodes have measured times, and not only estimates or row counts. */
  public boolean timed() {
    return root.has("Actual Total Time");
  }

  public @Nullable Double executionMs() {
    if (fields.has("Execution Time")) {
      return fields.path("Execution Time").asDouble();
    }
    return timed() ? root.inclusiveMs() : null;
  }

  public @Nullable Double planningMs() {
    return fields.has("Planning Time") ? fields.path("Planning Time").asDouble() : null;
  }

  /** The query, which plans from auto_explain carry. */
  public @Nullable String queryText() {
    return fields.path("Query Text").textValue();
  }

  /** The node's own milliseconds in a timed plan, or else its own estimated cost. */
  public double exclusive(PlanNode node) {
    return exclusive.getOrDefault(node, 0.0);
  }

  /** The node's own part of the whole plan, from 0 to 1. */
  public double share(PlanNode node) {
    return exclusiveTotal > 0 ? exclusive(node) / exclusiveTotal : 0;
  }

  public Set<String> indexNames() {
    return root.descendants().flatMap(node -> node.index().stream()).collect(toSet());
  }

  /** The same plan, with other names for some of its indexes. */
  public Plan renamingIndexes(UnaryOperator<String> newName) {
    JsonNode copy = fields.deepCopy();
    for (JsonNode scan : copy.findParents("Index Name")) {
      ((ObjectNode) scan).put("Index Name", newName.apply(scan.path("Index Name").asText()));
    }
    return new Plan(copy);
  }

  double jitMs() {
    return fields.path("JIT").path("Timing").path("Total").asDouble();
  }

  JsonNode triggers() {
    return fields.path("Triggers");
  }
}
