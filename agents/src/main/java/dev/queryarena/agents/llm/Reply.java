package dev.queryarena.agents.llm;

/**
 * What a model said, with the provider's token counts, which are 0 if it gave none.
 *
 * @param cutOff the reply ended at the token limit
 */
public record Reply(Message message, long inputTokens, long outputTokens, boolean cutOff) {
  public Reply(String text, long inputTokens, long outputTokens, boolean cutOff) {
    this(Message.assistant(text), inputTokens, outputTokens, cutOff);
  }

  public static Reply of(String text) {
    return new Reply(text, 0, 0, false);
  }

  public String text() {
    return message.content();
  }
}
