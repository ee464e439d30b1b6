package dev.queryarena.agents.llm;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One turn of a conversation. As JSON it has the shape of OpenAI's chat messages.
 *
 * @param toolCallId the call that a tool's message answers
 * @param original the client's own form of a turn with tool calls. Anthropic wants it back with the
 *     signed thoughts that led to them.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Message(
    Role role,
    @JsonInclude String content,
    List<ToolUse> toolCalls,
    @Nullable String toolCallId,
    @JsonIgnore @Nullable Object original) {
  /** Who speaks. */
  public enum Role {
    SYSTEM,
    USER,
    ASSISTANT,
    TOOL
  }

  /** A model's call of a tool. */
  public record ToolUse(String id, String type, Invocation function) {
    public ToolUse(String id, String name, String arguments) {
      this(id, "function", new Invocation(name, arguments));
    }
  }

  /** The arguments are the model's own text, which should be a JSON object. */
  public record Invocation(String name, String arguments) {}

  public Message {
    toolCalls = Objects.requireNonNullElse(toolCalls, List.of());
  }

  public static Message system(String content) {
    return new Message(Role.SYSTEM, content, List.of(), null, null);
  }

  public static Message user(String content) {
    return new Message(Role.USER, content, List.of(), null, null);
  }

  public static Message assistant(String content) {
    return new Message(Role.ASSISTANT, content, List.of(), null, null);
  }

  static Message tool(ToolUse call, String output) {
    return new Message(Role.TOOL, output, List.of(), call.id(), null);
  }
}
