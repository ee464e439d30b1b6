package dev.queryarena.engine.postgres;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.io.Json;
import dev.queryarena.schema.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A plan that has run, much as psql shows it. Only what is the same on every run is written, which
 * leaves out times, memory and buffers.
 */
final class ActualPlan {
  private static final List<String> DETAILS =
      List.of(
          "Hash Cond",
          "Merge Cond",
          "Index Cond",
          "Recheck Cond",
          "Cache Key",
          "Group Key",
          "Sort Key",
          "Window",
          "Run Condition",
          "One-Time Filter",
          "Join Filter",
          "Rows Removed by Join Filter",
          "Filter",
          "Rows Removed by Filter");

  private final List<List<@Nullable Object>> lines = new ArrayList<>();

  private ActualPlan() {}

  static ResultTable of(String planJson) {
    ActualPlan plan = new ActualPlan();
    plan.add(Json.parse(planJson, JsonNode.class).path(0).path("Plan"), "");
    return new ResultTable(
        List.of(new ResultTable.Column("QUERY PLAN", ColumnType.Kind.TEXT)), plan.lines);
  }

  private void add(JsonNode node, String indent) {
    String name = node.has("Subplan Name") ? text(node.get("Subplan Name")) + ": " : "";
    line(indent + (indent.isEmpty() ? "" : "-> ") + name + title(node) + counts(node));
    String inner = indent + "  ";
    for (String detail : DETAILS) {
      if (node.has(detail) && !text(node.get(detail)).equals("0")) {
        line(inner + detail + ": " + text(node.get(detail)));
      }
    }
    node.path("Plans").forEach(child -> add(child, inner));
  }

  private void line(String text) {
    lines.add(Collections.singletonList(text));
  }

  private static String title(JsonNode node) {
    String source = node.path("Relation Name").asText(node.path("CTE Name").asText());
    String alias = node.path("Alias").asText(source);
    String on = source.equals(alias) ? source : (source + " " + alias).strip();
    return node.path("Node Type").asText()
        + part(node, "Join Type", " (%s)")
        + part(node, "Strategy", " (%s)")
        + part(node, "Command", " %s")
        + part(node, "Index Name", " using %s")
        + (on.isEmpty() ? "" : " on " + on);
  }

  private static String part(JsonNode node, String field, String format) {
    String value = node.path(field).asText();
    return List.of("", "Inner", "Plain").contains(value) ? "" : format.formatted(value);
  }

  private static String counts(JsonNode node) {
    long loops = node.path("Actual Loops").asLong();
    return loops == 0
        ? " (never executed)"
        : " (actual rows=" + text(node.path("Actual Rows")) + " loops=" + loops + ")";
  }

  private static String text(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
    }
    return value.isNumber()
        ? value.decimalValue().stripTrailingZeros().toPlainString()
        : value.asText();
  }
}
