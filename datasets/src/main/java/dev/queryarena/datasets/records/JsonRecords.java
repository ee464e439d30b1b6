package dev.queryarena.datasets.records;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.queryarena.InputException;
import dev.queryarena.io.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Reads records from JSON Lines and from JSON. */
final class JsonRecords {
  private static final ObjectReader ONE_VALUE =
      Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final Path file;
  private final Consumer<UserRecord> records;

  JsonRecords(Path file, Consumer<UserRecord> records) {
    this.file = file;
    this.records = records;
  }

  /** Lines stand alone, so one that is broken spoils no other. */
  void readLines(Reader reader) throws IOException {
    RecordLimit limit = new RecordLimit(reader);
    BufferedReader lines = new BufferedReader(limit);
    long number = 0;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      number++;
      limit.startRecord();
      if (line.isBlank()) {
        continue;
      }
      try {
        accept(ONE_VALUE.readTree(line), number);
      } catch (JsonProcessingException e) {
        records.accept(UserRecord.broken(file + ":" + number, cause(e)));
      }
    }
  }

  /** Reads an array, a run of objects, or an object whose one field is the array. */
  void readDocument(Reader reader) throws IOException {
    try (JsonParser parser = Json.MAPPER.createParser(reader)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
          long line = parser.currentTokenLocation().getLineNr();
          accept(Json.MAPPER.readTree(parser), line);
        }
      }
    } catch (JsonProcessingException e) {
      JsonLocation location = e.getLocation();
      throw InputException.at(file, location == null ? 1 : location.getLineNr(), cause(e));
    }
  }

  private void accept(JsonNode node, long line) {
    String source = file + ":" + line;
    if (!node.isObject()) {
      records.accept(UserRecord.broken(source, "expected a JSON object"));
    } else if (node.size() == 1 && node.elements().next().path(0).isObject()) {
      node.elements().next().forEach(element -> accept(element, line));
    } else {
      Map<String, JsonNode> fields = new HashMap<>();
      node.properties().forEach(field -> fields.put(CsvFile.key(field.getKey()), field.getValue()));
      records.accept(
          new UserRecord(
              source, name -> node.has(name) ? node.get(name) : fields.get(CsvFile.key(name))));
    }
  }

  private static String cause(JsonProcessingException failure) {
    String message = failure.getOriginalMessage();
    int sourceNote = message.indexOf(" (start marker at");
    return "not valid JSON: " + (sourceNote < 0 ? message : message.substring(0, sourceNote));
  }
}
