package dev.queryarena.benchmarks.grading;

import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.rewrite.RewriteTask;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * An endless stream of correct submissions to the three starter tasks, no two with one text. Half
 * are the reference. The others are a different rewrite, so databases are generated for whatever
 * conditions they bring.
 */
@State(Scope.Thread)
public class SubmissionStream {
  static final List<RewriteTask> TASKS =
      Stream.of("easy_select_optimization", "medium_join_optimization", "hard_complex_optimization")
          .map(id -> TaskLibrary.builtIn().task(id, 0))
          .toList();

  record Next(int taskIndex, RewriteTask task, String sql) {}

  private final Map<String, Map<String, String>> samples = SampleAnswers.read();
  private final long stream = System.identityHashCode(this);
  private long count;

  Next next() {
    int index = (int) (count++ % TASKS.size());
    RewriteTask task = TASKS.get(index);
    String sql =
        count / TASKS.size() % 2 == 0
            ? task.referenceQuery()
            : Objects.requireNonNull(samples.get(task.taskId())).get(SampleAnswers.SOUND);
    return new Next(index, task, "/* attempt " + stream + "." + count + " */ " + sql);
  }
}
