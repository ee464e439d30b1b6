package dev.queryarena.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.io.Json;
import io.modelcontextprotocol.json.McpJsonDefaults;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class SchemaCheckTest {
  private static final List<String> ENFORCED =
      List.of(
          "type",
          "properties",
          "required",
          "additionalProperties",
          "items",
          "maxItems",
          "maxLength",
          "minimum",
          "maximum",
          "exclusiveMinimum");

  /** Prose, and what tells apart the forms that a handler picks from. */
  private static final List<String> NOT_CHECKED =
      List.of("title", "description", "examples", "default", "anyOf", "const");

  private static final String VALUES =
      """
      [true, -1, 0, 1, 1.0, 1.5, 1000, 1001, "", "7", "%s", "%s", [], [1], [{}], {}, {"x": 1},
       {"rewritten_query": ""}, {"rewritten_query": "", "x": 1}, {"action": 1}, {"seed": -1}]"""
          .formatted("x".repeat(255), "x".repeat(256));

  /** Adds the schema and all that it is made of. */
  private static void collect(Api api, JsonNode schema, Set<JsonNode> found) {
    if (schema.has("$ref")) {
      String reference = schema.get("$ref").asText();
      collect(api, api.schema(reference.substring(reference.lastIndexOf('/') + 1)), found);
    } else if (!schema.isMissingNode() && found.add(schema)) {
      schema.path("properties").forEach(field -> collect(api, field, found));
      schema.path("anyOf").forEach(form -> collect(api, form, found));
      collect(api, schema.path("items"), found);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"queryarena", "joins"})
  void agreesWithAFullValidatorOnAllThatRequestsDeclare(String game) throws IOException {
    Api api = new Api(game);
    Set<JsonNode> schemas = new HashSet<>();
    for (String part : List.of("requestBody", "requestBodies", "parameters")) {
      for (JsonNode declaration : api.openApi().findValues(part)) {
        declaration.findValues("schema").forEach(schema -> collect(api, schema, schemas));
      }
    }
    api.tools().forEach(tool -> collect(api, tool.get("inputSchema"), schemas));

    assertThat(schemas).contains(api.schema("ResetOptions"), api.schema("Seed"));
    for (JsonNode schema : schemas) {
      assertThat(schema.fieldNames())
          .toIterable()
          .filteredOn(keyword -> !NOT_CHECKED.contains(keyword))
          .isSubsetOf(ENFORCED);
      if (schema.has("type")
          && schema.findValue("$ref") == null
          && schema.findValue("anyOf") == null) {
        assertAgreement(schema);
      }
    }
  }

  private static void assertAgreement(JsonNode schema) throws IOException {
    var asMap = Json.MAPPER.convertValue(schema, new TypeReference<Map<String, Object>>() {});
    for (JsonNode value : Json.MAPPER.readTree(VALUES)) {
      ApiError refusal =
          catchThrowableOfType(
              ApiError.class, () -> SchemaCheck.fitted(value, schema, List.of("body")));
      assertThat(refusal == null)
          .as("%s as %s", value, schema)
          .isEqualTo(
              McpJsonDefaults.getSchemaValidator().validate(asMap, value.toString()).valid());
    }
  }

  @Test
  void theCodeSeesOnlyDeclaredFieldsAndTheirDefaults() {
    byte[] sent = "{\"seed\": 3, \"task_id\": null, \"bushy\": true}".getBytes(UTF_8);

    Request options =
        Request.parse(sent, "body", 0).as(new Api("queryarena").schema("ResetOptions"));

    assertThat(options.integer("seed")).isEqualTo(3);
    assertThat(options.integer("max_steps")).isOne();
    assertThat(List.of(options.has("task_id"), options.has("bushy"))).containsOnly(false);
  }
}
