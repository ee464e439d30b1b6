package dev.queryarena.learning;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import com.google.common.primitives.Doubles;
import dev.queryarena.InputException;
import dev.queryarena.commands.train.Trainer.Recipe;
import dev.queryarena.io.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** One algorithm's settings from presets.yaml, with the user's changes. */
final class Preset {
  /** The shared settings as they are for an algorithm that has no use for them. */
  private static final ObjectNode UNUSED =
      Json.MAPPER
          .createObjectNode()
          .put("sampled_evaluation", false)
          .put("log_costs", false)
          .put("optimum_rewards", false)
          .put("discount", 1)
          .put("games", 1);

  private final ObjectNode values = Json.MAPPER.createObjectNode();

  Preset(Recipe recipe) {
    JsonNode presets = readPresets();
    JsonNode preset = presets.path(recipe.preset().toLowerCase(Locale.ROOT));
    if (preset.isMissingNode()) {
      throw new InputException(
          "no preset is named '%s'; there are %s"
              .formatted(recipe.preset(), Joiner.on(" and ").join(presets.fieldNames())));
    }
    preset
        .properties()
        .forEach(
            section -> {
              if (Splitter.on(' ')
                  .splitToList(section.getKey())
                  .contains(recipe.algorithm().toString())) {
                values.setAll((ObjectNode) section.getValue());
              }
            });
    if (values.isEmpty()) {
      throw new InputException(
          "the preset %s has no settings for %s".formatted(recipe.preset(), recipe.algorithm()));
    }
    recipe.changes().forEach((name, value) -> change(recipe, name, value));
  }

  private static JsonNode readPresets() {
    try (InputStream in = Resources.getResource(Preset.class, "presets.yaml").openStream()) {
      return new YAMLMapper().readTree(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void change(Recipe recipe, String typedName, String value) {
    String name = typedName.strip().toLowerCase(Locale.ROOT).replace('-', '_');
    JsonNode old = values.path(name);
    if (old.isMissingNode()) {
      throw new InputException(
          "%s has no setting '%s'; --show-settings lists them"
              .formatted(recipe.algorithm(), typedName));
    }
    if (value.isBlank()) {
      throw new InputException(name + " needs a value");
    }
    if (old.isArray()) {
      Splitter.on(',')
          .trimResults()
          .omitEmptyStrings()
          .split(value)
          .forEach(values.putArray(name)::add);
    } else if (old.isIntegralNumber()) {
      values.put(name, wholeNumber(value));
    } else {
      values.put(name, value);
    }
  }

  /** Spells out 1e6 and 1_000_000. Anything else is left for {@link #as} to refuse. */
  private static String wholeNumber(String typed) {
    Double number = Doubles.tryParse(typed.strip().replace("_", ""));
    return number != null && number == number.longValue()
        ? Long.toString(number.longValue())
        : typed;
  }

  /** Fills a record with the settings that it names. */
  <T extends Record> T as(Class<T> type) {
    try {
      return Json.MAPPER
          .reader()
          .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .treeToValue(UNUSED.deepCopy().setAll(values), type);
    } catch (JsonProcessingException e) {
      if (e.getCause() instanceof InputException outOfRange) {
        throw outOfRange;
      }
      if (e instanceof JsonMappingException mismatch && !mismatch.getPath().isEmpty()) {
        String name = mismatch.getPath().get(0).getFieldName();
        throw new InputException(
            "%s cannot be '%s'; --show-settings shows its form".formatted(name, text().get(name)),
            e);
      }
      throw new InputException("a setting is not valid: " + e.getOriginalMessage(), e);
    }
  }

  /** Each setting as {@code --set} would take it. */
  Map<String, String> text() {
    Map<String, String> text = new LinkedHashMap<>();
    values.forEachEntry(
        (name, value) ->
            text.put(
                name,
                value.isArray()
                    ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(","))
                    : value.asText()));
    return text;
  }
}
