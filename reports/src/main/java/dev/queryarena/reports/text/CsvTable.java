package dev.queryarena.reports.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.queryarena.io.AtomicFiles;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** The columns of a CSV file, each with its way of reading a record. */
public final class CsvTable<T> {
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private final Map<String, Function<T, @Nullable Object>> columns = new LinkedHashMap<>();

  public CsvTable<T> column(String name, Function<T, @Nullable Object> value) {
    columns.put(name, value);
    return this;
  }

  /** Writes the records that the source hands over, as they come. */
  public void write(Path file, Consumer<Consumer<T>> source) throws IOException {
    AtomicFiles.write(
        file,
        out -> {
          CSVFormat format = CSVFormat.RFC4180.builder().setRecordSeparator('\n').get();
          CSVPrinter printer = format.print(new BufferedWriter(new OutputStreamWriter(out, UTF_8)));
          printer.printRecord(columns.keySet());
          source.accept(record -> print(record, printer));
          printer.flush();
        });
  }

  private void print(T record, CSVPrinter printer) {
    try {
      for (Function<T, @Nullable Object> column : columns.values()) {
        Object value = column.apply(record);
        printer.print(value instanceof String text ? asText(text) : value);
      }
      printer.println();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // A spreadsheet runs a cell that starts like a formula, even in quotes; an apostrophe stops it.
  private static String asText(String text) {
    return !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
  }
}
