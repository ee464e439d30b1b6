package dev.queryarena.agents.tools;

import static dev.queryarena.env.rewrite.RewriteTool.CHECK;
import static dev.queryarena.env.rewrite.RewriteTool.EXPLAIN;
import static dev.queryarena.env.rewrite.RewriteTool.RUN_ON_SAMPLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.agents.llm.RewritePrompt;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.RewriteObservation;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.RewriteTool;
import dev.queryarena.env.rewrite.TaskProfile;
import dev.queryarena.env.rewrite.ToolOutput;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EngineWorkbenchTest {
  @TempDir static Path folder;
  private static TaskLibrary library;
  private static EngineWorkbench workbench;

  @BeforeAll
  static void loadPack() throws IOException {
    Files.writeString(
        folder.resolve("pack.yaml"),
        """
        schema_ddl: |
          CREATE TABLE notes (id INT PRIMARY KEY, stars INT, tag TEXT UNIQUE);
          CREATE INDEX ON notes (stars);
          CREATE TABLE unread (id INT);
        data:
          notes:
            rows: 200
            columns:
              tag: {pattern: 'tag{row}'}
        tasks:
          - task_id: twenties
            slow_query: SELECT id FROM notes WHERE stars / 10 = 2
            reference_query: SELECT id FROM notes WHERE stars BETWEEN 20 AND 29
          - task_id: own_sample
            slow_query: SELECT id FROM notes WHERE stars / 10 = 2
            sample_data: Ask me.
        """);
    library = TaskLibrary.load(folder.resolve("pack.yaml"));
    workbench = new EngineWorkbench(Shared.h2(Engines::h2), library);
  }

  private static ToolOutput use(RewriteTool tool, String sql) {
    return workbench.use(tool, library.task("twenties", 0), sql);
  }

  @Test
  void onlyTheSecondPromptShowsThePlanAndTheTablesThatAreRead() {
    RewriteTask task = library.task("twenties", 0);
    TaskProfile profile = workbench.profile(task);
    RewriteObservation seen = RewriteObservation.of(task, profile, 1, 0, null);

    assertThat(profile.tables())
        .containsExactly(
            new TaskProfile.TableSize(
                "notes", 200, List.of("primary key (id)", "unique (tag)", "index (stars)")));
    assertThat(new RewritePrompt(2).messages(seen).get(1).content())
        .contains("- notes: 200 rows; primary key (id); unique", "Rows visited: ")
        .doesNotContain("BETWEEN", "## Tools");
    assertThat(new RewritePrompt(1).messages(seen).get(1).content().lines())
        .filteredOn(line -> line.startsWith("## "))
        .containsExactly("## Task", "## Schema", "## Sample rows", "## Slow query");
  }

  @Test
  void theSampleIsTheOneThatTheAgentSees() {
    String rows =
        use(RUN_ON_SAMPLE, "SELECT '(' || id || ', ' || stars || ',' FROM notes").output();

    assertThat(rows.lines().skip(2).map(String::strip))
        .hasSize(3)
        .allMatch(row -> library.task("twenties", 0).sampleData().contains(row));
  }

  @Test
  void aPacksOwnSampleKeepsTheWorkloadFromView() {
    String sql = "SELECT * FROM notes";

    assertThat(workbench.use(RUN_ON_SAMPLE, library.task("own_sample", 0), sql))
        .matches(output -> !output.failed())
        .isNotEqualTo(use(RUN_ON_SAMPLE, sql));
  }

  @Test
  void explainQuotesNoValueOfTheWorkload() {
    ToolOutput cast = use(EXPLAIN, "SELECT CAST(tag AS INT) FROM notes");

    assertThat(cast.text())
        .isEqualTo("Error: the query fails on the task's rows, with SQLSTATE 22P02");
  }

  @Test
  void checkShowsACounterexampleOrSaysThatItFoundNone() {
    assertThat(use(CHECK, "SELECT id FROM notes WHERE stars BETWEEN 20 AND 30").output())
        .contains("INSERT INTO notes", "30");
    assertThat(use(CHECK, "SELECT id FROM notes WHERE stars > 19 AND stars < 30").output())
        .doesNotContain("INSERT");
  }

  @Test
  void outputIsCutToItsSize() {
    String wide = "SELECT repeat('😀', 500), repeat('y', 500) FROM generate_series(1, 999) g(n)";

    assertThat(use(RUN_ON_SAMPLE, wide).output()).hasSizeBetween(5990, 6000).endsWith("...");
  }

  @ParameterizedTest
  @EnumSource
  void whatIsNotOneQueryFails(RewriteTool tool) {
    for (String sql : List.of("DELETE FROM notes", "SELECT nothing FROM notes", "")) {
      assertThat(use(tool, sql).failed()).as(sql).isTrue();
    }
  }
}
