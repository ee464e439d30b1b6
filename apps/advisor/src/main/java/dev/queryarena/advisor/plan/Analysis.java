package dev.queryarena.advisor.plan;

import static dev.queryarena.advisor.plan.Figures.percent;
import static dev.queryarena.advisor.plan.Figures.time;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.advisor.plan.Bottleneck.Kind;
import dev.queryarena.advisor.plan.Bottleneck.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan's diagnosis.
 *
 * @param optimizationPriority the highest severity among the bottlenecks
 * @param bottlenecks ranked by exclusive time, or by exclusive cost if the plan has no times
 */
public record Analysis(
    double totalCost,
    @Nullable Double executionTimeMs,
    @Nullable Double planningTimeMs,
    String summary,
    Severity optimizationPriority,
    List<Bottleneck> bottlenecks,
    @JsonIgnore Plan plan) {

  private static final double NOTABLE_OVERHEAD = 0.1;

  public static Analysis of(Plan plan) {
    return of(plan, Thresholds.DEFAULT);
  }

  public static Analysis of(Plan plan, Thresholds thresholds) {
    List<Bottleneck> found = new ArrayList<>(new NodeRules(plan, thresholds).bottlenecks());
    found.addAll(overheads(plan));
    found.sort(Comparator.comparingDouble(Bottleneck::costPercentage).reversed());
    Severity priority =
        found.stream()
            .map(Bottleneck::severity)
            .max(Comparator.naturalOrder())
            .orElse(Severity.LOW);
    return new Analysis(
        plan.cost(),
        plan.executionMs(),
        plan.planningMs(),
        summary(plan),
        priority,
        List.copyOf(found),
        plan);
  }

  private static String summary(Plan plan) {
    Double ms = plan.executionMs();
    String summary = ms == null ? "No measured times" : "Ran in " + time(ms);
    summary += plan.root().has("Total Cost") ? "; estimated cost " + Figures.cost(plan.cost()) : "";
    PlanNode top = plan.nodes().stream().max(Comparator.comparing(plan::share)).orElseThrow();
    if (plan.share(top) == 0) {
      return summary + ".";
    }
    return "%s. %s accounts for %s of the %s."
        .formatted(summary, top.label(), percent(plan.share(top)), plan.timed() ? "time" : "cost");
  }

  /** Time that no node accounts for. */
  private static List<Bottleneck> overheads(Plan plan) {
    Double total = plan.executionMs();
    List<Bottleneck> found = new ArrayList<>();
    if (total == null || total == 0) {
      return found;
    }
    if (plan.jitMs() >= NOTABLE_OVERHEAD * total) {
      String advice = "Try SET jit = off for this query, or raise jit_above_cost.";
      found.add(overhead(Kind.JIT, "JIT", "JIT compilation", advice, plan.jitMs(), total));
    }
    for (JsonNode trigger : plan.triggers()) {
      double ms = trigger.path("Time").asDouble();
      if (ms >= NOTABLE_OVERHEAD * total) {
        String advice =
            trigger.has("Constraint Name")
                ? "It enforces a constraint: check that the referencing columns have an index."
                : "Look at the trigger's function, or make it run once for each statement.";
        String name =
            trigger.has("Constraint Name")
                ? "Trigger for constraint " + trigger.path("Constraint Name").asText()
                : "Trigger " + trigger.path("Trigger Name").asText();
        found.add(overhead(Kind.TRIGGER, "Trigger", name, advice, ms, total));
      }
    }
    return found;
  }

  private static Bottleneck overhead(
      Kind kind, String type, String subject, String advice, double ms, double totalMs) {
    // Parallel workers' compilation times are summed, and so can exceed the elapsed time.
    double share = Math.min(1, ms / totalMs);
    String reason = "%s takes %s of a %s run.".formatted(subject, time(ms), time(totalMs));
    return new Bottleneck(
        kind, type, Severity.ofShare(share), reason, advice, 0, null, 0, 100 * share, ms, null);
  }
}
