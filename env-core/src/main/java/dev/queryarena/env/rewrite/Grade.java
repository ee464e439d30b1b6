package dev.queryarena.env.rewrite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A submission's scores, each from 0 to 1, with the reasons for them.
 *
 * @param total 0.5 × correctness + 0.3 × efficiency + 0.2 × style
 * @param message the reason for the verdict, in a sentence or two
 * @param counterexample for a wrong answer, INSERT statements in load order, or a comment that says
 *     there are too many
 * @param difference for a wrong answer, what the two queries return on the counterexample
 * @param work for a correct answer
 * @param findings what cost a correct answer efficiency or style
 * @param taskUngradable the task is why it earns nothing, so no mean may count this grade
 * @param proved the answer is correct, and proved equivalent to the slow query
 */
public record Grade(
    Verdict verdict,
    double total,
    double correctness,
    double efficiency,
    double style,
    String message,
    @Nullable String counterexample,
    @Nullable Difference difference,
    @Nullable Work work,
    List<Finding> findings,
    boolean taskUngradable,
    boolean proved) {

  /** A grade that rests on no proof. */
  public Grade(
      Verdict verdict,
      double total,
      double correctness,
      double efficiency,
      double style,
      String message,
      @Nullable String counterexample,
      @Nullable Difference difference,
      @Nullable Work work,
      List<Finding> findings,
      boolean taskUngradable) {
    this(
        verdict,
        total,
        correctness,
        efficiency,
        style,
        message,
        counterexample,
        difference,
        work,
        findings,
        taskUngradable,
        false);
  }

  /** Work, in rows, on the task's workload of the submission, the slow query and the best known. */
  public record Work(long submission, long slow, long best) {}

  /**
   * A rule that the submission breaks.
   *
   * @param score the one it lowers: {@code efficiency} or {@code style}
   * @param message says what to change
   */
  public record Finding(String score, String rule, double penalty, String message) {}

  /** The same scores, with a proof as their reason. */
  public Grade provedBy(String proof) {
    return new Grade(
        verdict,
        total,
        correctness,
        efficiency,
        style,
        proof,
        counterexample,
        difference,
        work,
        findings,
        taskUngradable,
        true);
  }

  /** A grade that earns nothing. */
  public static Grade failed(Verdict verdict, String message) {
    return new Grade(verdict, 0, 0, 0, 0, message, null, null, null, List.of(), false);
  }

  /** For an answer that data beyond the grader's reach has shown to be wrong. */
  public static Grade wrongOn(String counterexample, String message) {
    return new Grade(
        Verdict.WRONG, 0, 0, 0, 0, message, counterexample, null, null, List.of(), false);
  }

  /** What any answer gets to a task that this engine cannot grade. */
  public static Grade ungradable(Verdict verdict, String message) {
    return new Grade(verdict, 0, 0, 0, 0, message, null, null, null, List.of(), true);
  }
}
