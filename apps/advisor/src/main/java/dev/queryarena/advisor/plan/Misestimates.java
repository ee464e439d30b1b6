package dev.queryarena.advisor.plan;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Finds the nodes where a wrong row estimate starts. Those above only inherit it. */
final class Misestimates {
  private static final double FEWEST_ROWS = 100;

  /** Nodes whose actual rows are not the rows that were estimated. */
  private static final Set<String> UNCOUNTED = Set.of("BitmapAnd", "BitmapOr", "ModifyTable");

  /** Nodes that read all their input, however few of their rows are wanted. */
  private static final Set<String> BLOCKING = Set.of("Sort", "Hash");

  private final double factor;
  private final Map<PlanNode, Double> origins = new LinkedHashMap<>();

  private Misestimates(double factor) {
    this.factor = factor;
  }

  /** For each such node, actual rows over estimated. */
  static Map<PlanNode, Double> in(Plan plan, double factor) {
    Misestimates search = new Misestimates(factor);
    search.visit(plan.root(), false);
    return search.origins;
  }

  /** Returns 1 for too many rows, -1 for too few, else 0. */
  private int visit(PlanNode node, boolean mayStopEarly) {
    double ratio = Math.max(1, node.actualRows()) / Math.max(1, node.estimatedRows());
    boolean comparable =
        node.executed()
            && node.has("Plan Rows")
            && !UNCOUNTED.contains(node.type())
            && Math.abs(node.actualRows() - node.estimatedRows()) * node.loops() >= FEWEST_ROWS;
    int direction = 0;
    if (comparable && ratio > factor) {
      direction = 1;
    } else if (comparable && ratio < 1 / factor && !mayStopEarly) {
      direction = -1;
    }
    boolean inherited = false;
    for (PlanNode child : node.children()) {
      inherited |= visit(child, mayStopEarly(node, child, mayStopEarly)) == direction;
    }
    if (direction != 0 && !inherited) {
      origins.put(node, ratio);
    }
    return direction;
  }

  /** Judged by the rows, since only the JSON format always says that the inner side is unique. */
  private static boolean mayBeUnique(PlanNode loop) {
    return loop.has("Join Filter")
        && loop.children().stream()
            .filter(child -> child.text("Parent Relationship").equals("Outer"))
            .allMatch(outer -> loop.actualRows() <= outer.actualRows());
  }

  private static boolean mayStopEarly(PlanNode parent, PlanNode child, boolean parentMay) {
    String relationship = child.text("Parent Relationship");
    boolean firstMatchIsEnough =
        parent.type().equals("Nested Loop")
            && relationship.equals("Inner")
            && (Set.of("Semi", "Anti").contains(parent.text("Join Type")) || mayBeUnique(parent));
    boolean blocks =
        BLOCKING.contains(parent.type())
            || Set.of("Hashed", "Plain").contains(parent.text("Strategy"));
    return Set.of("Limit", "Merge Join").contains(parent.type())
        || Set.of("SubPlan", "InitPlan").contains(relationship)
        || firstMatchIsEnough
        || (parentMay && !blocks);
  }
}
