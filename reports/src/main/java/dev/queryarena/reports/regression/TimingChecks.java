package dev.queryarena.reports.regression;

import dev.queryarena.reports.leaderboard.TimingEstimate;
import dev.queryarena.reports.regression.ComparisonLine.Measure;
import dev.queryarena.reports.regression.ComparisonLine.Outcome;
import dev.queryarena.reports.run.Timing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.apache.commons.math3.stat.inference.TTest;
import org.jspecify.annotations.Nullable;

/**
 * A timing has changed only if the change is large and significant: Welch's test on the logarithms
 * of the forks' samples, with Holm's correction over all the timings compared.
 */
final class TimingChecks {
  private static final double FALSE_ALARM_RATE = 0.05;

  private TimingChecks() {}

  static List<ComparisonLine> of(List<Timing> baseline, List<Timing> run, double minRatio) {
    Map<List<String>, Timing> unmatched = new LinkedHashMap<>();
    run.forEach(timing -> unmatched.put(key(timing), timing));
    List<ComparisonLine> checks = new ArrayList<>();
    List<Test> tests = new ArrayList<>();
    for (Timing before : baseline) {
      Timing after = unmatched.remove(key(before));
      if (after == null) {
        checks.add(check(Outcome.NOT_COMPARABLE, before, null, "not timed in the run"));
      } else {
        withoutTest(before, after)
            .ifPresentOrElse(checks::add, () -> tests.add(Test.of(before, after)));
      }
    }
    for (Timing added : unmatched.values()) {
      checks.add(
          new ComparisonLine(
              Outcome.NEW,
              Measure.TIMING,
              subject(added),
              added.subject(),
              null,
              value(added),
              added.unit()));
    }
    tests.sort(Comparator.comparingDouble(Test::p));
    double corrected = 0;
    for (int i = 0; i < tests.size(); i++) {
      corrected = Math.max(corrected, Math.min(1, (tests.size() - i) * tests.get(i).p()));
      checks.add(judge(tests.get(i), corrected, minRatio));
    }
    return checks;
  }

  private static Optional<ComparisonLine> withoutTest(Timing before, Timing after) {
    List<String> differences = differences(before, after);
    if (!differences.isEmpty()) {
      return Optional.of(
          check(
              Outcome.NOT_COMPARABLE,
              before,
              after,
              "different " + String.join(", ", differences)));
    }
    if (before.status() != Timing.Status.OK || after.status() != Timing.Status.OK) {
      Outcome outcome = Outcome.NOT_COMPARABLE;
      if (before.status() == Timing.Status.OK) {
        outcome = Outcome.REGRESSION;
      } else if (after.status() == Timing.Status.OK) {
        outcome = Outcome.IMPROVEMENT;
      }
      return Optional.of(
          check(outcome, before, after, "was " + before.status() + ", now " + after.status()));
    }
    if (Math.min(before.forks().size(), after.forks().size()) < TimingEstimate.MIN_FORKS) {
      return Optional.of(
          check(
              Outcome.NOT_COMPARABLE,
              before,
              after,
              "fewer than " + TimingEstimate.MIN_FORKS + " forks"));
    }
    return Optional.empty();
  }

  private static List<String> differences(Timing before, Timing after) {
    Timing.Conditions old = before.conditions();
    Timing.Conditions now = after.conditions();
    List<String> differences = new ArrayList<>();
    if (!old.machine().equals(now.machine())) {
      differences.add("hardware or JVM");
    }
    if (!old.engine().equals(now.engine())) {
      differences.add("engine version or settings");
    }
    if (!old.data().equals(now.data())) {
      differences.add("data");
    }
    if (!old.method().equals(now.method()) || !before.unit().equals(after.unit())) {
      differences.add("JMH settings");
    }
    return differences;
  }

  private static ComparisonLine judge(Test test, double correctedP, double minRatio) {
    boolean large = Math.max(test.slowdown(), 1 / test.slowdown()) >= minRatio;
    Outcome outcome = Outcome.UNCHANGED;
    if (large && correctedP < FALSE_ALARM_RATE) {
      outcome = test.slowdown() > 1 ? Outcome.REGRESSION : Outcome.IMPROVEMENT;
    }
    String detail =
        String.format(
            Locale.ROOT,
            "%s; %.2f times as long, corrected p = %.2g",
            test.after().unit(),
            test.slowdown(),
            correctedP);
    return check(outcome, test.before(), test.after(), detail);
  }

  private static ComparisonLine check(
      Outcome outcome, Timing before, @Nullable Timing after, String detail) {
    return new ComparisonLine(
        outcome,
        Measure.TIMING,
        subject(before),
        before.subject(),
        value(before),
        after == null ? null : value(after),
        detail);
  }

  private static @Nullable Double value(Timing timing) {
    return TimingEstimate.of(timing).value();
  }

  private static String subject(Timing timing) {
    return timing.engine().isEmpty() ? timing.suite() : timing.suite() + " on " + timing.engine();
  }

  private static List<String> key(Timing timing) {
    return List.of(timing.suite(), timing.subject(), timing.engine());
  }

  private record Test(Timing before, Timing after, double slowdown, double p) {
    static Test of(Timing before, Timing after) {
      SummaryStatistics old = TimingEstimate.logs(before);
      SummaryStatistics now = TimingEstimate.logs(after);
      double ratio = Math.exp(now.getMean() - old.getMean());
      boolean noSpread = old.getVariance() + now.getVariance() == 0;
      double p = noSpread ? (ratio == 1 ? 1 : 0) : new TTest().tTest(old, now);
      return new Test(before, after, before.higherIsBetter() ? 1 / ratio : ratio, p);
    }
  }
}
