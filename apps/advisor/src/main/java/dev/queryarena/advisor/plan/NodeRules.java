package dev.queryarena.advisor.plan;

import static dev.queryarena.advisor.plan.Figures.count;
import static dev.queryarena.advisor.plan.Figures.percent;
import static dev.queryarena.advisor.plan.Figures.size;

import dev.queryarena.advisor.plan.Bottleneck.Kind;
import dev.queryarena.advisor.plan.Bottleneck.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Says in plain words what is wrong with each node of one plan. */
final class NodeRules {
  private static final String MORE_MEMORY =
      "Raise work_mem for this query, or pass fewer rows or columns to this step.";

  private final Plan plan;
  private final Thresholds thresholds;
  private final List<Bottleneck> found = new ArrayList<>();

  NodeRules(Plan plan, Thresholds thresholds) {
    this.plan = plan;
    this.thresholds = thresholds;
  }

  List<Bottleneck> bottlenecks() {
    for (PlanNode node : plan.nodes()) {
      if (node.neverExecuted()) {
        continue;
      }
      int before = found.size();
      if (node.type().equals("Seq Scan")) {
        sequentialScan(node);
      } else {
        discardedRows(node);
      }
      spills(node);
      heapVisits(node);
      missingWorkers(node);
      node.children().forEach(child -> repeatedWork(node, child));
      if (found.size() == before) {
        costlyNode(node);
      }
      if (node.disabled()) {
        add(
            Kind.DISABLED_NODE,
            node,
            "is used although a setting turns it off",
            "The planner found no other way. Give it one, such as an index, or turn the enable_"
                + " setting on again.");
      }
    }
    Misestimates.in(plan, thresholds.misestimateFactor()).forEach(this::misestimate);
    return found;
  }

  private void sequentialScan(PlanNode node) {
    double kept = rows(node);
    double read = kept + node.discardedRows();
    String indexIt = "An index that matches the filter would skip the other rows.";
    if (node.executed() && mostlyDiscards(node)) {
      String loops = node.loops() > 1 ? " over " + count(node.loops(), "loop") : "";
      String reason = "reads %s%s to keep %s".formatted(count(read, "row"), loops, count(kept));
      add(Kind.SEQUENTIAL_SCAN, node, reason + filter(node), indexIt);
    } else if (!node.executed()
        && node.has("Filter")
        && node.costWithoutPenalty() >= thresholds.costlyScan()) {
      String reason = "reads the whole table to keep about " + count(kept, "row");
      add(Kind.SEQUENTIAL_SCAN, node, reason + filter(node), indexIt);
    } else if (read >= 10 * thresholds.manyRows() && plan.share(node) >= 0.1) {
      // Nothing is wrong with it, however long it takes.
      add(
          Kind.SEQUENTIAL_SCAN,
          node,
          /* share= */ 0,
          "reads " + count(read, "row") + (node.has("Filter") ? " and keeps most" : ", unfiltered"),
          "That is the cheapest way to read most of a table. An index helps only if a join or a"
              + " LIMIT above needs few of these rows.");
    }
  }

  private void discardedRows(PlanNode node) {
    if (mostlyDiscards(node)) {
      add(
          Kind.DISCARDED_ROWS,
          node,
          "throws away %s to keep %s%s"
              .formatted(count(node.discardedRows(), "row"), count(rows(node)), filter(node)),
          node.has("Join Filter")
              ? "The condition is tested on pairs of rows. An equality could be hashed or indexed."
              : "Filter earlier: in an index that has these columns, or before grouping.");
    }
  }

  private boolean mostlyDiscards(PlanNode node) {
    return node.discardedRows() >= Math.max(thresholds.manyRows(), rows(node));
  }

  private void spills(PlanNode node) {
    List<PlanNode> processes = Stream.concat(Stream.of(node), node.workers().stream()).toList();
    double sortedKb =
        processes.stream()
            .filter(process -> process.text("Sort Space Type").equals("Disk"))
            .mapToDouble(process -> process.number("Sort Space Used"))
            .sum();
    if (sortedKb > 0) {
      String advice = MORE_MEMORY + " An index in this order would remove the sort.";
      add(Kind.SORT_SPILL, node, "spills " + size(1024 * sortedKb) + " to disk", advice);
    }
    double batches =
        processes.stream()
            .mapToDouble(p -> Math.max(p.number("Hash Batches"), p.number("HashAgg Batches")))
            .max()
            .orElse(0);
    if (batches > 1) {
      String reason = "does not fit in memory, and goes through disk in %s batches";
      add(Kind.HASH_SPILL, node, reason.formatted(count(batches)), MORE_MEMORY);
    }
  }

  private void heapVisits(PlanNode node) {
    double fetches = node.number("Heap Fetches");
    if (fetches >= Math.max(thresholds.manyRows(), rows(node) / 10)) {
      add(
          Kind.HEAP_FETCHES,
          node,
          "still visits the table for " + count(fetches, "row"),
          "VACUUM the table, so that the index alone can answer.");
    }
    if (node.number("Lossy Heap Blocks") > 0) {
      String pages = count(node.number("Lossy Heap Blocks"), "page");
      add(Kind.LOSSY_BITMAP, node, "rechecks every row of " + pages, MORE_MEMORY);
    }
  }

