package dev.queryarena.server;

import static dev.queryarena.server.TestServer.EASY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.HarnessFault;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class EpisodeToolsTest {
  private static final String QUERY = "SELECT count(*) AS n FROM customers";

  private final TestServer server = TestServer.shared();

  private static Map<String, Object> action(String tool, String sql) {
    return Map.of("type", "call_tool", "tool_name", tool, "arguments", Map.of("query", sql));
  }

  private static Map<String, Object> rpc(String tool, Map<String, Object> arguments) {
    Map<String, Object> params = Map.of("name", tool, "arguments", arguments);
    return Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/call", "params", params);
  }

  @Test
  void bothProtocolsSpendOneBudgetAndNoCallIsAStep() {
    try (TestSocket socket = server.socket("/ws")) {
      Map<String, Object> options = Map.of("task_id", EASY, "max_tool_calls", 3);
      JsonNode first = socket.ask("reset", options);
      JsonNode ran = socket.ask("step", action("run_on_sample", QUERY));
      JsonNode wrong = socket.ask("mcp", rpc("explain", Map.of("query", "DROP TABLE customers")));
      socket.ask("step", action("explain_query", QUERY));
      JsonNode over = socket.ask("step", action("check", QUERY));

      assertThat(ran.at("/observation/result/content/0/text").asText())
          .startsWith("On the sample it returns:\n  n\n")
          .endsWith("Tool calls left: 2");
      assertThat(ran.get("done").asBoolean()).isFalse();
      assertThat(wrong.at("/result/isError").asBoolean()).isTrue();
      assertThat(wrong.at("/result/structuredContent/tool_calls_left").asInt()).isEqualTo(1);
      assertThat(over.at("/observation/error/message").asText()).contains("no tool calls are left");
      assertThat(socket.ask("state", Map.of()).get("step_count").asInt()).isZero();
      assertThat(socket.submit(TestServer.reference(EASY)).get("reward").asDouble())
          .isGreaterThanOrEqualTo(0.9);
      assertThat(socket.ask("step", action("check", QUERY)).toString()).contains("is over");
      assertThat(socket.ask("reset", options).get("observation"))
          .isEqualTo(first.get("observation"));
    }
  }

  @Test
  void withoutAnEpisodeAToolNamesItsTaskAndThePromptIsServed() {
    JsonNode seen = server.get("/tasks/" + EASY).body();
    Map<String, Object> slow = Map.of("task_id", EASY, "query", seen.get("slow_query").asText());
    String prompt = "/tasks/" + EASY + "/prompt";

    assertThat(
            server
                .post("/reset", Map.of("task_id", EASY, "session_id", "tools"))
                .body()
                .get("observation"))
        .isEqualTo(seen);
    assertThat(server.post("/mcp", rpc("explain", slow)).text("/result/content/0/text"))
        .startsWith("Rows visited: ")
        .isEqualTo(seen.get("plan").asText());
    assertThat(server.get(prompt + "?max_tool_calls=4").text("/prompt/1/content"))
        .contains(seen.get("plan").asText(), "Tool calls left: 4");
    assertThat(server.get(prompt + "?version=1").text("/prompt/1/content"))
        .contains("## Slow query")
        .doesNotContain("Rows visited");
    assertThat(server.get(prompt + "?version=3").status()).isEqualTo(400);
    assertThat(server.get("/tools").body().findValuesAsText("name"))
        .containsExactly("explain", "run_on_sample", "check");
  }

  @Test
  void aFaultCostsNeitherACallNorTheEpisode() {
    try (TestServer own = new TestServer.Builder().start()) {
      own.post("/reset", Map.of("task_id", EASY, "max_tool_calls", 1));
      Map<String, Object> step = Map.of("action", action("explain", QUERY));
      own.hindrance =
          () -> {
            throw new HarnessFault("a test broke the engine on purpose");
          };

      assertThat(own.post("/step", step).status()).isEqualTo(500);
      String session = own.get("/state").text("/episode_id");
      Map<String, Object> other =
          Map.of("task_id", TestServer.MEDIUM, "max_tool_calls", 1, "session_id", session);
      assertThat(own.post("/reset", other).status()).isEqualTo(500);
      assertThat(own.post("/reset", Map.of("task_id", EASY)).status())
          .as("a known variant needs no engine")
          .isEqualTo(200);

      own.hindrance = () -> {};
      assertThat(own.get("/state?session_id=" + session).text("/task_id")).isEqualTo(EASY);
      assertThat(
              own.post("/step", step, "X-Session-Id", session)
                  .text("/observation/result/data/tool_calls_left"))
          .isEqualTo("0");
    }
  }
}
