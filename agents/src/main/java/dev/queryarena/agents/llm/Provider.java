package dev.queryarena.agents.llm;

import java.util.Locale;

/** Who serves a model. Without a choice, the first of these that has a key is used. */
public enum Provider {
  ANTHROPIC("https://api.anthropic.com/v1"),
  GROQ("https://api.groq.com/openai/v1"),
  OPENROUTER("https://openrouter.ai/api/v1"),
  /** OpenAI itself, or any server with its chat completions API, such as vLLM or Ollama. */
  OPENAI("https://api.openai.com/v1");

  final String defaultBaseUrl;

  Provider(String defaultBaseUrl) {
    this.defaultBaseUrl = defaultBaseUrl;
  }

  public String keyVariable() {
    return name() + "_API_KEY";
  }

  String baseUrlVariable() {
    return name() + "_BASE_URL";
  }

  String modelVariable() {
    return name() + "_MODEL";
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
