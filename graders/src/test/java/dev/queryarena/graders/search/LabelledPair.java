package dev.queryarena.graders.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.io.Json;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.testing.Prerequisites;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Two queries and whether they differ. */
public record LabelledPair(
    String id, Schema schema, Query original, Query other, boolean different) {
  /** The pairs in a test resource: a schema, and then a heading and two lines for each pair. */
  public static List<LabelledPair> bundled(String name) {
    List<String> blocks;
    try {
      blocks =
          Splitter.on("\n\n")
              .splitToList(
                  Resources.toString(Resources.getResource(LabelledPair.class, name), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Schema schema = SchemaReader.read(blocks.get(0));
    return blocks.stream()
        .skip(1)
        .map(block -> block.lines().toList())
        .map(
            lines ->
                of(
                    lines.get(0),
                    schema,
                    lines.get(1),
                    lines.get(2),
                    lines.get(0).startsWith("-- different:")))
        .toList();
  }

  /** The pairs with that label in a file of the reference data. */
  public static List<LabelledPair> shared(String name, String label) throws IOException {
    List<LabelledPair> pairs = new ArrayList<>();
    for (String line : Files.readAllLines(Prerequisites.sharedData(name))) {
      JsonNode row = Json.MAPPER.readTree(line);
      if (row.get("label").asText().equals(label)) {
        pairs.add(
            of(
                row.get("id").asText(),
                SchemaReader.read(row.get("ddl").asText()),
                row.get("left").asText(),
                row.get("right").asText(),
                label.equals("different")));
      }
    }
    return pairs;
  }

  private static LabelledPair of(
      String id, Schema schema, String original, String other, boolean different) {
    return new LabelledPair(
        id, schema, QueryGate.admit(original, schema), QueryGate.admit(other, schema), different);
  }

  @Override
  public String toString() {
    return id;
  }
}
