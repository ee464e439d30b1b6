package dev.queryarena.env.rewrite;

import org.jspecify.annotations.Nullable;

/**
 * What a {@link RewriteTool} says.
 *
 * @param failed the call was wrong or its query did not run, and the output says why
 * @param toolCallsLeft null outside an episode, where there is no budget
 */
public record ToolOutput(String output, boolean failed, @Nullable Integer toolCallsLeft) {
  public static ToolOutput of(String output) {
    return new ToolOutput(output, false, null);
  }

  public static ToolOutput failure(String cause) {
    return new ToolOutput(cause, true, null);
  }

  public ToolOutput withCallsLeft(int calls) {
    return new ToolOutput(output, failed, calls);
  }

  /** As a model reads it. */
  public String text() {
    return (failed ? "Error: " : "")
        + output
        + (toolCallsLeft == null ? "" : "\n\nTool calls left: " + toolCallsLeft);
  }
}
