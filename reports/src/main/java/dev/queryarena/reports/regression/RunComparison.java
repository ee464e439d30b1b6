package dev.queryarena.reports.regression;

import static java.util.stream.Collectors.joining;

import dev.queryarena.reports.regression.Baseline.Scores;
import dev.queryarena.reports.regression.ComparisonLine.Measure;
import dev.queryarena.reports.regression.ComparisonLine.Outcome;
import dev.queryarena.reports.run.GraderVersions;
import dev.queryarena.reports.run.Timing;
import dev.queryarena.reports.text.NumberText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What changed between a baseline and a run.
 *
 * @param checks regressions first
 * @param cautions settings that differ, and so may explain a change
 * @param gradersDiffer both have rewrites' scores, which were not compared since the versions of
 *     their graders differ
 */
public record RunComparison(
    List<ComparisonLine> checks, List<String> cautions, boolean gradersDiffer) {
  /** The least slowdown that counts. Forks cannot show how a machine drifts between two runs. */
  public static final double DEFAULT_MIN_RATIO = 1.2;

  public RunComparison {
    checks = checks.stream().sorted(Comparator.comparing(ComparisonLine::outcome)).toList();
  }

  public static RunComparison of(Baseline baseline, Baseline run, double minRatio) {
    RunComparison scores = ofScores(baseline, run.graderVersion(), run.scores());
    List<ComparisonLine> checks = new ArrayList<>(scores.checks());
    checks.addAll(TimingChecks.of(baseline.timings(), run.timings(), minRatio));

    List<String> cautions = new ArrayList<>(scores.cautions());
    baseline
        .settings()
        .forEach(
            (name, old) -> {
              String now = run.settings().getOrDefault(name, old);
              if (!now.equals(old)) {
                cautions.add(
                    "%s was %s in the baseline, and is %s in the run.".formatted(name, old, now));
              }
            });
    return new RunComparison(checks, cautions, scores.gradersDiffer());
  }

  /** Compares only the arenas that the baseline has, which may be few of those in the run. */
  public static RunComparison ofShared(Baseline baseline, Baseline run) {
    List<String> arenas = baseline.scores().stream().map(Scores::arena).toList();
    List<Scores> shared = run.scores().stream().filter(s -> arenas.contains(s.arena())).toList();

    return ofScores(baseline, run.graderVersion(), shared);
  }

  private static RunComparison ofScores(Baseline baseline, int graderVersion, List<Scores> run) {
    Predicate<Scores> isRewrite = scores -> scores.game() == Baseline.Game.REWRITE;
    List<Scores> oldRewrites = baseline.scores().stream().filter(isRewrite).toList();
    if (baseline.graderVersion() == graderVersion
        || oldRewrites.isEmpty()
        || run.stream().noneMatch(isRewrite)) {
      return new RunComparison(ScoreChecks.of(baseline.scores(), run), List.of(), false);
    }
    List<ComparisonLine> checks =
        new ArrayList<>(
            ScoreChecks.of(
                baseline.scores().stream().filter(isRewrite.negate()).toList(),
                run.stream().filter(isRewrite.negate()).toList()));
    String versions =
        "grader version %d in the baseline, %d in the run"
            .formatted(baseline.graderVersion(), graderVersion);
    oldRewrites.forEach(scores -> checks.add(ScoreChecks.notComparable(scores, versions)));
    String caution =
        "The rewrites' scores were not compared (%s). To compare them, %s."
            .formatted(versions, GraderVersions.REMEDY);
    return new RunComparison(checks, List.of(caution), true);
  }

  public static RunComparison ofTimings(List<Timing> baseline, List<Timing> run, double minRatio) {
    return new RunComparison(TimingChecks.of(baseline, run, minRatio), List.of(), false);
  }

  public long count(Outcome outcome) {
    return checks.stream().filter(check -> check.outcome() == outcome).count();
  }

  public boolean regressed() {
    return count(Outcome.REGRESSION) > 0;
  }

  /** Whether any score moved at all, or is new. A score that rises can be a grader gone lax. */
  public boolean scoresDiffer() {
    return checks.stream()
        .filter(check -> check.measure() == Measure.SCORE)
        .anyMatch(
            check ->
                check.outcome() != Outcome.UNCHANGED && check.outcome() != Outcome.NOT_COMPARABLE);
  }

  /** One sentence. */
  public String headline() {
    long compared = checks.size() - count(Outcome.NOT_COMPARABLE) - count(Outcome.NEW);
    if (compared == 0) {
      return "Not comparable: no score or timing could be compared.";
    }
    String others =
        Stream.of(Outcome.IMPROVEMENT, Outcome.NOT_COMPARABLE, Outcome.NEW)
            .filter(outcome -> count(outcome) > 0)
            .map(
                outcome ->
                    "; "
                        + (outcome == Outcome.IMPROVEMENT
                            ? NumberText.count(count(outcome), "improvement")
                            : count(outcome) + " " + outcome))
            .collect(joining());
    return (regressed()
            ? NumberText.count(count(Outcome.REGRESSION), "regression")
            : "No regressions")
        + others
        + ".";
  }
}
