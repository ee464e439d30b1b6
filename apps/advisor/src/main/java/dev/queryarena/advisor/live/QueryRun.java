package dev.queryarena.advisor.live;

import dev.queryarena.advisor.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query's plan and, if it could be run, its time.
 *
 * @param timeMs the server's execution time; the limit, if it timed out
 * @param notRun why there is no time
 */
public record QueryRun(
    Plan plan, @Nullable Double timeMs, boolean timedOut, @Nullable String notRun) {

  private static final int MAX_REPEATS = 5;

  /** Repeats stop once they have taken this long together. */
  private static final double REPEAT_BUDGET_MS = 1000;

  /** A query slower than this runs only once, to spare the server. */
  private static final double REPEATABLE_MS = 3000;

  public static QueryRun estimated(Plan plan, String whyNotRun) {
    return new QueryRun(plan, null, false, whyNotRun);
  }

  /** Plans the query, and runs it only if the guards allow. */
  public static QueryRun of(LiveSession session, Subject subject) {
    Plan estimate = session.estimate(subject.query());
    Optional<String> obstacle =
        subject.whyNotRun(session.guards()).or(() -> session.tooCostly(estimate));
    if (obstacle.isPresent()) {
      return estimated(estimate, obstacle.get());
    }
    try {
      Plan plan = session.analyze(subject.query(), true);
      return new QueryRun(plan, time(session, subject, plan), false, null);
    } catch (DatabaseFailure e) {
      if (e.kind() != DatabaseFailure.Kind.TIMEOUT) {
        throw e;
      }
      double limit = (double) session.guards().statementTimeout().toMillis();
      return new QueryRun(estimate, limit, true, null);
    }
  }

  /** The first run warms the cache, and its clock on every node slows it; the repeats have none. */
  private static double time(LiveSession session, Subject subject, Plan firstRun) {
    double first = Objects.requireNonNull(firstRun.executionMs());
    if (first > REPEATABLE_MS) {
      return first;
    }
    List<Double> times = new ArrayList<>();
    for (double spent = 0; times.size() < MAX_REPEATS && spent < REPEAT_BUDGET_MS; ) {
      double ms = Objects.requireNonNull(session.analyze(subject.query(), false).executionMs());
      times.add(ms);
      spent += ms;
    }
    // Other work on the server can only add to a time.
    return Collections.min(times);
  }

  public double cost() {
    return plan.cost();
  }

  /** Of two observations of one query, the one that other work disturbed less. */
  public QueryRun orFaster(QueryRun other) {
    Double otherMs = other.timeMs();
    return timeMs != null && otherMs != null && otherMs < timeMs ? other : this;
  }

  /** Whether both were timed, and neither took twice as long as the other. */
  public boolean isCloseTo(QueryRun other) {
    Double otherMs = other.timeMs();
    return timeMs != null && otherMs != null && timeMs < 2 * otherMs && otherMs < 2 * timeMs;
  }

  /** Whether both were timed, and this took over a fifth longer, by more than clocks jitter. */
  public boolean isSlowerThan(QueryRun other) {
    Double otherMs = other.timeMs();
    return timeMs != null && otherMs != null && timeMs > 1.2 * otherMs + 0.5;
  }
}
