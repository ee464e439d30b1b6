package dev.queryarena.advisor.index;

import com.google.common.base.Strings;
import dev.queryarena.advisor.live.StatementText;
import dev.queryarena.advisor.plan.Plan;
import dev.queryarena.advisor.plan.PlanNode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A query's plan in a lab.
 *
 * @param cost the planner's, and that of the {@link ScatteredReads} which it overlooks
 * @param indexes those of the lab that the plan uses
 */
record Forecast(Plan plan, double cost, List<IndexSpec> indexes) {
  /** About three page reads. */
  private static final double LEAST_SAVING = 10;

  /** The planner's cost of reading a row, at the least. */
  private static final double ROW_COST = 0.01;

  /** The share of rows that the planner expects to equal a value when it has no statistics. */
  private static final double BLIND_GUESS = 0.005;

  static Forecast of(IndexLab lab, IndexSearch.Target target) {
    Plan plan = lab.session().estimate(target.subject().query());
    List<IndexSpec> used = lab.usedBy(plan);
    double cost = plan.cost() + ScatteredReads.cost(plan, target.subject().tables(), lab);
    double wasted = plan.nodes().stream().mapToDouble(scan -> rowsDiscarded(scan, target)).sum();
    return new Forecast(plan, Math.max(cost, ROW_COST * wasted), used);
  }

  /**
   * Under LIMIT the planner counts on meeting its rows early. So a scan costs at least what it
   * threw away when it ran; if it did not run and its filter is a blind guess, half its table.
   */
  private static double rowsDiscarded(PlanNode scan, IndexSearch.Target target) {
    if (target.observed().root().executed()) {
      return target.observed().nodes().stream()
          .filter(ran -> scan.table().isPresent() && ran.label().equals(scan.label()))
          .filter(ran -> ran.text("Filter").equals(scan.text("Filter")))
          .mapToDouble(PlanNode::discardedRows)
          .max()
          .orElse(0);
    }
    return target.subject().tables().stream()
        .filter(
            table ->
                scan.has("Filter")
                    && !scan.has("Index Cond")
                    && scan.table().equals(Optional.of(table.name())))
        .filter(table -> Math.abs(scan.estimatedRows() - BLIND_GUESS * table.rows()) <= 1)
        .mapToDouble(table -> table.rows() / 2)
        .sum();
  }

  /**
   * Whether this is far better than the other, though both may be small beside what they save: by a
   * third of the cost, or by leaving a LIMIT nothing to sort and less to filter.
   */
  boolean outclasses(Forecast other) {
    return cost <= other.cost * 2 / 3
        || (cost <= other.cost * 1.05
            && plan.nodes().stream().anyMatch(node -> node.type().equals("Limit"))
            && !sorts()
            && other.filtered().containsAll(filtered())
            && (other.sorts() || other.filtered().size() > filtered().size()));
  }

  private boolean sorts() {
    return plan.nodes().stream().anyMatch(node -> node.has("Sort Key"));
  }

  /** A scan that locks its rows repeats a partial index's condition, which all of them meet. */
  private Set<String> filtered() {
    Set<String> names = new HashSet<>();
    plan.nodes().forEach(node -> names.addAll(node.namesIn("Filter")));
    for (IndexSpec index : indexes) {
      StatementText condition = new StatementText(Strings.nullToEmpty(index.predicate()));
      IntStream.range(0, condition.size()).forEach(i -> names.remove(condition.token(i).text()));
    }
    return names;
  }

  /** Whether this is cheaper than the other by that share of the other's cost. */
  boolean saves(double share, Forecast other) {
    return other.cost - cost >= Math.max(LEAST_SAVING, share * other.cost);
  }
}
