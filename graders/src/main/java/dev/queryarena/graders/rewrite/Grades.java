package dev.queryarena.graders.rewrite;

import dev.queryarena.HarnessFault;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.env.rewrite.Difference;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grade.Finding;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.rewrite.Efficiency.Cost;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.Counterexample;
import dev.queryarena.sql.QueryRejected;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts numbers and words to each verdict. */
final class Grades {
  private static final double CORRECTNESS_WEIGHT = 0.5;
  private static final double EFFICIENCY_WEIGHT = 0.3;
  private static final double STYLE_WEIGHT = 0.2;

  /** The correctness of the nearest miss, which keeps any wrong answer at half a correct one. */
  private static final double NEAREST_MISS = 0.5;

  private Grades() {}

  static Grade correct(String evidence, Efficiency scale, Cost cost, List<Finding> style) {
    return correct(
        evidence,
        scale.score(cost),
        1 - Flaw.penalty(style),
        new Grade.Work(cost.work(), scale.slow().work(), scale.bestWork()),
        Stream.concat(scale.avoidable(cost).stream(), style.stream()).toList());
  }

  static Grade slower(Grade grade, Grade unchanged) {
    return heldTo(
        unchanged,
        grade,
        "slower_than_original",
        "The query does more work than the original, so it scores no higher in anything.");
  }

  static Grade guarded(Grade grade, Grade unchanged) {
    return heldTo(
        unchanged,
        grade,
        "workload_guard",
        "The query has a short cut for the workload's very rows, so it scores no higher than the"
            + " original in anything.");
  }

  private static Grade heldTo(Grade unchanged, Grade grade, String rule, String message) {
    double efficiency = Math.min(grade.efficiency(), unchanged.efficiency());
    double style = Math.min(grade.style(), unchanged.style());
    List<Finding> findings = new ArrayList<>(grade.findings());
    if (efficiency < grade.efficiency()) {
      findings.add(
          new Finding("efficiency", rule, round(1 - efficiency / grade.efficiency()), message));
    }
    if (style < grade.style()) {
      findings.add(new Finding("style", rule, round(grade.style() - style), message));
    }
    return correct(grade.message(), efficiency, style, grade.work(), List.copyOf(findings));
  }

  private static Grade correct(
      String evidence,
      double rawEfficiency,
      double rawStyle,
      Grade.@Nullable Work work,
      List<Finding> findings) {
    double efficiency = round(rawEfficiency);
    double style = round(Math.max(0, rawStyle));
    return new Grade(
        Verdict.CORRECT,
        total(1, efficiency, style),
        1,
        efficiency,
        style,
        evidence,
        null,
        null,
        work,
        findings,
        false);
  }

  static Grade wrong(CheckResult.Different different) {
    return wrong(different, different.counterexample());
  }

  /** Scores one difference, and shows another database for it. */
  static Grade wrong(CheckResult.Different different, Counterexample counterexample) {
    long rows = counterexample.database().rowCount();
    return wrong(
        different,
        sentence(counterexample.difference().reason()),
        rows <= Counterexample.MAX_LISTED_ROWS
            ? counterexample.inserts()
            : "-- The database has " + rows + " rows, too many to list.",
        counterexample.difference());
  }

  static Grade wrongOnPrivateRows(CheckResult.Different different) {
    return wrong(
        different,
        "The query fails or gives another result on the task's private rows, and no generated"
            + " database shows it.",
        "-- The database holds private rows, so it is not listed.",
        null);
  }

  private static Grade wrong(
      CheckResult.Different different, String message, String inserts, @Nullable Difference shown) {
    // Cubed, so that a few rows in common by luck or by copying earn next to nothing.
    double correctness =
        different.constant() ? 0 : round(NEAREST_MISS * Math.pow(different.nearness(), 3));
    return new Grade(
        Verdict.WRONG,
        total(correctness, 0, 0),
        correctness,
        0,
        0,
        message,
        inserts,
        shown,
        null,
        List.of(),
        false);
  }

  static Grade rejected(QueryRejected rejection) {
    return Grade.failed(
        rejection.isRefused() ? Verdict.REFUSED : Verdict.INVALID,
        sentence(String.valueOf(rejection.getMessage())));
  }

  static Grade failed(QueryFailure failure) {
    return switch (failure.kind()) {
      case INVALID, RUNTIME_ERROR -> Grade.failed(Verdict.INVALID, sentence(failure.message()));
      case REFUSED -> Grade.failed(Verdict.REFUSED, sentence(failure.message()));
      case TIMEOUT -> Grade.failed(Verdict.TIMEOUT, sentence(failure.message()));
      case UNSUPPORTED -> Grade.failed(Verdict.UNSUPPORTED, beyondH2("this query", failure));
      case BAD_DATA ->
          throw new HarnessFault("a hidden database does not load: " + failure.message());
    };
  }

  static Grade taskUnsupported(QueryFailure failure) {
    return Grade.ungradable(Verdict.UNSUPPORTED, beyondH2("the task's own query", failure));
  }

  static Grade taskFails(QueryFailure failure) {
    return failure.kind() == QueryFailure.Kind.UNSUPPORTED
        ? taskUnsupported(failure)
        : Grade.ungradable(
            Verdict.UNGRADED,
            sentence("The task's own query fails on generated rows: " + failure.message()));
  }

  /** It counts as 0 in every mean, or a wrong answer would be a way to skip the task. */
  static Grade undecided(CheckResult.Undecided undecided) {
    return Grade.failed(Verdict.UNGRADED, undecided.summary());
  }

  static Grade noEvidence() {
    return Grade.ungradable(
        Verdict.UNGRADED,
        "The slow query gives the same result on every database tried, so nothing tells a right"
            + " answer from a constant one. Describe or load rows that meet its conditions.");
  }

  private static String beyondH2(String subject, QueryFailure failure) {
    return "H2 cannot run " + subject + " (" + failure.message() + "). Use --engine postgres.";
  }

  private static double total(double correctness, double efficiency, double style) {
    // Five places hold the weighted sum of four-place scores exactly.
    double sum =
        CORRECTNESS_WEIGHT * correctness + EFFICIENCY_WEIGHT * efficiency + STYLE_WEIGHT * style;
    return Math.round(sum * 1e5) / 1e5;
  }

  /** To four places, so that the last bits of a logarithm never differ between machines. */
  private static double round(double score) {
    return Math.round(score * 1e4) / 1e4;
  }

  private static String sentence(String text) {
    return text.endsWith(".") ? text : text + ".";
  }
}
