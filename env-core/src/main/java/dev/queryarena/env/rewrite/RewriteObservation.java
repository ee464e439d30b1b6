package dev.queryarena.env.rewrite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that an agent may see of a task.
 *
 * @param plan with {@code tables}, the {@link TaskProfile}; both are empty without an engine
 * @param feedback the grade of the last step, with any counterexample; null after a reset
 */
public record RewriteObservation(
    String taskId,
    long seed,
    Difficulty difficulty,
    String schemaDdl,
    String slowQuery,
    String taskDescription,
    String sampleData,
    List<String> hints,
    String plan,
    List<TaskProfile.TableSize> tables,
    int stepsLeft,
    int toolCallsLeft,
    @Nullable Grade feedback) {

  /** With no plan and no tools. */
  public static RewriteObservation of(RewriteTask task, int stepsLeft, @Nullable Grade feedback) {
    return of(task, TaskProfile.NONE, stepsLeft, 0, feedback);
  }

  public static RewriteObservation of(
      RewriteTask task,
      TaskProfile profile,
      int stepsLeft,
      int toolCallsLeft,
      @Nullable Grade feedback) {
    return new RewriteObservation(
        task.taskId(),
        task.seed(),
        task.difficulty(),
        task.schemaDdl(),
        task.slowQuery(),
        task.taskDescription(),
        task.sampleData(),
        task.hints(),
        profile.plan(),
        profile.tables(),
        stepsLeft,
        toolCallsLeft,
        feedback);
  }
}
