package dev.queryarena.env.rewrite;

import java.util.List;

/** Where an environment gets its tasks. Thread-safe. */
public interface TaskSource {
  /** In a fixed order. */
  List<String> taskIds();

  /**
   * The tasks that a reset draws from when it names none. A source that holds some tasks out for
   * validation or testing leaves those out.
   *
   * @throws dev.queryarena.InputException if that leaves none
   */
  default List<String> drawnIds() {
    return taskIds();
  }

  /**
   * The instance that the seed picks.
   *
   * @throws dev.queryarena.InputException if there is no such task
   */
  RewriteTask task(String taskId, long seed);
}
