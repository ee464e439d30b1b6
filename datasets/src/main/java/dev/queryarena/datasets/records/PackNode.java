package dev.queryarena.datasets.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import com.google.common.primitives.Doubles;
import dev.queryarena.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** A value in a YAML or JSON pack that knows its line, which Jackson's own trees forget. */
public final class PackNode {
  private final String source;
  private final int line;
  private final String name;
  private @Nullable String text;
  private @Nullable List<PackNode> items;
  private @Nullable Map<String, PackNode> fields;

  private PackNode(String source, int line, String name) {
    this.source = source;
    this.line = line;
    this.name = name;
  }

  public static PackNode parse(String content, String source) {
    boolean json = source.toLowerCase(Locale.ROOT).endsWith(".json");
    try (JsonParser parser = (json ? new JsonFactory() : new YAMLFactory()).createParser(content)) {
      if (parser.nextToken() == null) {
        throw new InputException(source + ": the file is empty");
      }
      PackNode root = read(parser, source, "the pack");
      if (parser.nextToken() != null) {
        throw InputException.at(source, lineOf(parser), "a pack is one document, but more follows");
      }
      return root;
    } catch (JsonProcessingException e) {
      if (e.getCause() instanceof MarkedYAMLException yaml && yaml.getProblemMark() != null) {
        throw InputException.at(source, yaml.getProblemMark().getLine() + 1L, yaml.getProblem());
      }
      int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
      throw InputException.at(source, line, e.getOriginalMessage());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static PackNode read(JsonParser parser, String source, String name) throws IOException {
    PackNode node = new PackNode(source, lineOf(parser), name);
    if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
      throw node.error("YAML aliases are not supported; write the value out, or quote it");
    }
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      node.fields = new LinkedHashMap<>();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String key = parser.currentName();
        parser.nextToken();
        PackNode value = read(parser, source, key);
        if (node.fields.put(key, value) != null) {
          throw value.error(key + " is given twice");
        }
      }
    } else if (parser.currentToken() == JsonToken.START_ARRAY) {
      node.items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        node.items.add(read(parser, source, "an entry of " + name));
      }
    } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
      node.text = parser.getText();
    }
    return node;
  }

  private static int lineOf(JsonParser parser) {
    return parser.currentTokenLocation().getLineNr();
  }

  public boolean isMapping() {
    return fields != null;
  }

  public boolean isList() {
    return items != null;
  }

  public Map<String, PackNode> fields() {
    if (fields == null) {
      throw error(name + " must be a mapping of names to values");
    }
    return fields;
  }

  /** A field, unless it is absent or null. */
  public Optional<PackNode> find(String key) {
    return Optional.ofNullable(fields().get(key))
        .filter(node -> node.text != null || node.isList() || node.isMapping());
  }

  public PackNode get(String key) {
    return find(key).orElseThrow(() -> error(name + " needs " + key));
  }

  /** A misspelt field would otherwise be ignored, and the task would not be what was meant. */
  public void allowOnly(List<String> keys) {
    fields()
        .forEach(
            (key, value) -> {
              if (!keys.contains(key)) {
                throw value.error("unknown field " + key + "; expected " + String.join(", ", keys));
              }
            });
  }

  public void allowOneOf(String key, String other) {
    if (find(key).isPresent() && find(other).isPresent()) {
      throw get(other).error("give either " + key + " or " + other + ", not both");
    }
  }

  /** A single value counts as a list of one. */
  public List<PackNode> items() {
    return items == null ? List.of(this) : items;
  }

  public String text() {
    if (text == null) {
      throw error(name + " must be text or a number");
    }
    return text;
  }

  public Optional<String> text(String key) {
    return find(key).map(node -> node.text().strip());
  }

  public List<String> texts(String key) {
    return find(key).stream().flatMap(n -> n.items().stream()).map(n -> n.text().strip()).toList();
  }

  public double number(String key, double absent, double low, double high) {
    Optional<PackNode> field = find(key);
    if (field.isEmpty()) {
      return absent;
    }
    Double value = Doubles.tryParse(field.get().text());
    if (value == null || !(value >= low && value <= high)) {
      throw field.get().error(key + " must be a number from %.0f to %.0f".formatted(low, high));
    }
    return value;
  }

  public boolean flag(String key) {
    String value = text(key).orElse("false").toLowerCase(Locale.ROOT);
    if (!List.of("true", "yes", "false", "no").contains(value)) {
      throw get(key).error(key + " must be true or false");
    }
    return value.equals("true") || value.equals("yes");
  }

  public <E extends Enum<E>> E choice(String key, E absent) {
    E[] choices = absent.getDeclaringClass().getEnumConstants();
    String value = text(key).orElse(absent.name());
    String names = Arrays.stream(choices).map(E::toString).collect(Collectors.joining(", "));
    return Arrays.stream(choices)
        .filter(choice -> choice.name().equalsIgnoreCase(value))
        .findFirst()
        .orElseThrow(() -> get(key).error(key + " must be one of " + names + ", not " + value));
  }

  /** Runs a step whose complaints do not name a place, and gives them this one. */
  public <T> T blame(Supplier<T> step) {
    try {
      return step.get();
    } catch (InputException e) {
      throw error(name + ": " + e.getMessage());
    }
  }

  /** The file and line. */
  public String place() {
    return source + ":" + line;
  }

  public InputException error(String cause) {
    return InputException.at(source, line, cause);
  }
}
