package dev.queryarena.server.game;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.env.rewrite.ToolOutput;
import dev.queryarena.io.Json;
import dev.queryarena.server.api.ApiError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A finished call of a tool. A mistake in it is a result, so that a model can read it and try
 * again.
 *
 * @param data null if there is an error
 * @param reward null unless the call was a step of the episode
 */
public record ToolCall(@Nullable Object data, @Nullable Double reward, @Nullable ApiError error) {
  static ToolCall of(Object data) {
    return new ToolCall(data, null, null);
  }

  /** Being busy or at fault is no part of an agent's episode, so those are thrown. */
  static ToolCall failed(Throwable failure) {
    ApiError error = ApiError.of(failure);
    if (error.reason.status >= 500) {
      throw error;
    }
    return new ToolCall(null, null, error);
  }

  /** In the spellings of both MCP and OpenEnv. */
  public ObjectNode result() {
    ObjectNode result = Json.MAPPER.createObjectNode();
    JsonNode tree = Json.MAPPER.valueToTree(data);
    String text =
        error != null
            ? error.text()
            : data instanceof ToolOutput output ? output.text() : tree.toString();
    boolean failed = error != null || (data instanceof ToolOutput output && output.failed());
    result.putArray("content").addObject().put("type", "text").put("text", text);
    result.put("isError", failed).put("is_error", failed);
    if (error == null) {
      List.of("structuredContent", "structured_content", "data")
          .forEach(name -> result.set(name, tree));
    }
    return result;
  }
}
