package dev.queryarena.agents.llm;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Doubles;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.io.Json;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A provider's HTTP response, and what it means for the caller.
 *
 * @param body without the key, should the server have echoed it
 * @param error the body's error, or a missing node
 */
record ProviderResponse(int status, HttpHeaders headers, String body, JsonNode error) {
  /** A longer wait means a daily quota; better to stop, and resume later. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  /** Local servers take placeholders such as "x" or "ollama", which may well occur in a reply. */
  private static final int SHORTEST_SECRET = 12;

  private static final int MESSAGE_CHARACTERS = 400;

  /** OpenRouter's, vLLM's and DeepSeek's reasons for a reply that the server failed to finish. */
  private static final Set<String> FAILED_FINISHES =
      Set.of("error", "abort", "insufficient_system_resource");

  static ProviderResponse of(HttpResponse<String> response, @Nullable String key) {
    int status = response.statusCode();
    // A proxy's refusal of a tunnel has no body.
    String body = Objects.requireNonNullElse(response.body(), "");
    if (key != null && (key.length() >= SHORTEST_SECRET || status == 401)) {
      body = body.replace(key, "[key]");
    }
    JsonNode error = errorIn(parse(body));
    // A gateway that has sent its status can report a later failure only in the body.
    if (status / 100 == 2 && !error.isMissingNode()) {
      int code = error.path("code").asInt();
      status = code >= 400 && code < 600 ? code : 502;
    }
    return new ProviderResponse(status, response.headers(), body, error);
  }

  private static JsonNode parse(String body) {
    try {
      return Json.MAPPER.readTree(body);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  private static JsonNode errorIn(JsonNode reply) {
    JsonNode choice = reply.at("/choices/0");
    for (JsonNode error : List.of(reply.path("error"), choice.path("error"))) {
      if (error.isTextual() ? !error.asText().isBlank() : !error.isEmpty()) {
        return error;
      }
    }
    String finish = choice.path("finish_reason").asText("");
    if (FAILED_FINISHES.contains(finish)) {
      return TextNode.valueOf("the reply broke off with the reason '" + finish + "'");
    }
    // As from a model behind OpenRouter that is still starting.
    if (finish.isEmpty()
        && reply.at("/usage/completion_tokens").asInt(-1) == 0
        && choice.at("/message/content").asText("").isEmpty()) {
      return TextNode.valueOf("the model produced nothing, and gave no reason");
    }
    return MissingNode.getInstance();
  }

  boolean succeeded() {
    return status / 100 == 2;
  }

  boolean isWorthRetrying() {
    return isTemporary() && retryAfter().orElse(Duration.ZERO).compareTo(LONGEST_WAIT) <= 0;
  }

  private boolean isTemporary() {
    return (status == 408 || status == 409 || status == 429 || status >= 500) && !isOutOfCredit();
  }

  // OpenAI gives this the status of a rate limit.
  private boolean isOutOfCredit() {
    return error.path("code").asText().equals("insufficient_quota")
        || error.path("type").asText().equals("insufficient_quota");
  }

  /** The wait that the server asks for: in milliseconds, in seconds or until a date. */
  Optional<Duration> retryAfter() {
    Optional<String> standard = headers.firstValue("retry-after");
    return headers
        .firstValue("retry-after-ms")
        .map(Doubles::tryParse)
        .or(() -> standard.map(Doubles::tryParse).map(seconds -> seconds * 1000))
        .or(() -> standard.flatMap(ProviderResponse::millisUntil))
        .map(millis -> Duration.ofMillis(Math.max(1, (long) Math.ceil(millis))));
  }

  private static Optional<Double> millisUntil(String date) {
    try {
      Instant then = DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from);
      return Optional.of((double) Duration.between(Instant.now(), then).toMillis());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  RuntimeException failure(ModelSettings settings) {
    String said = settings + " answered " + status + ": " + explanation();
    if (isTemporary()) {
      return new HarnessFault(
          said
              + retryAfter()
                  .map(wait -> " (it asks to wait " + wait.toSeconds() + " s)")
                  .orElse(""));
    }
    return switch (status) {
      case 400, 413, 422 -> new RequestRejected(said);
      case 401, 403 ->
          new InputException(said + " (check " + settings.provider().keyVariable() + ")");
      case 407 -> new InputException(said + " (check the user and password of the proxy)");
      case 402, 429 -> new InputException(said + " (check the account's credit)");
      default -> new InputException(said + " (check the model's name and the base URL)");
    };
  }

  private String explanation() {
    String text = error.isTextual() ? error.asText() : error.path("message").asText(body);
    CharMatcher invisible = CharMatcher.whitespace().or(CharMatcher.javaIsoControl());
    return Ascii.truncate(invisible.trimAndCollapseFrom(text, ' '), MESSAGE_CHARACTERS, "...");
  }
}
