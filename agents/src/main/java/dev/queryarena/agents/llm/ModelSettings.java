package dev.queryarena.agents.llm;

import com.google.common.base.CharMatcher;
import dev.queryarena.InputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which model to call, and how. Not a record, so that nothing prints or serialises the key. */
public final class ModelSettings {
  public static final int MIN_THINKING_BUDGET = 1024;
  public static final int DEFAULT_MAX_RETRIES = 6;
  public static final int DEFAULT_TIMEOUT_SECONDS = 300;

  private final Provider provider;
  private final @Nullable String model;
  final String baseUrl;
  final @Nullable String apiKey;
  final @Nullable ProviderProxy proxy;
  final int thinkingBudget;
  final boolean thinkingOff;
  final @Nullable Double temperature;
  final @Nullable Integer maxTokens;
  final Duration timeout;
  final int maxRetries;

  private ModelSettings(Builder choices, Provider provider, ProviderVariables variables) {
    this.provider = provider;
    baseUrl =
        endpoint(
            provider,
            Optional.ofNullable(choices.baseUrl)
                .or(() -> variables.get(provider.baseUrlVariable()))
                .orElse(provider.defaultBaseUrl));
    apiKey =
        Optional.ofNullable(choices.apiKey)
            .or(() -> variables.get(provider.keyVariable()))
            .orElse(null);
    model =
        Optional.ofNullable(choices.model)
            .or(() -> variables.get(provider.modelVariable()))
            .orElse(null);
    proxy = ProviderProxy.of(URI.create(baseUrl), variables).orElse(null);
    thinkingOff = choices.thinkingOff;
    thinkingBudget = provider == Provider.ANTHROPIC && !thinkingOff ? choices.thinkingBudget : 0;
    temperature = choices.temperature;
    maxTokens = choices.maxTokens;
    timeout = choices.timeout;
    maxRetries = choices.maxRetries;
    require(
        apiKey != null || !baseUrl.equals(provider.defaultBaseUrl),
        "no key for "
            + provider
            + ": set "
            + provider.keyVariable()
            + " in the environment or .env");
    require(
        apiKey == null || CharMatcher.inRange('!', '~').matchesAllOf(apiKey),
        provider.keyVariable() + " holds a blank or a character that no key has");
    require(
        thinkingBudget == 0 || temperature == null,
        "Anthropic takes no temperature together with a thinking budget");
    require(
        provider != Provider.ANTHROPIC || temperature == null || temperature <= 1,
        "Anthropic takes a temperature from 0 to 1, not " + temperature);
  }

  public static Builder builder() {
    return new Builder();
  }

  public Provider provider() {
    return provider;
  }

  /** Without a model there is only the provider's {@link ModelList} to ask for. */
  public boolean namesModel() {
    return model != null;
  }

  public String model() {
    return Objects.requireNonNull(model, "no model is named");
  }

  /** Whether Anthropic's extended thinking was asked for. */
  public boolean thinks() {
    return thinkingBudget > 0;
  }

  /** The choices that shape a reply. The address is left out, since it may be a private one. */
  public Map<String, String> identity() {
    return Map.of(
        "provider", provider.toString(),
        "model", model(),
        "temperature", Objects.toString(temperature, "default"),
        "max_tokens", Objects.toString(maxTokens, "default"),
        "thinking_budget", String.valueOf(thinkingBudget));
  }

  @Override
  public String toString() {
    return Objects.toString(model, provider.toString()) + " at " + baseUrl;
  }

  private static String endpoint(Provider provider, String given) {
    String url = CharMatcher.is('/').trimTrailingFrom(given.strip());
    require(
        isPlainWebAddress(url),
        "the base URL must look like http://localhost:8000/v1, with no password or query in it");
    // Anthropic's own clients take the address without the version.
    return provider == Provider.ANTHROPIC && !url.endsWith("/v1") ? url + "/v1" : url;
  }

