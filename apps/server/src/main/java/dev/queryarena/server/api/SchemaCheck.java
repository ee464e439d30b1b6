package dev.queryarena.server.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.queryarena.io.Json;
import dev.queryarena.server.api.ApiError.Reason;
import java.util.List;
import java.util.Map;

/**
 * Fits JSON to a schema as Pydantic does for OpenEnv's own server, whose errors clients expect: a
 * null counts as absent, defaults are filled in, and undeclared fields are dropped.
 */
final class SchemaCheck {
  private SchemaCheck() {}

  /** A schema without a type offers several forms, and the handler then checks the one it picks. */
  static JsonNode fitted(JsonNode value, JsonNode schema, List<Object> place) {
    switch (schema.path("type").asText()) {
      case "object" -> {
        require(value.isObject(), place, "dict_type", "an object");
        return schema.has("properties") ? fields(value, schema, place) : value;
      }
      case "array" -> {
        require(value.isArray(), place, "list_type", "a list");
        return items(value, schema, place);
      }
      case "string" -> {
        require(value.isTextual(), place, "string_type", "a string");
        int most = schema.path("maxLength").asInt(Integer.MAX_VALUE);
        if (value.textValue().length() > most) {
          throw invalid(place, "string_too_long", "at most " + most + " characters");
        }
      }
      case "integer" -> checkInteger(value, schema, place);
      case "number" -> {
        double floor = schema.path("exclusiveMinimum").asDouble(Double.NEGATIVE_INFINITY);
        require(value.isNumber(), place, "float_type", "a number");
        require(value.doubleValue() > floor, place, "greater_than", "above " + floor);
      }
      case "boolean" -> require(value.isBoolean(), place, "bool_type", "true or false");
      default -> {}
    }
    return value;
  }

  private static JsonNode fields(JsonNode object, JsonNode schema, List<Object> place) {
    for (JsonNode name : schema.path("required")) {
      if (!object.hasNonNull(name.asText())) {
        throw missing(below(place, name.asText()));
      }
    }
    JsonNode declared = schema.get("properties");
    ObjectNode fitted = Json.MAPPER.createObjectNode();
    for (Map.Entry<String, JsonNode> field : declared.properties()) {
      String name = field.getKey();
      if (object.hasNonNull(name)) {
        fitted.set(name, fitted(object.get(name), field.getValue(), below(place, name)));
      } else if (field.getValue().has("default")) {
        fitted.set(name, field.getValue().get("default"));
      }
    }
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (!declared.has(field.getKey()) && !schema.path("additionalProperties").asBoolean(true)) {
        List<Object> extra = below(place, field.getKey());
        throw ApiError.at(
            Reason.VALIDATION, extra, "extra_forbidden", "Extra inputs are not permitted");
      }
    }
    return fitted;
  }

  private static JsonNode items(JsonNode array, JsonNode schema, List<Object> place) {
    int most = schema.path("maxItems").asInt(Integer.MAX_VALUE);
    if (array.size() > most) {
      String name = place.get(place.size() - 1).toString();
      throw new ApiError(
          Reason.TOO_LARGE, "a batch may hold " + most + " " + name + ", not " + array.size());
    }
    ArrayNode fitted = Json.MAPPER.createArrayNode();
    array.forEach(
        item -> fitted.add(fitted(item, schema.path("items"), below(place, fitted.size()))));
    return fitted;
  }

  private static void checkInteger(JsonNode value, JsonNode schema, List<Object> place) {
    require(value.canConvertToExactIntegral(), place, "int_type", "an integer");
    long min = schema.path("minimum").asLong(Long.MIN_VALUE);
    long max = schema.path("maximum").asLong(Long.MAX_VALUE);
    if (!value.canConvertToLong() || value.longValue() > max) {
      throw invalid(place, "less_than_equal", "from " + min + " to " + max);
    }
    if (value.longValue() < min) {
      throw invalid(place, "greater_than_equal", "at least " + min);
    }
  }

  private static void require(boolean holds, List<Object> place, String type, String expected) {
    if (!holds) {
      throw invalid(place, type, expected);
    }
  }

  private static ApiError invalid(List<Object> place, String type, String expected) {
    return ApiError.at(Reason.VALIDATION, place, type, "Input should be " + expected);
  }

  static ApiError missing(List<Object> place) {
    return ApiError.at(Reason.VALIDATION, place, "missing", "Field required");
  }

  static List<Object> below(List<Object> place, Object step) {
    return ImmutableList.builder().addAll(place).add(step).build();
  }
}
