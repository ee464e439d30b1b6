package dev.queryarena.cli.agent;

import dev.queryarena.agents.llm.ModelSettings;
import dev.queryarena.agents.llm.Provider;
import dev.queryarena.agents.llm.ProviderVariables;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses a language model. No option takes a key, since others can see a command line. */
public final class ModelOptions {
  @Option(
      names = "--provider",
      paramLabel = "NAME",
      description =
          "${COMPLETION-CANDIDATES}. Default: the first with a key, such as GROQ_API_KEY.")
  private @Nullable Provider provider;

  @Option(
      names = "--model",
      paramLabel = "NAME",
      description = "The provider's name for it. Without one, its models are listed.")
  private @Nullable String model;

  @Option(
      names = "--base-url",
      paramLabel = "URL",
      description = "A server with OpenAI's API (or --provider's), such as vLLM or Ollama.")
  private @Nullable String baseUrl;

  @Option(
      names = "--env-file",
      paramLabel = "FILE",
      description = "Read keys from this file alone, not from the environment and ./.env.")
  private @Nullable Path envFile;

  @Option(
      names = "--request-timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for a reply. Default: ${DEFAULT-VALUE}.")
  private int timeoutSeconds = ModelSettings.DEFAULT_TIMEOUT_SECONDS;

  @Option(
      names = "--max-retries",
      paramLabel = "N",
      description = "After a rate limit, server error or timeout. Default: ${DEFAULT-VALUE}.")
  private int maxRetries = ModelSettings.DEFAULT_MAX_RETRIES;

  public ProviderVariables variables() {
    return envFile == null
        ? ProviderVariables.load(System.getenv(), Path.of(".env"))
        : ProviderVariables.read(System.getenv(), envFile);
  }

  /** Whether an option asks for a model, as opposed to a key that happens to be set. */
  public boolean choosesProvider() {
    return provider != null || baseUrl != null;
  }

  public ModelSettings.Builder builder() {
    return ModelSettings.builder()
        .provider(provider)
        .model(model)
        .baseUrl(baseUrl)
        .timeout(Duration.ofSeconds(timeoutSeconds))
        .maxRetries(maxRetries);
  }
}
