package dev.queryarena.datasets.tasks;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.InputException;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Snapshot;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BuiltInLibraryTest {
  private static final TaskLibrary LIBRARY = TaskLibrary.builtIn();

  private static List<RewriteTask> firstVariants() {
    return LIBRARY.taskIds().stream().map(id -> LIBRARY.task(id, 0)).toList();
  }

  @Test
  void hasFortyFamiliesOverFourSchemas() {
    assertThat(firstVariants()).hasSizeGreaterThanOrEqualTo(40).anyMatch(RewriteTask::alreadyGood);
    assertThat(firstVariants().stream().collect(groupingBy(RewriteTask::schemaDdl, counting())))
        .hasSize(4);
  }

  @Test
  void onlyEasyTasksHaveHints() {
    assertThat(firstVariants())
        .allMatch(task -> task.hints().isEmpty() == (task.difficulty() != Difficulty.EASY));
  }

  @Test
  void seedsGiveTenThousandDifferentQueries() {
    Set<String> queries = new HashSet<>();
    long variants = 0;
    for (String id : LIBRARY.taskIds()) {
      for (long seed = 0; seed < LIBRARY.variantCount(id); seed++, variants++) {
        queries.add(LIBRARY.task(id, seed).slowQuery());
      }
    }
    assertThat(variants).isGreaterThanOrEqualTo(10_000).isEqualTo(queries.size());
  }

  @Test
  void anySeedGivesTheSameInstanceEveryTime() {
    for (long seed : new long[] {-1, Long.MIN_VALUE, Long.MAX_VALUE}) {
      assertThat(LIBRARY.task("fleet_streaks", seed))
          .isEqualTo(LIBRARY.task("fleet_streaks", seed));
    }
  }

  @Test
  void theTasksOfOneSchemaShareOneWorkload() {
    assertThat(firstVariants().stream().map(RewriteTask::workload).distinct()).hasSize(4);
  }

  @Test
  void splitsShareNoFamilyAndEachHasEveryDifficulty() {
    List<TaskLibrary> splits =
        Stream.of(Split.TRAIN, Split.VALIDATION, Split.TEST).map(LIBRARY::split).toList();

    assertThat(splits.stream().flatMap(split -> split.taskIds().stream()))
        .containsExactlyInAnyOrderElementsOf(LIBRARY.taskIds());
    for (TaskLibrary split : splits) {
      assertThat(split.taskIds().stream().map(id -> split.task(id, 0).difficulty()))
          .contains(Difficulty.values());
    }
  }

  @Test
  void tpchQueriesArePlayedOnlyByNameAtTheChosenScale() {
    assertThat(LIBRARY.taskIds()).doesNotContain("tpch_q01");
    assertThat(LIBRARY.split(Split.TPCH).taskIds()).hasSize(22);

    Snapshot data = TaskLibrary.builtIn(0.002).task("tpch_q15", 0).workload().get();
    assertThat(data.rows(data.schema().table("orders").orElseThrow())).hasSize(3000);
    assertThatThrownBy(() -> TaskLibrary.builtIn(500))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("needs a larger heap");
  }

  @Test
  void challengesArePlayedOnlyByNameAndLeaveTheirIdsFree() {
    TaskLibrary challenge = LIBRARY.split(Split.CHALLENGE);

    assertThat(challenge.drawnIds())
        .hasSizeGreaterThanOrEqualTo(20)
        .doesNotContainAnyElementsOf(LIBRARY.everything().taskIds())
        .allMatch(id -> LIBRARY.contains(id) && !LIBRARY.reserves(id));
    assertThat(LIBRARY.splits()).contains(Split.TRAIN, Split.TPCH, Split.CHALLENGE);
  }

  @Test
  void dataForTimingScalesAllButFixedTables() {
    Snapshot once = LIBRARY.data("imdb_decade", 1);
    Snapshot twice = LIBRARY.data("imdb_decade", 2);

    assertThat(rows(twice, "title")).isEqualTo(2 * rows(once, "title"));
    assertThat(rows(twice, "kind_type")).isEqualTo(rows(once, "kind_type"));
  }

  private static int rows(Snapshot data, String table) {
    return data.rows(data.schema().table(table).orElseThrow()).size();
  }
}
