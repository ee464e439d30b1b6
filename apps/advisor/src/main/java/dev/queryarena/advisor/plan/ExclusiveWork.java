package dev.queryarena.advisor.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Splits a plan's time, or its cost, among the nodes that incur it. */
final class ExclusiveWork {
  private static final String CTE_PREFIX = "CTE ";

  /**
   * How conditions name an InitPlan's result: {@code $0}, or {@code InitPlan 1} since version 17.
   */
  private static final Pattern REFERENCE = Pattern.compile("\\$\\d+|InitPlan \\d+");

  private ExclusiveWork() {}

  static Map<PlanNode, Double> costs(PlanNode root) {
    Map<PlanNode, Double> own = new LinkedHashMap<>();
    for (PlanNode node : root.descendants().toList()) {
      own.put(
          node,
          node.neverExecuted() ? 0 : Math.max(0, node.costWithoutPenalty() - node.costBelow()));
    }
    return own;
  }

  /**
   * An InitPlan or CTE hangs from the top of its query, but runs when a node further down first
   * needs its rows. Its time is inside that node's, so that is where it is subtracted.
   */
  static Map<PlanNode, Double> times(PlanNode root) {
    Map<PlanNode, Double> own = new LinkedHashMap<>();
    List<PlanNode> nodes = root.descendants().toList();
    for (PlanNode node : nodes) {
      double below =
          node.children().stream()
              .filter(child -> !child.isInitPlan())
              .mapToDouble(PlanNode::inclusiveMs)
              .sum();
      own.put(node, Math.max(0, node.inclusiveMs() - below));
    }
    for (PlanNode owner : nodes) {
      for (PlanNode child : owner.children()) {
        if (child.isInitPlan() && child.text("Subplan Name").startsWith(CTE_PREFIX)) {
          subtractFromScans(owner, child, own);
        } else if (child.isInitPlan()) {
          subtractFromFirstUser(owner, child, own);
        }
      }
    }
    return own;
  }

  private static void subtractFromScans(PlanNode owner, PlanNode cte, Map<PlanNode, Double> own) {
    String name = cte.text("Subplan Name").substring(CTE_PREFIX.length());
    List<PlanNode> scans =
        outside(owner, cte).stream()
            .filter(node -> node.type().equals("CTE Scan") && node.text("CTE Name").equals(name))
            .toList();
    double scanning = scans.stream().mapToDouble(scan -> own.getOrDefault(scan, 0.0)).sum();
    if (scanning > 0) {
      double kept = Math.max(0, 1 - cte.inclusiveMs() / scanning);
      scans.forEach(scan -> own.computeIfPresent(scan, (node, ms) -> ms * kept));
    }
  }

  private static void subtractFromFirstUser(
      PlanNode owner, PlanNode initPlan, Map<PlanNode, Double> own) {
    List<String> names = references(initPlan.text("Subplan Name"));
    double ms = initPlan.inclusiveMs();
    Comparator<PlanNode> likeliest =
        Comparator.<PlanNode, Boolean>comparing(node -> own.getOrDefault(node, 0.0) >= 0.9 * ms)
            .thenComparing(
                node -> references(node.details().toString()).stream().anyMatch(names::contains))
            .thenComparing(node -> node == owner)
            .thenComparing(node -> own.getOrDefault(node, 0.0));
    outside(owner, initPlan).stream()
        .max(likeliest)
        .ifPresent(user -> own.computeIfPresent(user, (node, time) -> Math.max(0, time - ms)));
  }

  private static List<String> references(String text) {
    return REFERENCE.matcher(text).results().map(MatchResult::group).toList();
  }

  private static List<PlanNode> outside(PlanNode owner, PlanNode excluded) {
    List<PlanNode> nodes = new ArrayList<>(List.of(owner));
    owner.children().stream()
        .filter(child -> child != excluded)
        .forEach(child -> child.descendants().forEach(nodes::add));
    return nodes;
  }
}
