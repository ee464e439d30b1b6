package dev.queryarena.io;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * A kind of JSON file that names itself in {@code format} and {@code format_version}.
 *
 * @param upgrade adds what an older version lacks
 */
public record StoredFormat(String name, int version, Consumer<ObjectNode> upgrade) {
  public StoredFormat(String name, int version) {
    this(name, version, file -> {});
  }

  public <T> T read(Path file, Class<T> type) {
    return parse(UserFiles.read(file), file, type);
  }

  /** Refuses any other format, and a newer version of this one. */
  public <T> T parse(String text, Object source, Class<T> type) {
    try {
      JsonNode tree = Json.MAPPER.readTree(text);
      if (!tree.path("format").asText().equals(name)) {
        throw new InputException(source + ": not a " + name + " file");
      }
      int found = tree.path("format_version").asInt();
      if (found > version) {
        throw new InputException(
            "%s: format version %d is newer than this QueryArena reads (%d); upgrade QueryArena"
                .formatted(source, found, version));
      }
      upgrade.accept((ObjectNode) tree);
      return Json.MAPPER
          .reader()
          .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .treeToValue(tree, type);
    } catch (JsonProcessingException e) {
      throw new InputException(
          source + ": not a valid " + name + " file: " + e.getOriginalMessage(), e);
    }
  }

  /** Writes indented JSON, in which a change shows as a changed line. */
  public static void write(Path file, Object value) throws IOException {
    AtomicFiles.write(
        file, Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n");
  }
}
