package dev.queryarena.cli.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.cli.Cli;
import dev.queryarena.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TasksCommandTest {
  private static final Path EXAMPLES = Prerequisites.checkout().resolve("examples/tasks");

  @TempDir Path folder;

  @Test
  void listsEveryFieldOfEveryTask() throws IOException {
    List<JsonNode> tasks = Cli.run("tasks", "--json").jsonLines();

    assertThat(tasks)
        .extracting(task -> task.path("task_id").asText())
        .startsWith(
            "easy_select_optimization", "medium_join_optimization", "hard_complex_optimization")
        .endsWith("tpch_q22");
    assertThat(tasks.get(0).fieldNames())
        .toIterable()
        .contains(
            "difficulty",
            "schema_ddl",
            "slow_query",
            "task_description",
            "sample_data",
            "hints",
            "reference_query")
        .doesNotContain("workload", "shown_data");
  }

  @Test
  void showsTheVariantThatASeedPicks() {
    Path pack = EXAMPLES.resolve("pack.yaml");

    assertThat(Cli.run("tasks", "--tasks", pack, "--task", "loans_of_a_year", "--seed", 1).out())
        .contains("seed 1, 4 variants", "List the loans of 2023.", "INSERT INTO loans");
  }

  @Test
  void warnsOfWhatASchemaCannotHonour() throws IOException {
    Files.writeString(folder.resolve("schema.sql"), "CREATE TABLE t (a int CHECK (mine(a)))");
    Files.writeString(folder.resolve("q.sql"), "SELECT a FROM t");

    Cli run = Cli.run("tasks", "--tasks", folder);

    assertThat(run.status()).isZero();
    assertThat(run.err())
        .contains("warning: ", "schema.sql:1: the check t_a_check of t is not enforced");
  }

  @Test
  void refusesBadUsage() {
    assertThat(
            List.of(
                Cli.run("tasks", "--task", "nothing"),
                Cli.run("tasks", "--tasks", folder.resolve("absent.yaml")),
                Cli.run("tasks", "--tpch-scale", 0),
                Cli.run("tasks", "--split", "test", "verify"),
                Cli.run("tasks", "verify", "--seeds", 0)))
        .allMatch(run -> run.status() == 2 && run.err().startsWith("error: "));
  }

  @Test
  @Tag("slow")
  void theExamplesPassVerification() {
    for (String example : List.of("pack.yaml", "folder")) {
      Cli run =
          Cli.run(
              "tasks",
              "verify",
              "--tasks",
              EXAMPLES.resolve(example),
              "--engine=h2",
              "--level=quick");

      assertThat(run.out()).contains(" ok, 0 failed, 0 unsupported");
    }
  }

  @Test
  @Tag("slow")
  void fullVerificationReportsAKillRate() throws IOException {
    Cli run =
        Cli.run(
            "tasks",
            "verify",
            "--tasks",
            EXAMPLES.resolve("pack.yaml"),
            "--task=loans_of_a_year",
            "--engine=h2",
            "--json");

    assertThat(run.status()).as(run.out()).isZero();
    assertThat(run.jsonLines())
        .singleElement()
        .matches(result -> result.at("/mutants/killed").asInt() > 3);
  }

  @Test
  void verificationNamesEachFault() throws IOException {
    Path pack =
        Files.writeString(
            folder.resolve("pack.yaml"),
            """
            schema_ddl: CREATE TABLE t (a int NOT NULL, b int)
            data: {t: {rows: 20, columns: {a: {min: 1, max: 9}, b: {nulls: 0.5}}}}
            tasks:
              - {task_id: empty, slow_query: SELECT a FROM t WHERE a > 9}
              - {task_id: broken, slow_query: SELECT 1 / 0 FROM t}
              - {task_id: wrong, slow_query: SELECT COUNT(*) FROM t, reference_query: SELECT COUNT(b) FROM t}
              - {task_id: idle, slow_query: SELECT a FROM t, reference_query: SELECT t.a FROM t}
              - {task_id: harmless, slow_query: SELECT a FROM t, traps: SELECT a + 0 FROM t}
              - {task_id: beyond, slow_query: SELECT sind(a) FROM t}
            """);

    Cli run = Cli.run("tasks", "verify", "--tasks", pack, "--engine", "h2", "--level=quick");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .containsSubsequence(
            "returns no rows on the workload",
            "the slow_query of task broken does not run",
            "the reference is wrong",
            "INSERT INTO t",
            "no fewer than the slow query's",
            "a trap is correct",
            "0 ok, 5 failed, 1 unsupported");
  }
}
