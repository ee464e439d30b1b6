package dev.queryarena.cli.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.cli.Cli;
import dev.queryarena.io.Json;
import dev.queryarena.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class TutorialTest {
  @TempDir Path folder;

  @Test
  void itsCommandsGiveWhatItSays() throws IOException {
    String page = Files.readString(Prerequisites.checkout().resolve("docs/tutorial.md"));
    List<Cli> runs =
        page.lines()
            .filter(line -> line.startsWith("./queryarena "))
            .map(
                line -> Cli.run(Arrays.stream(line.split(" ")).skip(1).map(this::placed).toArray()))
            .toList();

    assertThat(runs).hasSize(2).allSatisfy(run -> assertThat(run.status()).as(run.err()).isZero());
    assertThat(runs.get(1).out()).contains("Latency in ms on postgres: TPC-H");
    Path run = folder.resolve("results/tutorial");
    assertThat(Files.readAllLines(run.resolve("results.jsonl")))
        .map(line -> Json.parse(line, JsonNode.class))
        .hasSize(4)
        .allSatisfy(
            record -> {
              assertThat(record.get("rewritten_ms").asDouble()).isPositive();
              assertThat(page)
                  .contains(
                      "| `%s` | `%s` | `%s` |"
                          .formatted(
                              record.get("agent").asText(),
                              record.get("task_id").asText(),
                              record.get("verdict").asText()));
            });
    assertThat(run.resolve("index.html")).isNotEmptyFile();
    assertThat(run.resolve("latency-leaderboard.csv")).content().contains("careful", "hasty");
  }

  private Object placed(String word) {
    if (word.startsWith("examples/")) {
      return Prerequisites.checkout().resolve(word);
    }
    return word.startsWith("results/") ? folder.resolve(word) : word;
  }
}
