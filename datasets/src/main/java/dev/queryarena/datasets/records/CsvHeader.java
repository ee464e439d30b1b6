package dev.queryarena.datasets.records;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.QuoteMode;

/**
 * One line of a file, read as a header with one separator.
 *
 * @param line counted from 1
 * @param padded the line has blanks around its separators, so those in the rows mean nothing either
 */
record CsvHeader(int line, char separator, boolean padded, List<String> names) {
  private static final char[] SEPARATORS = {',', ';', '\t', '|'};

  /** The reading of the lines that names the most of the columns, and of those the earliest. */
  static Optional<CsvHeader> find(List<String> lines, Set<String> columnKeys) {
    List<CsvHeader> readings = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      for (char separator : SEPARATORS) {
        read(lines.get(i), i + 1, separator).ifPresent(readings::add);
      }
    }
    return readings.stream()
        .filter(header -> header.matches(columnKeys) > 0)
        .min(
            Comparator.comparingLong((CsvHeader header) -> -header.matches(columnKeys))
                .thenComparingInt(CsvHeader::line));
  }

  /** The format of the rows below. It tells an empty cell, which is null, from a quoted one. */
  CSVFormat format() {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(separator)
        .setIgnoreSurroundingSpaces(padded)
        .setNullString("")
        .setQuoteMode(QuoteMode.ALL_NON_NULL)
        .get();
  }

  private long matches(Set<String> columnKeys) {
    return names.stream().map(CsvFile::key).distinct().filter(columnKeys::contains).count();
  }

  private static Optional<CsvHeader> read(String text, int line, char separator) {
    CSVFormat format =
        CSVFormat.RFC4180.builder().setDelimiter(separator).setIgnoreSurroundingSpaces(true).get();
    boolean padded = text.contains(separator + " ") || text.contains(" " + separator);
    try (CSVParser parser = CSVParser.parse(text, format)) {
      return parser.stream()
          .findFirst()
          .map(cells -> new CsvHeader(line, separator, padded, cells.toList()));
    } catch (IOException | UncheckedIOException notWithThisSeparator) {
      return Optional.empty();
    }
  }
}
