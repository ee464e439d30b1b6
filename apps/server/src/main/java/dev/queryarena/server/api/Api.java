package dev.queryarena.server.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a game takes and gives: its routes, their fields and its tools. All of it comes from {@code
 * common.yaml} with the game's own file laid over it, which is both shown and enforced.
 */
public final class Api {
  private static final ObjectMapper YAML = new YAMLMapper();

  private final String name;
  private final ObjectNode openApi;
  private final JsonNode declared;

  public Api(String name) {
    this(name, Map.of());
  }

  /** The third layer is for what the code defines, and is laid over both files. */
  public Api(String name, Map<String, Object> more) {
    this.name = name;
    try {
      openApi = YAML.readerForUpdating(YAML.readTree(resource("common"))).readValue(resource(name));
      YAML.updateValue(openApi, more);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    declared = inlined(openApi);
    openApi.remove("x-tools");
  }

  private static byte[] resource(String name) throws IOException {
    return Resources.toByteArray(Resources.getResource(Api.class, name + ".yaml"));
  }

  /** The game's name in the task routes. */
  public String name() {
    return name;
  }

  /** What its routes start with. */
  public String path() {
    return CharMatcher.is('/').trimTrailingFrom(openApi.at("/servers/0/url").asText());
  }

  /** QueryArena's version. OpenEnv reads OpenAPI's own {@code version} as that of its protocol. */
  public String version() {
    return openApi.at("/info/x-product-version").asText();
  }

  public String summary() {
    return openApi.at("/info/summary").asText();
  }

  public JsonNode openApi() {
    return openApi;
  }

  /** A schema that refers to no other. */
  public JsonNode schema(String name) {
    return declared.get("components").get("schemas").required(name);
  }

  /** As MCP lists them. */
  public JsonNode tools() {
    return declared.get("x-tools");
  }

  /**
   * Reads a call of a route.
   *
   * @param parameter finds a value by where it is (path, query or header) and by its name
   */
  public Routes.Call call(
      String method,
      String path,
      BiFunction<String, String, @Nullable String> parameter,
      byte[] body,
      long dueNanos) {
    JsonNode route = declared.get("paths").required(path).required(method.toLowerCase(Locale.ROOT));
    ObjectNode parameters = YAML.createObjectNode();
    for (JsonNode one : route.path("parameters")) {
      String in = one.get("in").asText();
      String field = one.get("name").asText();
      String text = parameter.apply(in, field);
      if (text != null) {
        Long number =
            one.at("/schema/type").asText().equals("integer") ? Longs.tryParse(text) : null;
        JsonNode value = number == null ? TextNode.valueOf(text) : LongNode.valueOf(number);
        parameters.set(field, SchemaCheck.fitted(value, one.get("schema"), List.of(in, field)));
      }
    }
    return new Routes.Call(
        new Request(parameters, List.of("query"), dueNanos),
        Suppliers.memoize(() -> Request.parse(body, "body", dueNanos)),
        route.at("/requestBody/content/application~1json/schema"));
  }

  /** A copy with each reference replaced by what it refers to. */
  private JsonNode inlined(JsonNode node) {
    if (node.has("$ref")) {
      return inlined(openApi.requiredAt(node.get("$ref").asText().substring(1)));
    }
    if (node.isArray()) {
      ArrayNode copy = YAML.createArrayNode();
      node.forEach(item -> copy.add(inlined(item)));
      return copy;
    }
    if (node.isObject()) {
      ObjectNode copy = YAML.createObjectNode();
      node.properties().forEach(field -> copy.set(field.getKey(), inlined(field.getValue())));
      return copy;
    }
    return node;
  }
}
