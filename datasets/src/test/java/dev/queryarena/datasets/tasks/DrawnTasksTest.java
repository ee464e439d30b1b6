package dev.queryarena.datasets.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.env.Reset;
import dev.queryarena.env.rewrite.RewriteEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which tasks a reset gives when it names none. */
class DrawnTasksTest {
  @TempDir Path folder;

  /** The tasks a and b, with these further fields. */
  private TaskLibrary pack(String a, String b) throws IOException {
    String text =
        """
        schema_ddl: CREATE TABLE t (id INT PRIMARY KEY)
        tasks:
          - {task_id: a, slow_query: SELECT id FROM t%s}
          - {task_id: b, slow_query: SELECT id FROM t%s}
        """;
    return TaskLibrary.load(Files.writeString(folder.resolve("pack.yaml"), text.formatted(a, b)));
  }

  private static RewriteEnvironment environment(TaskLibrary tasks) {
    return new RewriteEnvironment(
        tasks,
        (task, sql) -> {
          throw new AssertionError("a reset grades nothing");
        });
  }

  private static List<String> draws(TaskLibrary tasks) {
    RewriteEnvironment environment = environment(tasks);
    return LongStream.range(0, 40)
        .mapToObj(i -> environment.reset(i % 2 == 0 ? Reset.seeded(i) : Reset.any()).taskId())
        .toList();
  }

  @Test
  void heldOutTasksAreDrawnOnlyOnRequest() throws IOException {
    TaskLibrary tasks = pack("", ", split: test");

    assertThat(draws(tasks)).containsOnly("a");
    assertThat(draws(tasks.split(Split.TEST))).containsOnly("b");
    assertThat(TaskLibrary.builtIn().everything().drawnIds())
        .isEqualTo(TaskLibrary.builtIn().split(Split.TRAIN).taskIds());
  }

  @Test
  void aPackWithoutSplitsIsAllForTraining() throws IOException {
    assertThat(draws(pack("", ""))).containsOnly("a", "b");
  }

  @Test
  void aPackThatHoldsEverythingOutNeedsAChoice() throws IOException {
    RewriteEnvironment environment = environment(pack(", split: test", ", split: validation"));

    assertThatThrownBy(() -> environment.reset(Reset.any()))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("name a task or another split");
    assertThat(environment.reset(Reset.task("a")).taskId()).isEqualTo("a");
  }
}
