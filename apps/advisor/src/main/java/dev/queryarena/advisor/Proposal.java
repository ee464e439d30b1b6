package dev.queryarena.advisor;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Enums;
import dev.queryarena.InputException;
import dev.queryarena.env.rewrite.Replies;
import dev.queryarena.io.Json;
import java.util.Locale;

/**
 * A model's reply, of which only the form has been checked.
 *
 * @param sql the DDL or the new query; empty for DONE and FAILED
 */
record Proposal(Action.Type type, String reasoning, String sql) {
  /** Throws an {@link InputException} that says, for the model, what is wrong with the form. */
  static Proposal parse(String reply) {
    JsonNode fields;
    try {
      fields = Json.MAPPER.readTree(Replies.json(reply));
    } catch (JsonProcessingException e) {
      throw new InputException("the reply is not one JSON object", e);
    }
    String name = fields.path("type").asText(fields.path("action").asText());
    Action.Type type =
        Enums.getIfPresent(Action.Type.class, name.strip().toUpperCase(Locale.ROOT)).orNull();
    if (type == null) {
      throw new InputException("the reply has no \"type\" that is one of the six");
    }
    String reasoning = fields.path("reasoning").asText("");
    if (type == Action.Type.DONE || type == Action.Type.FAILED) {
      return new Proposal(type, reasoning, "");
    }
    String field = type == Action.Type.REWRITE_QUERY ? "new_query" : "ddl";
    if (!fields.path(field).isTextual() || fields.path(field).asText().isBlank()) {
      throw new InputException("a reply of type " + type + " needs \"" + field + "\"");
    }
    return new Proposal(type, reasoning, Replies.sql(fields.path(field).asText()).strip());
  }
}
