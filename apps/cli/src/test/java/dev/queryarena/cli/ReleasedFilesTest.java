package dev.queryarena.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.queryarena.commands.train.Trainer;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.io.Json;
import dev.queryarena.sql.InsertScript;
import dev.queryarena.testing.Prerequisites;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users stored with 0.1.0 opens whole. */
class ReleasedFilesTest {
  @TempDir Path folder;

  @BeforeEach
  void copy() throws IOException, URISyntaxException {
    PathUtils.copyDirectory(Path.of(Resources.getResource("0.1.0").toURI()), folder);
  }

  @Test
  void aRunKeepsEveryFieldOfEveryRecord() throws IOException {
    succeed("report", file("run"), "--out", file("copy"));

    for (String records : List.of("results.jsonl", "timings.jsonl", "curves.jsonl")) {
      assertKeeps(lines("run/" + records), lines("copy/" + records));
    }
    assertKeeps(json("run/run.json").get("setup"), json("copy/run.json").get("setup"), "setup");
  }

  @Test
  void aRunsViewsAreRebuiltInPlaceFromUntouchedRecords() throws IOException {
    byte[] records = Files.readAllBytes(file("run/results.jsonl"));

    succeed("report", file("run"));

    assertThat(file("run/leaderboard.csv")).content().contains("rules,h2,all,1,", "Zoë,h2,all,");
    assertThat(file("run/results.jsonl")).hasBinaryContent(records);
  }

  @Test
  void aBaselineMatchesItsRunAndStillFindsADrop() throws IOException {
    Cli same = succeed("compare", "--exact", "--json", file("baseline.json"), file("run"));

    assertThat(same.jsonLines())
        .map(check -> check.get("outcome").asText() + " " + check.get("measure").asText())
        .containsOnly("unchanged score", "unchanged timing");

    Path results = file("run/results.jsonl");
    Files.writeString(
        results, Files.readString(results).replace("\"total\":0.7,", "\"total\":0.6,"));
    Cli worse = Cli.run("compare", file("baseline.json"), file("run"));

    assertThat(worse.status()).isEqualTo(1);
    assertThat(worse.out()).contains("Zoë", "own", "1 regression");
  }

  @Test
  void aPackAndAFolderGiveTheSameTasks() throws IOException {
    List<JsonNode> tasks = new ArrayList<>();
    tasks.addAll(succeed("tasks", "--tasks", file("pack.yaml"), "--seed=1", "--json").jsonLines());
    tasks.addAll(succeed("tasks", "--tasks", file("folder"), "--json").jsonLines());
    List<JsonNode> before = lines("tasks.jsonl");

    // The folder's sample was all its CSV rows, which are now private.
    String rows = ((ObjectNode) before.get(2)).remove("sample_data").asText();
    assertKeeps(before, tasks);
    assertThat(
            InsertScript.text(TaskLibrary.load(file("folder")).task("yield", 0).workload().get()))
        .isEqualToIgnoringWhitespace(rows);
  }

  @Test
  void submissionsEarnTheSameVerdicts() throws IOException {
    succeed(
        "replay",
        file("answers.jsonl"),
        file("typed.csv"),
        "--tasks",
        file("pack.yaml"),
        "--engine=h2",
        "--depth=fast",
        "--out",
        file("again"));

    List<JsonNode> before = lines("run/results.jsonl");
    before.removeIf(attempt -> attempt.get("kind").asText().equals("join"));
    for (JsonNode attempt : before) {
      ((ObjectNode) attempt)
          .retain("kind", "agent", "task_id", "seed", "rewritten_query", "slow_query", "verdict");
    }
    assertKeeps(before, lines("again/results.jsonl"));
  }

  @Test
  void aPolicyMakesTheSamePlans() throws IOException {
    Cli played =
        succeed(
            "joins",
            "run",
            "--agent",
            file("training/ppo"),
            "--dataset=shop",
            "--split=test",
            "--cartesian",
            "--json");

    assertKeeps(lines("ppo-plans.jsonl"), played.jsonLines());
  }

  /** The multiples are those that 0.1.0 ended with. An untrained network's is 195. */
  @ParameterizedTest
  @CsvSource({"dqn, 2.033", "ppo, 1.527", "td3, 3.163"})
  void trainingGoesOnWhereItStopped(String algorithm, double multiple) throws IOException {
    Prerequisites.require(
        ServiceLoader.load(Trainer.class).findFirst().isPresent(), "-Dlean leaves training out");
    String run = "training/" + algorithm;
    List<Object> command =
        new ArrayList<>(
            List.of(
                "train",
                "--algorithm",
                algorithm,
                "--dataset=shop",
                "--seed=0",
                "--out",
                file(run)));
    ((ObjectNode) json(run + "/run.json").at("/setup/settings"))
        .remove(List.of("algorithm", "dataset", "mode"))
        .forEachEntry((name, value) -> command.add("--set=" + name + "=" + value.asText()));
    Path curve = file(run + "/learning-curve.csv");
    List<String> before = Files.readAllLines(curve);

    succeed(command.toArray());

    List<String> after = Files.readAllLines(curve);
    assertThat(after).startsWith(before.toArray(String[]::new)).hasSize(before.size() + 1);
    List<String> last = List.of(after.get(before.size()).split(","));
    assertThat(last.get(0)).isEqualTo("4352");
    // Processors round differently, which may turn a close choice.
    assertThat(Double.parseDouble(last.get(4))).isCloseTo(multiple, withinPercentage(10));
  }

  private static void assertKeeps(List<JsonNode> before, List<JsonNode> after) {
    assertThat(before).isNotEmpty();
    assertKeeps(Json.MAPPER.valueToTree(before), Json.MAPPER.valueToTree(after), "");
  }

  /** Objects may have gained fields, and nothing else may differ. */
  private static void assertKeeps(JsonNode before, JsonNode after, String path) {
    if (before.isObject()) {
      before.forEachEntry((name, value) -> assertKeeps(value, after.path(name), path + "/" + name));
    } else if (before.isArray() && before.size() == after.size()) {
      for (int i = 0; i < before.size(); i++) {
        assertKeeps(before.get(i), after.path(i), path + "/" + i);
      }
    } else {
      assertThat(after.toString()).as(path).isEqualTo(before.toString());
    }
  }

  private static Cli succeed(Object... arguments) {
    Cli run = Cli.run(arguments);
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    return run;
  }

  private Path file(String name) {
    return folder.resolve(name);
  }

  private JsonNode json(String name) throws IOException {
    return Json.MAPPER.readTree(file(name).toFile());
  }

  private List<JsonNode> lines(String name) throws IOException {
    return Json.MAPPER
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(file(name).toFile())
        .readAll();
  }
}
