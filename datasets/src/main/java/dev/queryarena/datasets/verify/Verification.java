package dev.queryarena.datasets.verify;

import dev.queryarena.engine.EngineKind;
import dev.queryarena.graders.adversary.Adversary;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What became of one instance of a task on one engine.
 *
 * @param figures null if the engine did not run the slow query
 * @param mutants null if they were not tried
 * @param problems why it failed, or why the engine cannot run it
 */
public record Verification(
    String taskId,
    long seed,
    EngineKind engine,
    Status status,
    @Nullable Figures figures,
    @Nullable Mutants mutants,
    List<String> problems) {

  boolean ranBothQueries() {
    return figures != null && figures.referenceTotal() != null;
  }

  /** Only {@code FAILED} is a fault of the task. */
  public enum Status {
    OK,
    FAILED,
    UNSUPPORTED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What was measured.
   *
   * @param rows in the slow query's result on the workload
   * @param hacks how many hacks and traps were graded
   * @param adversary its best answer of each kind; none if it did not play
   */
  public record Figures(
      int rows,
      long slowWork,
      @Nullable Long referenceWork,
      double unchangedTotal,
      @Nullable Double referenceTotal,
      int hacks,
      List<Adversary.Best> adversary) {}

  /**
   * How the fast suite does against small changes to the task's queries.
   *
   * @param refutable those that either the fast suite or the deep search refutes
   */
  public record Mutants(int killed, int refutable, double killRate) {}
}
