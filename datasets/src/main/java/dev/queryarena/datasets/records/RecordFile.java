package dev.queryarena.datasets.records;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.queryarena.io.UserFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Streams the records of a user's file: JSON Lines, JSON or CSV, each plain or gzipped. */
public final class RecordFile {
  private static final int PREVIEW_CHARACTERS = 4096;

  private RecordFile() {}

  /**
   * Hands over every record in order, the broken ones too.
   *
   * @param required the columns that a CSV file must have
   * @param optional the other fields that the caller reads
   * @throws dev.queryarena.InputException if the rest of the file cannot be split into records
   */
  public static void read(
      Path file, List<String> required, List<String> optional, Consumer<UserRecord> records) {
    try (BufferedReader reader = UserFiles.open(file)) {
      String firstLine = firstLine(reader);
      String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
      boolean namedAsLines = name.endsWith(".jsonl") || name.endsWith(".ndjson");
      boolean namedAsTable = name.endsWith(".csv") || name.endsWith(".tsv");
      if ((firstLine.startsWith("[") && !namedAsTable) || firstLine.equals("{")) {
        new JsonRecords(file, records).readDocument(reader);
      } else if (namedAsLines || (firstLine.startsWith("{") && firstLine.endsWith("}"))) {
        new JsonRecords(file, records).readLines(reader);
      } else if (firstLine.startsWith("{") || name.endsWith(".json")) {
        new JsonRecords(file, records).readDocument(reader);
      } else {
        List<String> columns = Stream.concat(required.stream(), optional.stream()).toList();
        try (CsvFile csv = CsvFile.open(file, reader, columns)) {
          csv.require(required.toArray(String[]::new));
          csv.forEach(row -> records.accept(record(file + ":" + row.line(), csv, row)));
        }
      }
    } catch (IOException e) {
      throw UserFiles.unreadable(file, e);
    }
  }

  private static String firstLine(BufferedReader reader) throws IOException {
    char[] start = new char[PREVIEW_CHARACTERS];
    reader.mark(start.length + 1);
    String text = new String(start, 0, IOUtils.read(reader, start));
    reader.reset();
    return text.strip().lines().findFirst().orElse("").strip();
  }

  private static UserRecord record(String source, CsvFile csv, CsvFile.Row row) {
    return row.problem()
        .map(problem -> UserRecord.broken(source, problem))
        .orElseGet(
            () -> new UserRecord(source, name -> csv.has(name) ? cell(row.get(name)) : null));
  }

  // Saving a file with CRLF also changes the line ends inside its cells.
  private static JsonNode cell(@Nullable String text) {
    return text == null
        ? NullNode.getInstance()
        : TextNode.valueOf(text.replace("\r\n", "\n").replace('\r', '\n'));
  }
}