  private static boolean isPlainWebAddress(String url) {
    try {
      URI uri = new URI(url);
      return ("http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()))
          && uri.getHost() != null
          // An unset variable in a script leaves this, which would mean port 80.
          && !uri.getAuthority().endsWith(":")
          && uri.getPort() <= 65_535
          && uri.getUserInfo() == null
          && uri.getQuery() == null;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new InputException(message);
    }
  }

  /** The user's choices. What is left null comes from the variables, if they have it. */
  public static final class Builder {
    private @Nullable Provider provider;
    private @Nullable String model;
    private @Nullable String baseUrl;
    private @Nullable String apiKey;
    private int thinkingBudget;
    private boolean thinkingOff;
    private @Nullable Double temperature;
    private @Nullable Integer maxTokens;
    private Duration timeout = Duration.ofSeconds(DEFAULT_TIMEOUT_SECONDS);
    private int maxRetries = DEFAULT_MAX_RETRIES;

    private Builder() {}

    public Builder provider(@Nullable Provider provider) {
      this.provider = provider;
      return this;
    }

    public Builder model(@Nullable String model) {
      require(model == null || !model.isBlank(), "the model's name is blank");
      this.model = model;
      return this;
    }

    public Builder baseUrl(@Nullable String baseUrl) {
      this.baseUrl = baseUrl;
      return this;
    }

    public Builder apiKey(@Nullable String apiKey) {
      this.apiKey = apiKey;
      return this;
    }

    /**
     * Tokens that an Anthropic model may think for; 0 leaves that to the model. Others ignore it.
     */
    public Builder thinkingBudget(int tokens) {
      require(
          tokens == 0 || tokens >= MIN_THINKING_BUDGET,
          "the thinking budget must be at least " + MIN_THINKING_BUDGET + " tokens, not " + tokens);
      thinkingBudget = tokens;
      return this;
    }

    /** Tells an Anthropic model not to think, if it can do without. Others ignore it. */
    public Builder thinkingOff(boolean off) {
      thinkingOff = off;
      return this;
    }

    public Builder temperature(@Nullable Double temperature) {
      require(
          temperature == null || (temperature >= 0 && temperature <= 2),
          "the temperature must be from 0 to 2, not " + temperature);
      this.temperature = temperature;
      return this;
    }

    /** The longest reply, not counting the thinking budget. */
    public Builder maxTokens(@Nullable Integer tokens) {
      require(tokens == null || tokens > 0, "the token limit must be positive, not " + tokens);
      maxTokens = tokens;
      return this;
    }

    /** How long to wait for each attempt. */
    public Builder timeout(Duration timeout) {
      require(timeout.compareTo(Duration.ZERO) > 0, "the request timeout must be positive");
      this.timeout = timeout;
      return this;
    }

    public Builder maxRetries(int retries) {
      require(retries >= 0, "the number of retries must be 0 or more, not " + retries);
      maxRetries = retries;
      return this;
    }

    /**
     * The settings, or nothing if neither the choices nor the variables point to a provider.
     *
     * @throws InputException if they point to one but cannot work
     */
    public Optional<ModelSettings> resolve(ProviderVariables variables) {
      return chooseProvider(variables).map(chosen -> new ModelSettings(this, chosen, variables));
    }

    private Optional<Provider> chooseProvider(ProviderVariables variables) {
      if (provider != null) {
        return Optional.of(provider);
      }
      // An address alone means a compatible server, which must not get another provider's key.
      if (baseUrl != null) {
        return Optional.of(Provider.OPENAI);
      }
      require(apiKey == null, "say which provider the key is for");
      return Arrays.stream(Provider.values())
          .filter(candidate -> variables.get(candidate.keyVariable()).isPresent())
          .findFirst()
          .or(() -> variables.get(Provider.OPENAI.baseUrlVariable()).map(url -> Provider.OPENAI));
    }
  }
}
