package dev.queryarena.advisor.index;

import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.plan.Plan;
import dev.queryarena.advisor.plan.PlanNode;
import dev.queryarena.sql.syntax.SqlText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The cost that the planner leaves out of a nested loop. It charges for each page of the inner
 * table once, however often the loop comes back to it, but every visit has to find and pin a
 * buffer. So a new index can lure it from a fast plan into a slow one that looks cheaper.
 */
final class ScatteredReads {
  /** A visit to a cached page takes about as long as scanning a dozen rows. */
  private static final double VISIT_COST = 0.35;

  private record Keyed(LiveTable table, List<String> keys) {}

  private final Map<String, Keyed> indexes = new HashMap<>();

  private ScatteredReads(List<LiveTable> tables, List<IndexSpec> added) {
    for (LiveTable table : tables) {
      table.indexes().forEach(index -> indexes.put(index.name(), new Keyed(table, index.keys())));
    }
    added.forEach(index -> indexes.put(index.name(), new Keyed(index.table(), index.keys())));
  }

  static double cost(Plan plan, List<LiveTable> tables, IndexLab lab) {
    return VISIT_COST
        * new ScatteredReads(tables, lab.present())
            .visits(lab.withAdvisedNames(plan).root(), 1, false);
  }

  private double visits(PlanNode node, double loops, boolean oneRowIsEnough) {
    if (Set.of("Index Scan", "Index Only Scan", "Bitmap Index Scan").contains(node.type())) {
      return loops <= 1 ? 0 : loops * (oneRowIsEnough ? 1 : pagesEachLoop(node));
    }
    double visits = 0;
    double outerRows = 1;
    for (PlanNode child : node.children()) {
      String role = child.text("Parent Relationship");
      if (role.endsWith("Plan") || Set.of("Hash", "Materialize").contains(node.type())) {
        // These run once; and a subquery is charged in full for each run.
        visits += visits(child, 1, false);
      } else if (role.equals("Inner") && node.type().equals("Nested Loop")) {
        boolean firstMatch = Set.of("Semi", "Anti").contains(node.text("Join Type"));
        visits += visits(child, loops * outerRows, firstMatch);
      } else {
        outerRows = child.estimatedRows();
        visits += partRun(node, child) * visits(child, loops, oneRowIsEnough);
      }
    }
    return visits;
  }

  private static double partRun(PlanNode node, PlanNode child) {
    return node.type().equals("Limit") && child.cost() > 0 ? node.cost() / child.cost() : 1;
  }

  private double pagesEachLoop(PlanNode scan) {
    Keyed index = indexes.get(scan.index().orElse(""));
    if (index == null || scan.type().equals("Index Only Scan")) {
      return 1;
    }
    double rows = scan.has("Filter") ? rowsBeforeFilter(scan, index) : scan.estimatedRows();
    // Rows that are stored in the index's order share their pages.
    double order =
        index
            .table()
            .statisticsOf(index.keys().get(0))
            .map(LiveTable.Statistics::correlation)
            .orElse(0.0);
    return 1 + Math.max(0, rows - 1) * (1 - order * order);
  }

  /** EXPLAIN gives only the rows that pass the filter. */
  private static double rowsBeforeFilter(PlanNode scan, Keyed index) {
    Set<String> searched = scan.namesIn("Index Cond");
    double rows = index.table().rows();
    for (String key : index.keys()) {
      if (searched.contains(SqlText.name(key))) {
        rows /=
            Math.max(
                1,
                index.table().statisticsOf(key).map(LiveTable.Statistics::distinct).orElse(rows));
      }
    }
    return rows == index.table().rows()
        ? scan.estimatedRows()
        : Math.max(rows, scan.estimatedRows());
  }
}
