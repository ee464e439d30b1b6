package dev.queryarena.server;

import static dev.queryarena.server.TestServer.EASY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.queryarena.io.Json;
import dev.queryarena.testing.Prerequisites;
import io.modelcontextprotocol.json.McpJsonDefaults;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The descriptions are written by hand, so these hold them to what the server does. */
final class ApiDescriptionTest {
  private final TestServer server = TestServer.shared();

  private static void assertFits(JsonNode schema, JsonNode value) {
    var result =
        McpJsonDefaults.getSchemaValidator()
            .validate(
                Json.MAPPER.convertValue(schema, new TypeReference<Map<String, Object>>() {}),
                value.toString());
    assertThat(result.valid()).as(result.errorMessage()).isTrue();
  }

  /** As OpenEnv's clients and its validator put it together. */
  private static JsonNode observation(JsonNode envelope) {
    ObjectNode observation = envelope.get("observation").deepCopy();
    return observation.setAll(
        Map.of("reward", envelope.get("reward"), "done", envelope.get("done")));
  }

  private static JsonNode manifest() throws IOException {
    return new YAMLMapper().readTree(Prerequisites.checkout().resolve("openenv.yaml").toFile());
  }

  private static JsonNode fileOfManifest(String pointer) throws IOException {
    return Json.MAPPER.readTree(
        Prerequisites.checkout().resolve(manifest().at(pointer).asText()).toFile());
  }

  @Test
  void theManifestsProbeGetsRepliesThatFitTheirSchemas() throws IOException {
    JsonNode probe = fileOfManifest("/validation/execution/probe_path");
    ObjectNode reset = (ObjectNode) probe.get("reset");
    reset.setAll((ObjectNode) reset.remove("options"));
    JsonNode schemas = server.get("/schema").body();
    List<String> verdicts = new ArrayList<>();
    try (TestSocket socket = server.socket("/ws")) {
      assertFits(schemas.get("observation"), observation(socket.ask("reset", reset)));
      for (JsonNode action : probe.get("actions")) {
        JsonNode reply = socket.ask("step", action);
        JsonNode state = socket.ask("state", Map.of());
        verdicts.add(reply.at("/observation/feedback/verdict").asText());

        assertFits(schemas.get("observation"), observation(reply));
        assertFits(schemas.get("state"), state);
        assertThat(reply.get("reward").asDouble(-1)).isBetween(0.0, 1.0);
        assertThat(state.get("episode_id")).isEqualTo(reset.get("episode_id"));
        assertThat(state.get("step_count").asInt()).isEqualTo(verdicts.size());
      }
    }
    assertThat(verdicts).contains("wrong", "correct");
    assertThat(schemas.at("/action/required").toString()).isEqualTo("[\"rewritten_query\"]");
  }

  @Test
  void theManifestsOracleEarnsItsReward() throws IOException {
    JsonNode solved = fileOfManifest("/validation/capabilities/oracle/location");
    double tolerance = manifest().at("/validation/reward/oracle_tolerance").asDouble();
    Object claimed =
        Map.of("task_id", EASY, "last_action", Map.of("rewritten_query", ""), "last_reward", 1);
    try (TestSocket socket = server.socket("/ws")) {
      JsonNode reply = socket.ask("reset", Map.of("seed", 5, "injected_state", solved));

      assertThat(reply.get("reward").asDouble()).isGreaterThanOrEqualTo(1 - tolerance);
      assertThat(reply.get("done").asBoolean()).isTrue();
      assertThat(socket.ask("reset", Map.of("injected_state", claimed)).get("reward").asDouble(-1))
          .isZero();
    }
  }

  @Test
  void joinRepliesFitTheirSchemas() {
    JsonNode schema = server.get("/joins/schema").body().get("observation");
    TestServer.Reply reply = server.post("/joins/reset", Map.of("seed", 1, "true_optimum", true));
    while (!reply.body().get("done").asBoolean()) {
      reply =
          server.post(
              "/joins/step", Map.of("action", reply.body().at("/observation/legal_actions/0")));
      assertFits(schema, observation(reply.body()));
    }
    assertThat(reply.text("/observation/min_plan_cost"))
        .isEqualTo(reply.text("/observation/score/optimum"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/joins"})
  void everyDescribedRouteIsServed(String base) {
    JsonNode api = server.get(base + "/openapi.json").body();
    assertThat(api.at("/info/version").asText()).isEqualTo("1.0.0");
    assertThat(api.get("paths").fieldNames()).toIterable().contains("/reset", "/step", "/state");
    assertThat(api.findValuesAsText("$ref"))
        .allSatisfy(ref -> assertThat(api.at(ref.substring(1))).isNotEmpty());

    for (Map.Entry<String, JsonNode> route : api.get("paths").properties()) {
      String path = base + route.getKey().replace("{env}", "joins").replace("{task_id}", EASY);
      int status =
          (route.getValue().has("get") ? server.get(path) : server.post(path, "{}")).status();
      assertThat(status).as(path).isIn(200, 422);
    }
    assertFits(
        api.at("/components/schemas/Task"), server.get(base + "/tasks").body().at("/tasks/0"));
  }

  @Test
  void manifestAgreesWithTheServer() throws IOException {
    JsonNode manifest = manifest();
    JsonNode metadata = server.get("/metadata").body();
    JsonNode tools =
        server.post("/mcp", Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/list")).body();

    assertThat(manifest.get("name")).isEqualTo(metadata.get("name"));
    assertThat(manifest.get("version")).isEqualTo(metadata.get("version"));
    assertThat(manifest.at("/validation/capabilities/declared_tools"))
        .containsExactlyElementsOf(tools.findValues("name"));
  }
}
