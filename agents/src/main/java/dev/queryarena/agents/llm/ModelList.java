package dev.queryarena.agents.llm;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.CharMatcher;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.io.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a provider serves today. Providers retire their models, so none is a default here. */
public final class ModelList {
  private ModelList() {}

  /** Asks the user to name a model, with the provider's list or the reason that there is none. */
  public static String askForOne(ModelSettings settings) {
    String request = "name a model with --model or " + settings.provider().modelVariable();
    try {
      return request + "; " + settings + " has:\n  " + String.join("\n  ", names(settings));
    } catch (InputException | HarnessFault e) {
      return request + "; they cannot be listed: " + e.getMessage();
    }
  }

  private static List<String> names(ModelSettings settings) {
    boolean anthropic = settings.provider() == Provider.ANTHROPIC;
    Map<String, List<String>> headers = new HashMap<>();
    if (anthropic) {
      headers.put("anthropic-version", List.of(ModelClient.ANTHROPIC_VERSION));
    }
    String key = settings.apiKey;
    if (key != null) {
      headers.put(
          anthropic ? "x-api-key" : "Authorization", List.of(anthropic ? key : "Bearer " + key));
    }
    // Anthropic's page has 20 models unless more are asked for.
    String url = settings.baseUrl + (anthropic ? "/models?limit=1000" : "/models");
    String body = new ProviderTransport(settings, pause -> {}).getOnce(url, headers);
    List<String> names = new ArrayList<>();
    try {
      Json.MAPPER
          .readTree(body)
          .path("data")
          .forEach(
              model -> {
                // Groq marks those that no longer answer.
                if (model.path("id").isTextual() && model.path("active").asBoolean(true)) {
                  names.add(CharMatcher.javaIsoControl().removeFrom(model.path("id").asText()));
                }
              });
    } catch (JsonProcessingException mayQuoteTheKey) {
      throw new HarnessFault(settings + " sent no JSON; check the base URL");
    }
    if (names.isEmpty()) {
      throw new HarnessFault(settings + " names none");
    }
    return names;
  }
}
