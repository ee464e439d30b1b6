package dev.queryarena.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.datasets.tasks.TaskLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a client learns of a pack with the user's own rows. */
final class OwnTasksTest {
  @TempDir static Path folder;
  private static TestServer server;

  @BeforeAll
  static void start() throws IOException {
    Files.writeString(folder.resolve("schema.sql"), "CREATE TABLE t (id INT PRIMARY KEY, s TEXT)");
    Files.writeString(folder.resolve("t.csv"), "id,s\n7731,zq_secret\n");
    Files.writeString(folder.resolve("all.sql"), "SELECT s FROM t");
    Files.writeString(folder.resolve("none.sql"), "SELECT s FROM t WHERE id < id");
    TestServer.Builder builder = new TestServer.Builder();
    builder.tasks = TaskLibrary.load(folder);
    server = builder.start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void samplesAndPlansComeFromGeneratedRows() {
    assertThat(tool("get_task", Map.of("task_id", "all")))
        .contains("INSERT INTO t")
        .doesNotContain("zq_secret", "7731");
    assertThat(server.lastPlannedOn.toString()).doesNotContain("zq_secret");
    for (String name : List.of("explain", "run_on_sample", "check")) {
      assertThat(tool(name, Map.of("task_id", "all", "query", "SELECT * FROM t")))
          .contains("\"isError\":false")
          .doesNotContain("zq_secret", "7731");
    }
    assertThat(tool("explain_query", Map.of("task_id", "all", "query", "SELECT s FROM t")))
        .contains("plan");
    assertThat(server.lastPlannedOn.rowCount()).isPositive();
    assertThat(server.lastPlannedOn.toString()).doesNotContain("zq_secret");
  }

  @Test
  void aTaskWithoutEvidenceGetsAGradeThatSaysSo() {
    Map<String, String> empty =
        Map.of("task_id", "none", "rewritten_query", "SELECT s FROM t LIMIT 0");

    TestServer.Reply reply = server.post("/grade", Map.of("submissions", List.of(empty)));

    assertThat(reply.text("/grades/0/verdict")).isEqualTo("ungraded");
    assertThat(reply.text("/grades/0/task_ungradable")).isEqualTo("true");
  }

  private static String tool(String name, Map<String, String> arguments) {
    Map<String, Object> params = Map.of("name", name, "arguments", arguments);
    return server
        .post("/mcp", Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/call", "params", params))
        .body()
        .toString();
  }
}
