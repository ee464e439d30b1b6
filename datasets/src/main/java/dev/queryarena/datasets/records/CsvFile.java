package dev.queryarena.datasets.records;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.AbstractIterator;
import dev.queryarena.InputException;
import dev.queryarena.io.UserFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file as people save it, read once, row by row. The caller says which columns it knows; the
 * line that names the most of them is the header, and settles the separator. Titles above it, blank
 * rows and repeats of the header are skipped.
 */
public final class CsvFile implements Iterable<CsvFile.Row>, AutoCloseable {
  private static final int HEADER_SEARCH_CHARACTERS = 1 << 16;
  private static final int HEADER_SEARCH_LINES = 50;
  private static final CharMatcher WORD_BREAKS =
      CharMatcher.whitespace().or(CharMatcher.anyOf("_-"));

  private final Path file;
  private final CsvHeader header;
  private final Map<String, Integer> positions = new HashMap<>();
  private final RecordLimit limit;
  private final CSVParser parser;

  private CsvFile(Path file, BufferedReader reader, Collection<String> columns) throws IOException {
    this.file = file;
    this.header = readHeader(file, reader, columns);
    columns.forEach(column -> locate(column).ifPresent(at -> positions.put(column, at)));
    this.limit = new RecordLimit(reader);
    this.parser = CSVParser.parse(limit, header.format());
  }

  /** The file may lack some of the columns, and have others. */
  public static CsvFile open(Path file, Collection<String> columns) {
    return open(file, UserFiles.open(file), columns);
  }

  /** Reads a file that is already open, and takes over closing it. */
  public static CsvFile open(Path file, BufferedReader reader, Collection<String> columns) {
    try {
      return new CsvFile(file, reader, columns);
    } catch (IOException e) {
      IOUtils.closeQuietly(reader);
      throw UserFiles.unreadable(file, e);
    } catch (InputException e) {
      IOUtils.closeQuietly(reader);
      throw e;
    }
  }

  /** What {@code task_id}, {@code Task ID} and {@code taskId} have in common. */
  public static String key(String name) {
    return WORD_BREAKS.removeFrom(name).toLowerCase(Locale.ROOT);
  }

  /** The names as the file has them. */
  public List<String> header() {
    return header.names();
  }

  public char separator() {
    return header.separator();
  }

  /** Whether the file has this one of the columns that it was opened with. */
  public boolean has(String column) {
    return positions.containsKey(column);
  }

  public void require(String... columns) {
    List<String> missing = Arrays.stream(columns).filter(column -> !has(column)).toList();
    if (!missing.isEmpty()) {
      throw InputException.at(
          file,
          header.line(),
          "no column named %s; the header has %s"
              .formatted(String.join(" or ", missing), String.join(", ", header.names())));
    }
  }

  @Override
  public Iterator<Row> iterator() {
    Iterator<CSVRecord> records = parser.iterator();
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Row computeNext() {
        while (true) {
          long line = header.line() + parser.getCurrentLineNumber() + 1;
          if (!hasRecord(records, line)) {
            return endOfData();
          }
          Row row = new Row(line, records.next());
          if (!row.isBlankFrom(0) && !row.cells.toList().equals(header.names())) {
            return row;
          }
        }
      }
    };
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(parser);
  }

  private boolean hasRecord(Iterator<CSVRecord> records, long line) {
    try {
      limit.startRecord();
      return records.hasNext();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CharacterCodingException cause) {
        throw UserFiles.unreadable(file, cause);
      }
      throw InputException.at(
          file,
          line,
          e.getCause() instanceof CSVException
              ? "a quoted cell is not closed, or has a quote inside it that is not doubled (\"\")"
              : String.valueOf(e.getCause()));
    }
  }

  private Optional<Integer> locate(String column) {
    List<String> names = header.names();
    List<String> alike = names.stream().filter(name -> key(name).equals(key(column))).toList();
    // A table may have both user_id and userid.
    List<String> found =
        alike.size() > 1 && alike.contains(column)
            ? alike.stream().filter(column::equals).toList()
            : alike;
    if (found.size() > 1) {
      throw InputException.at(file, header.line(), "the header names " + column + " twice");
    }
    return found.stream().findFirst().map(names::indexOf);
  }

  /** Leaves the reader at the line after the header. */
  private static CsvHeader readHeader(Path file, BufferedReader reader, Collection<String> columns)
      throws IOException {
    char[] start = new char[HEADER_SEARCH_CHARACTERS];
    reader.mark(start.length + 1);
    String text = new String(start, 0, IOUtils.read(reader, start));
    reader.reset();
    Set<String> keys = columns.stream().map(CsvFile::key).collect(toSet());
    String expected = "expected a header that names " + String.join(", ", columns);
    CsvHeader header =
        CsvHeader.find(text.lines().limit(HEADER_SEARCH_LINES).toList(), keys)
            .orElseThrow(
                () ->
                    InputException.at(
                        file, 1, text.isBlank() ? "the file is empty; " + expected : expected));
    for (int i = 0; i < header.line(); i++) {
      reader.readLine();
    }
    return header;
  }

  /** A row below the header. */
  public final class Row {
    private final long line;
    private final CSVRecord cells;

    private Row(long line, CSVRecord cells) {
      this.line = line;
      this.cells = cells;
    }

    /** Where the row starts, counted from 1. */
    public long line() {
      return line;
    }

    /** Null if the file lacks the column, or the cell is empty and has no quotes. */
    public @Nullable String get(String column) {
      Integer position = positions.get(column);
      return position == null || position >= cells.size() ? null : cells.get(position);
    }

    /** Why the cells cannot be trusted to lie under their names. */
    public Optional<String> problem() {
      List<String> names = header.names();
      String counts = "%d cells under a header of %d".formatted(cells.size(), names.size());
      if (!isBlankFrom(names.size())) {
        return Optional.of(counts + "; put quotes around a cell that contains the separator");
      }
      boolean cutShort = names.stream().skip(cells.size()).anyMatch(name -> !name.isBlank());
      return cutShort
          ? Optional.of(counts + "; put quotes around a cell that spans lines")
          : Optional.empty();
    }

    private boolean isBlankFrom(int position) {
      for (int i = position; i < cells.size(); i++) {
        String cell = cells.get(i);
        if (cell != null && !cell.isBlank()) {
          return false;
        }
      }
      return true;
    }
  }
}