  private void missingWorkers(PlanNode node) {
    double launched = node.number("Workers Launched");
    if (node.has("Workers Launched") && launched < node.number("Workers Planned")) {
      add(
          Kind.MISSING_WORKERS,
          node,
          "got %s of the %s it planned"
              .formatted(count(launched), count(node.number("Workers Planned"), "worker")),
          "The server had none to spare: see max_parallel_workers and max_worker_processes.");
    }
  }

  private void repeatedWork(PlanNode node, PlanNode child) {
    String relationship = child.text("Parent Relationship");
    boolean subquery = relationship.equals("SubPlan");
    if (!subquery && !(relationship.equals("Inner") && node.type().equals("Nested Loop"))) {
      return;
    }
    double share = child.descendants().mapToDouble(plan::share).sum();
    boolean scans = child.descendants().anyMatch(below -> below.type().equals("Seq Scan"));
    double enoughLoops = scans ? thresholds.manyLoops() / 10 : thresholds.manyLoops();
    if (child.loops() >= enoughLoops && share >= thresholds.dominantShare()) {
      String reason =
          "runs %s %s times"
              .formatted(subquery ? "a subquery" : "its inner side", count(child.loops()));
      String advice =
          scans
              ? "Index the columns that it is matched on, or write it as a join on equal values."
              : "Each run is cheap, but there are many. Check the row estimates of the outer side.";
      add(Kind.REPEATED_WORK, node, share, reason, advice);
    }
  }

  private void costlyNode(PlanNode node) {
    boolean worthIt =
        plan.timed() ? plan.exclusive(node) >= 1 : plan.exclusive(node) >= thresholds.costlyScan();
    if (worthIt && plan.share(node) >= thresholds.dominantShare()) {
      String reason =
          "takes %s of the %s by itself"
              .formatted(percent(plan.share(node)), plan.timed() ? "time" : "estimated cost");
      add(Kind.COSTLY_NODE, node, reason, adviceForCostly(node));
    }
  }

  private static String adviceForCostly(PlanNode node) {
    if (node.children().stream().anyMatch(c -> c.text("Parent Relationship").equals("SubPlan"))) {
      return "It runs a subquery for its rows. Index what the subquery looks up, or use a join.";
    }
    return switch (node.type()) {
      case "Sort", "Incremental Sort" -> "An index in this order, or a LIMIT, would shorten it.";
      case "Nested Loop" -> "Check that the join has a condition, and an index on its inner key.";
      case "Hash Join", "Merge Join", "Hash" ->
          "Filter its inputs earlier. If one side is small, index the join key of the other.";
      case "Aggregate", "Group", "Unique", "WindowAgg" -> "Filter or pre-aggregate its input.";
      case "Index Scan", "Bitmap Heap Scan" -> "A covering index would spare it the table.";
      default -> "Look at the expressions it computes, and the number of rows it handles.";
    };
  }

  private void misestimate(PlanNode node, double ratio) {
    String reason =
        "returns %s%s, %s times %s than the estimate of %s"
            .formatted(
                count(node.actualRows(), "row"),
                node.loops() > 1 ? " a loop" : "",
                count(Math.max(ratio, 1 / ratio)),
                ratio > 1 ? "more" : "fewer",
                count(node.estimatedRows()));
    String advice =
        "Run ANALYZE. If the estimate stays wrong, CREATE STATISTICS on the columns or expressions"
            + " that are filtered together.";
    add(ratio > 1 ? Kind.UNDERESTIMATE : Kind.OVERESTIMATE, node, reason, advice);
  }

  private static double rows(PlanNode node) {
    return node.executed() ? node.actualRows() * node.loops() : node.estimatedRows();
  }

  private static String filter(PlanNode node) {
    return ", by the filter " + node.text(node.has("Join Filter") ? "Join Filter" : "Filter");
  }

  private void add(Kind kind, PlanNode node, String predicate, String suggestion) {
    add(kind, node, plan.share(node), predicate, suggestion);
  }

  private void add(Kind kind, PlanNode node, double share, String predicate, String suggestion) {
    Severity severity =
        switch (kind) {
          case SORT_SPILL, HASH_SPILL -> share >= 0.1 ? Severity.HIGH : Severity.MEDIUM;
          case UNDERESTIMATE, OVERESTIMATE, MISSING_WORKERS, DISABLED_NODE -> Severity.LOW;
          case COSTLY_NODE -> Severity.MEDIUM;
          default -> Severity.ofShare(share);
        };
    found.add(
        new Bottleneck(
            kind,
            node.type(),
            severity,
            node.label() + " " + predicate + ".",
            suggestion,
            node.cost(),
            node.table().orElse(null),
            Math.round(rows(node)),
            100 * plan.share(node),
            plan.timed() ? plan.exclusive(node) : null,
            node));
  }
}
