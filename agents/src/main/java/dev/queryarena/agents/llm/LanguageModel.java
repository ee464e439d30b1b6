package dev.queryarena.agents.llm;

import java.util.List;

/** Something that continues a conversation. Thread-safe. */
public interface LanguageModel {
  /** Whether a request comes with the tools of the rewrite game. */
  enum Tools {
    NONE,
    OFFERED,
    /** Declared, since earlier turns have called them, but not to be called again. */
    SPENT
  }

  /**
   * The model's next message.
   *
   * @throws RequestRejected if the provider turns down this conversation, as when it is too long
   * @throws dev.queryarena.InputException if it turns down the key, the account or the model
   * @throws dev.queryarena.HarnessFault if it still fails after the retries
   */
  Reply reply(List<Message> conversation);

  /** The same, with tools. A model that cannot call any answers without them. */
  default Reply reply(List<Message> conversation, Tools tools) {
    return reply(conversation);
  }
}
