package dev.queryarena.cli.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.cli.Cli;
import dev.queryarena.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a file of submissions to a run, and on to compare and report, with the real grader. */
class ReplayCommandTest {
  private static final String TASK = "easy_select_optimization";
  private static final String WRONG =
      "SELECT c.first_name, c.last_name, c.email FROM customers c"
          + " JOIN orders o ON c.id = o.customer_id";
  private static final String RIGHT = WRONG.replace("SELECT", "SELECT DISTINCT");

  @TempDir static Path folder;
  private static Path run;
  private static Cli first;

  @BeforeAll
  static void replay() throws IOException {
    run = folder.resolve("run");
    first = replay(write("a.jsonl", line("=1+1", TASK, RIGHT), line("b", TASK, WRONG)), run);
  }

  @Test
  void recordsHaveTheFieldsOfAGrade() throws IOException {
    assertThat(first.status()).as(first.err()).isZero();
    assertThat(first.out()).contains("Rewrites on h2", run.resolve("index.html").toString());

    List<String> lines = Files.readAllLines(run.resolve("results.jsonl"));
    JsonNode right = Json.MAPPER.readTree(lines.get(0));
    JsonNode wrong = Json.MAPPER.readTree(lines.get(1));
    assertThat(right.fieldNames())
        .toIterable()
        .contains("agent", "task_id", "engine", "correctness", "efficiency", "style");
    assertThat(right.get("total").asDouble()).isGreaterThanOrEqualTo(0.85);
    assertThat(wrong.get("verdict").asText()).isEqualTo("wrong");
    assertThat(wrong.get("counterexample").asText()).contains("INSERT INTO");
    assertThat(run.resolve("leaderboard.csv")).content().contains("'=1+1,h2,all,1,");
  }

  @Test
  void aSpreadsheetsFileIsTheSameInput() throws IOException {
    Path csv =
        write(
            "a.csv",
            "\uFEFFOur answers;;;\r",
            "Task_ID;Rewritten_Query;Note;Agent\r",
            TASK + ";" + RIGHT + ";good;=1+1\r",
            ";;;\r",
            TASK + ";" + WRONG + ";;b\r");

    Cli again = replay(csv, run);

    assertThat(again.status()).as(again.err()).isZero();
    assertThat(again.err()).contains("2 finished attempts");
    assertThat(again.out()).isEqualTo(first.out());
  }

  @Test
  void aRunOfOtherInputIsLeftAlone() throws IOException {
    Cli other = replay(write("other.jsonl", line("c", TASK, RIGHT)), run);

    assertThat(other.status()).isEqualTo(2);
    assertThat(other.err()).contains("already holds a run of other input", "--overwrite");
    assertThat(Files.readAllLines(run.resolve("results.jsonl"))).hasSize(2);
  }

  @Test
  void aWorseRunIsARegressionAndMergesWithTheFirst() throws IOException {
    Path worse = folder.resolve("worse");
    Path file =
        write(
            "worse.jsonl", line("=1+1", TASK, "DROP TABLE orders"), "{", line("b", "typo", RIGHT));
    Cli replayed = replay(file, worse);
    assertThat(replayed.status()).isZero();
    assertThat(replayed.err())
        .contains("worse.jsonl", "there is no task 'typo'", "2 rows could not be graded");

    Path baseline = folder.resolve("baseline.json");
    Path junit = folder.resolve("junit.xml");
    assertThat(Cli.run("baseline", "save", run, baseline).status()).isZero();
    assertThat(Cli.run("compare", baseline, run).status()).isZero();
    Cli compared = Cli.run("compare", baseline, worse, "--junit", junit);
    assertThat(compared.status()).isEqualTo(1);
    assertThat(compared.out()).contains(TASK, "2 regressions");
    assertThat(junit).content().contains("failures=\"2\"");

    Path merged = folder.resolve("merged");
    assertThat(Cli.run("report", run, worse, "--out", merged).status()).isZero();
    assertThat(Files.readAllLines(merged.resolve("results.jsonl"))).hasSize(5);
  }

  @Test
  void aFileWithoutTheColumnsIsRefusedBeforeAnythingIsWritten() throws IOException {
    Cli refused = replay(write("bad.csv", "agent,sql", "a,SELECT 1"), folder.resolve("none"));

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("bad.csv", "task_id");
    assertThat(folder.resolve("none")).doesNotExist();
  }

  private static Cli replay(Path file, Path out) {
    return Cli.run("replay", file, "--out", out, "--depth", "fast", "--engine", "h2");
  }

  private static String line(String agent, String task, String sql) {
    return "{\"agent\": \"%s\", \"task_id\": \"%s\", \"rewritten_query\": \"%s\"}"
        .formatted(agent, task, sql);
  }

  private static Path write(String name, String... lines) throws IOException {
    return Files.write(folder.resolve(name), List.of(lines));
  }
}
