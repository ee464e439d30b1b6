package dev.queryarena.server;

import static dev.queryarena.server.TestServer.EASY;
import static dev.queryarena.server.TestServer.MEDIUM;
import static dev.queryarena.server.TestServer.reference;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.JoinGrader;
import dev.queryarena.io.Json;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class McpTest {
  private final TestServer server = TestServer.shared();

  private McpSyncClient standardClient(String endpoint) {
    McpSyncClient client =
        McpClient.sync(
                HttpClientStreamableHttpTransport.builder(server.server.url().toString())
                    .endpoint(endpoint)
                    .build())
            .requestTimeout(Duration.ofMinutes(2))
            .build();
    client.initialize();
    return client;
  }

  private static JsonNode call(McpSyncClient client, String tool, Map<String, Object> arguments) {
    McpSchema.CallToolResult result =
        client.callTool(McpSchema.CallToolRequest.builder(tool).arguments(arguments).build());
    return Json.MAPPER.valueToTree(
        result.isError()
            ? ((McpSchema.TextContent) result.content().get(0)).text()
            : result.structuredContent());
  }

  private static Map<String, Object> rpc(String method, Map<String, Object> params) {
    return Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", params);
  }

  @Test
  void standardClientSeesExplainsChecksAndSubmits() {
    try (McpSyncClient client = standardClient("/mcp")) {
      assertThat(client.listTools().tools())
          .extracting(McpSchema.Tool::name)
          .containsExactly(
              "list_tasks",
              "get_task",
              "explain_query",
              "check_queries",
              "submit_query",
              "explain",
              "run_on_sample",
              "check");
      assertThat(call(client, "list_tasks", Map.of()).findValuesAsText("id")).contains(EASY);
      String slow = call(client, "get_task", Map.of("task_id", EASY)).path("slow_query").asText();
      assertThat(
              call(client, "explain_query", Map.of("task_id", EASY, "query", slow))
                  .path("plan")
                  .asText())
          .containsIgnoringCase("orders");
      assertThat(
              call(
                      client,
                      "check_queries",
                      Map.of("task_id", EASY, "left", slow, "right", TestServer.wrong(EASY)))
                  .path("verdict")
                  .asText())
          .isEqualTo("different");
      assertThat(
              call(
                      client,
                      "submit_query",
                      Map.of("task_id", EASY, "rewritten_query", reference(EASY)))
                  .path("total")
                  .asDouble())
          .isGreaterThanOrEqualTo(0.9);
      assertThat(call(client, "get_task", Map.of()).asText()).contains("task_id: Field required");
    }
  }

  @Test
  void standardClientScoresAJoinPlan() {
    JoinQuery query = TestServer.SHOP.get().queries().get(0);
    String best = new JoinGrader(JoinMode.LEFT_DEEP).optimalPlan(query).text(query.graph());
    try (McpSyncClient client = standardClient("/joins/mcp")) {
      assertThat(call(client, "list_queries", Map.of()).at("/tasks/0/id").asText())
          .isEqualTo(query.id());
      assertThat(call(client, "get_query", Map.of("query_id", query.id())).get("relations"))
          .hasSize(query.graph().size());
      assertThat(
              call(client, "score_plan", Map.of("query_id", query.id(), "plan", best))
                  .path("multiple")
                  .asDouble())
          .isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {                                                                                  | -32700
          {}                                                                                 | -32600
          []                                                                                 | -32600
          {"jsonrpc": "2.0", "id": 1, "method": "nope"}                                      | -32601
          {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "reset"}}   | -32602
          {"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"session_id": "x"}} | -32602
          """)
  void reportsErrorsWithStatus200(String request, int code) {
    TestServer.Reply reply = server.post("/mcp", request);

    assertThat(reply.status()).isEqualTo(200);
    assertThat(reply.text("/jsonrpc")).isEqualTo("2.0");
    assertThat(reply.body().at("/error/code").asInt()).isEqualTo(code);
  }

  private static Map<String, Object> stateless(String method, String version) {
    Object meta =
        Map.of(
            "io.modelcontextprotocol/protocolVersion",
            version,
            "io.modelcontextprotocol/clientCapabilities",
            Map.of());
    return rpc(
        method, Map.of("name", "get_task", "arguments", Map.of("task_id", EASY), "_meta", meta));
  }

  @ParameterizedTest
  @CsvSource({
    "server/discover, /supportedVersions/0, 2026-07-28, true",
    "tools/list, /tools/0/name, list_tasks, true",
    "tools/call, /structuredContent/task_id, " + EASY + ", false"
  })
  void speaksTheStatelessRevision(String method, String pointer, String value, boolean cached) {
    Object request = stateless(method, "2026-07-28");
    String[] headers = {
      "MCP-Protocol-Version",
      "2026-07-28",
      "Mcp-Method",
      method,
      "Mcp-Name",
      "=?base64?Z2V0X3Rhc2s=?="
    };

    JsonNode result = server.post("/mcp", request, headers).body().get("result");

    assertThat(result.at(pointer).asText()).isEqualTo(value);
    assertThat(result.get("resultType").asText()).isEqualTo("complete");
    assertThat(result.at("/_meta/io.modelcontextprotocol~1serverInfo/name").asText())
        .isEqualTo("queryarena");
    assertThat(List.of(result.has("ttlMs"), result.has("cacheScope"))).containsOnly(cached);
    try (TestSocket socket = server.socket("/mcp")) {
      socket.send(request);
      assertThat(socket.receive().get("result")).isEqualTo(result);
    }
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # method,        in the body, headers: version, method,  name,       status, code
          tools/list,      ,            1900-01-01, ,              ,           400, -32022
          notifications/x, ,            1900-01-01, ,              ,           400, -32022
          tools/list,      2099-01-01,  2099-01-01, tools/list,    ,           400, -32022
          tools/list,      2026-07-28,  2025-11-25, tools/list,    ,           400, -32020
          tools/list,      2025-11-25,  2026-07-28, tools/list,    ,           400, -32020
          tools/list,      2026-07-28,  ,           tools/list,    ,           400, -32020
          tools/list,      2026-07-28,  2026-07-28, ,              ,           400, -32020
          tools/call,      2026-07-28,  2026-07-28, tools/call,    list_tasks, 400, -32020
          tools/list,      ,            2026-07-28, tools/list,    ,           400, -32602
          ping,            2026-07-28,  2026-07-28, ping,          ,           404, -32601
          ping,            ,            2025-06-18, ,              ,           200, 0
          """)
  void holdsARequestToItsRevision(
      String method,
      String inBody,
      String version,
      String methodHeader,
      String name,
      int status,
      int code) {
    HttpRequest.Builder request = server.request("/mcp");
    Optional.ofNullable(version).ifPresent(value -> request.header("MCP-Protocol-Version", value));
    Optional.ofNullable(methodHeader).ifPresent(value -> request.header("Mcp-Method", value));
    Optional.ofNullable(name).ifPresent(value -> request.header("Mcp-Name", value));
    Object body = inBody == null ? rpc(method, Map.of()) : stateless(method, inBody);

    TestServer.Reply reply =
        TestServer.send(request.POST(HttpRequest.BodyPublishers.ofString(Json.line(body))));

    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.body().at("/error/code").asInt()).isEqualTo(code);
    assertThat(reply.text("/error/data/supported/0")).isEqualTo(code == -32022 ? "2026-07-28" : "");
  }

  @Test
  void oneSocketAtATimeJoinsASessionMadeOverHttp() {
    String id =
        server.post("/mcp", rpc("openenv/session/create", Map.of())).text("/result/session_id");
    try (TestSocket socket = server.socket("/ws?session_id=" + id)) {
      socket.ask("reset", Map.of("task_id", MEDIUM));
      try (TestSocket second = server.socket("/ws?session_id=" + id)) {
        assertThat(second.ask("reset", Map.of()).path("code").asText()).isEqualTo("SESSION_ERROR");
      }
      assertThat(
              server
                  .post("/mcp", rpc("tools/call", Map.of("name", "get_task", "session_id", id)))
                  .text("/result/data/task_id"))
          .isEqualTo(MEDIUM);

      assertThat(
              server
                  .post("/mcp", rpc("openenv/session/close", Map.of("session_id", id)))
                  .text("/result/closed"))
          .isEqualTo("true");
      assertThat(socket.awaitClose().reason()).isEqualTo("the session was closed");
    }
  }

  @Test
  void toolActionsPayOnlyForTheEpisodesOwnTask() {
    try (TestSocket socket = server.socket("/ws")) {
      socket.ask("reset", Map.of("task_id", MEDIUM));
      assertThat(
              socket
                  .ask("step", Map.of("type", "list_tools"))
                  .at("/observation/tools/0/input_schema/type")
                  .asText())
          .isEqualTo("object");
      assertThat(tool(socket, "nope", Map.of()).at("/observation/error/error_type").asText())
          .isEqualTo("tool_not_found");
      assertThat(
              tool(socket, "get_task", Map.of("task", EASY))
                  .at("/observation/error/error_type")
                  .asText())
          .isEqualTo("invalid_args");

      JsonNode other =
          tool(socket, "submit_query", Map.of("task_id", EASY, "rewritten_query", reference(EASY)));
      assertThat(other.at("/observation/result/data/verdict").asText()).isEqualTo("correct");
      assertThat(other.get("reward").isNull()).isTrue();
      assertThat(other.get("done").asBoolean()).isFalse();

      JsonNode own = tool(socket, "submit_query", Map.of("rewritten_query", reference(MEDIUM)));
      assertThat(own.get("reward").asDouble()).isGreaterThanOrEqualTo(0.9);
      assertThat(own.get("done").asBoolean()).isTrue();
    }
  }

  private static JsonNode tool(TestSocket socket, String name, Map<String, Object> arguments) {
    return socket.ask(
        "step", Map.of("type", "call_tool", "tool_name", name, "arguments", arguments));
  }

  @Test
  void travelsOverBothSockets() {
    try (TestSocket framed = server.socket("/ws");
        TestSocket bare = server.socket("/mcp")) {
      bare.send(Map.of("jsonrpc", "2.0", "method", "notifications/initialized"));
      bare.send(rpc("tools/list", Map.of()));

      JsonNode listed = bare.receive();
      assertThat(listed.at("/result/tools")).hasSize(8);
      assertThat(framed.ask("mcp", rpc("tools/list", Map.of()))).isEqualTo(listed);
    }
  }
}
