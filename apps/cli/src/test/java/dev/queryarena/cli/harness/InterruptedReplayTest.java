package dev.queryarena.cli.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.cli.Main;
import dev.queryarena.io.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class InterruptedReplayTest {
  private static final String RIGHT =
      "SELECT DISTINCT c.first_name, c.last_name, c.email FROM customers c"
          + " JOIN orders o ON c.id = o.customer_id -- ";

  /** The JVM treats SIGTERM as it does Ctrl-C, which a build in the background may ignore. */
  @Test
  @Tag("slow")
  @Timeout(300)
  void aSignalIsNoFailureAndGivesNoFalseGrade(@TempDir Path folder) throws Exception {
    Path input =
        Files.write(
            folder.resolve("answers.jsonl"),
            IntStream.range(0, 5000)
                .mapToObj(
                    i ->
                        Json.line(
                            Map.of(
                                "agent", "a",
                                "task_id", "easy_select_optimization",
                                "rewritten_query", RIGHT + i)))
                .toList());
    Path run = folder.resolve("run");
    Path log = folder.resolve("log");
    Process replay =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "replay",
                input.toString(),
                "--engine=postgres",
                "--depth=fast",
                "--out=" + run)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Path results = run.resolve("results.jsonl");
    while (replay.isAlive() && (!Files.exists(results) || Files.size(results) == 0)) {
      Thread.sleep(50);
    }

    replay.destroy();

    assertThat(replay.waitFor()).as(Files.readString(log)).isEqualTo(128 + 15);
    assertThat(log).content().doesNotContain("error", "PostgreSQL");
    assertThat(Files.readAllLines(results))
        .isNotEmpty()
        .allMatch(line -> line.contains("\"verdict\":\"correct\""));
  }
}
