package dev.queryarena.advisor;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.queryarena.advisor.plan.Analysis;
import dev.queryarena.advisor.plan.Bottleneck.Severity;
import dev.queryarena.advisor.validation.Validation;
import dev.queryarena.graders.consistency.Check;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The advice for one query.
 *
 * @param success whether the goal is met, as code judged it
 * @param actions those that bear on this query, closed by DONE or FAILED
 * @param rejected what was tried and turned down, with the reason
 * @param validation null if it was skipped
 * @param proved a rewrite is offered, and is proved equivalent
 * @param analysis of the plan before any advice
 * @param finalAnalysis of the plan with the advice; null if that is the same plan
 */
public record QueryAdvice(
    String name,
    String query,
    boolean success,
    String reason,
    String finalQuery,
    List<Action> actions,
    List<Action> rejected,
    int iterations,
    Metrics metrics,
    @Nullable Validation validation,
    Check rewriteAgreement,
    boolean proved,
    Analysis analysis,
    @Nullable Analysis finalAnalysis,
    Feedback feedback) {

  /**
   * Costs are the planner's estimates. Times are measured, or else null.
   *
   * @param initialTimedOut whether the initial time is only the statement timeout
   * @param notMeasured why there is no final time
   */
  public record Metrics(
      double initialCost,
      double finalCost,
      @Nullable Double initialTimeMs,
      @Nullable Double finalTimeMs,
      boolean initialTimedOut,
      boolean finalTimedOut,
      @Nullable String notMeasured) {

    /** Of the estimated cost. */
    @JsonProperty("improvement_pct")
    public double improvementPct() {
      return initialCost > 0 ? 100 * (initialCost - finalCost) / initialCost : 0;
    }
  }

  /**
   * The verdict in short.
   *
   * @param explanation a model's own words, which nothing has checked
   */
  public record Feedback(
      Verdict status,
      String reason,
      @Nullable String suggestion,
      Severity priority,
      @Nullable String explanation) {}

  /** A warning is a goal met by a query with findings; an error, a model that failed to answer. */
  public enum Verdict {
    PASS,
    WARNING,
    FAIL,
    ERROR
  }
}
