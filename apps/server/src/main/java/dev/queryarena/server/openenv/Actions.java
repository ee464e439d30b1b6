package dev.queryarena.server.openenv;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.io.Json;
import dev.queryarena.server.api.Api;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.game.Session;
import dev.queryarena.server.game.ToolCall;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** OpenEnv's actions: a move in the game, or a use of its tools. */
final class Actions {
  private Actions() {}

  /** Checks the action's form, which needs no episode. */
  static Request checked(Api api, Request action) {
    return action.as(
        api.schema(
            switch (action.raw("type").asText()) {
              case "list_tools" -> "ListTools";
              case "call_tool" -> "CallTool";
              default -> "GameAction";
            }));
  }

  static CompletableFuture<Session.Envelope> play(Session session, Request checked) {
    if (!checked.has("type")) {
      return session.step(checked).thenApply(Session.Played::envelope);
    }
    if (!checked.has("tool_name")) {
      JsonNode tools = session.game.api.tools().deepCopy();
      for (JsonNode tool : tools) {
        ((ObjectNode) tool).set("input_schema", ((ObjectNode) tool).remove("inputSchema"));
      }
      return completedFuture(session.envelope(Map.of("tools", tools), null));
    }
    String tool = checked.text("tool_name");
    return session
        .call(tool, checked.part("arguments"))
        .thenApply(call -> session.envelope(observation(tool, call), call.reward()));
  }

  private static ObjectNode observation(String tool, ToolCall call) {
    ObjectNode observation = Json.MAPPER.createObjectNode().put("tool_name", tool);
    ApiError error = call.error();
    if (error == null) {
      return observation.putNull("error").set("result", call.result());
    }
    String type =
        switch (error.reason) {
          case NOT_FOUND -> "tool_not_found";
          case VALIDATION -> "invalid_args";
          default -> "execution_error";
        };
    observation
        .putNull("result")
        .putObject("error")
        .put("error_type", type)
        .put("message", error.text());
    return observation;
  }
}
