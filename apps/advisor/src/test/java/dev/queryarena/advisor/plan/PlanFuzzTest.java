package dev.queryarena.advisor.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.InputException;
import dev.queryarena.advisor.report.HtmlReport;
import dev.queryarena.advisor.report.JsonReport;
import dev.queryarena.advisor.report.TextReport;
import dev.queryarena.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import net.jqwik.api.statistics.StatisticsReport.StatisticsReportMode;

/** Whatever the file holds, the reader gives a sane report or a message that names the file. */
@StatisticsReport(StatisticsReportMode.OFF)
class PlanFuzzTest {
  private static final String PLAN =
      """
      [{"Plan": {"Node Type": "Gather", "Total Cost": 900, "Plan Rows": 5, "Actual Rows": 5000,
        "Actual Total Time": 90, "Actual Loops": 1, "Workers Planned": 2, "Workers Launched": 1,
        "Plans": [
          {"Node Type": "Aggregate", "Parent Relationship": "InitPlan", "Subplan Name": "CTE c",
           "Actual Total Time": 9, "Actual Loops": 1, "HashAgg Batches": 4, "Group Key": ["a"]},
          {"Node Type": "Result", "Parent Relationship": "InitPlan",
           "Subplan Name": "InitPlan 1 (returns $0)", "Actual Total Time": 1, "Actual Loops": 1},
          {"Node Type": "Nested Loop", "Parent Relationship": "Outer", "Join Type": "Semi",
           "Actual Total Time": 80, "Actual Loops": 2, "Plans": [
            {"Node Type": "CTE Scan", "CTE Name": "c", "Actual Total Time": 20, "Actual Loops": 2,
             "Workers": [{"Sort Space Type": "Disk", "Sort Space Used": 64}]},
            {"Node Type": "Seq Scan", "Parent Relationship": "Inner", "Relation Name": "t",
             "Filter": "(a > $0)", "Rows Removed by Filter": 70, "Total Cost": 400, "Plan Rows": 1,
             "Actual Rows": 1, "Actual Total Time": 0.1, "Actual Loops": 999}]}]},
        "Triggers": [{"Trigger Name": "t", "Time": 30}], "JIT": {"Timing": {"Total": 20}},
        "Planning Time": 1, "Execution Time": 120}]""";

  private static final List<String> VALUES =
      List.of(
          "null",
          "0",
          "-1",
          "1e999",
          "1e300",
          "1e-300",
          "true",
          "\"\"",
          "\"NaN\"",
          "\"CTE \"",
          "\"%s\\u001b\"",
          "[]",
          "[null]",
          "[[]]",
          "{}",
          "[{}]",
          "{\"a\": {}}");

  record Edit(int place, String value) {}

  @Provide
  Arbitrary<List<Edit>> edits() {
    return Combinators.combine(Arbitraries.integers().between(0, 999), Arbitraries.of(VALUES))
        .as(Edit::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(3);
  }

  @Property(tries = 600, seed = "7")
  void anyFieldMayHoldAnyValue(@ForAll("edits") List<Edit> edits) throws JsonProcessingException {
    JsonNode plan = Json.MAPPER.readTree(PLAN);
    for (Edit edit : edits) {
      List<Map.Entry<ObjectNode, String>> fields = fields(plan);
      Map.Entry<ObjectNode, String> field = fields.get(edit.place() % fields.size());
      field.getKey().set(field.getValue(), Json.MAPPER.readTree(edit.value()));
    }
    assertReportedOrRefused(plan.toString());
  }

  @Property(tries = 600, seed = "7")
  void anyStretchMayBeOverwritten(
      @ForAll @IntRange(max = 999) int start,
      @ForAll @IntRange(max = 60) int length,
      @ForAll @Size(max = 3) char[] noise) {
    assertReportedOrRefused(
        PLAN.substring(0, start) + new String(noise) + PLAN.substring(start + length));
  }

  @Example
  void refusesEndlessNesting() {
    String deep = "{\"Plan\": " + "{\"Node Type\": \"Sort\", \"Plans\": [".repeat(50_000);

    assertThatThrownBy(() -> PlanReader.parse(deep, "p.json")).isInstanceOf(InputException.class);
  }

  private static List<Map.Entry<ObjectNode, String>> fields(JsonNode node) {
    List<Map.Entry<ObjectNode, String>> fields = new ArrayList<>();
    node.fieldNames().forEachRemaining(name -> fields.add(Map.entry((ObjectNode) node, name)));
    node.forEach(child -> fields.addAll(fields(child)));
    return fields;
  }

  private static void assertReportedOrRefused(String text) {
    Analysis analysis;
    Statistics.coverage(outcomes -> outcomes.check("reported").percentage(share -> share > 5));
    try {
      analysis = Analysis.of(PlanReader.parse(text, "p.json"));
    } catch (InputException refusal) {
      assertThat(refusal).hasMessageStartingWith("p.json");
      Statistics.collect("refused");
      return;
    }
    Statistics.collect("reported");
    assertThat(analysis.plan().nodes())
        .allSatisfy(node -> assertThat(analysis.plan().share(node)).isBetween(0.0, 1.0));
    assertThat(TextReport.of(analysis)).doesNotContain("\u001b", "NaN ms", "Infinity ms", "NaN%");
    assertThat(HtmlReport.of(analysis)).contains("</html>");
    assertThat(JsonReport.of(analysis).get(0).path("total_cost").asDouble()).isFinite();
  }
}
