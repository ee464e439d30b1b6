package dev.queryarena.benchmarks.latency;

import com.google.common.collect.AbstractIterator;
import com.google.common.primitives.Longs;
import dev.queryarena.InputException;
import dev.queryarena.engine.Database;
import dev.queryarena.io.UserFiles;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The IMDb snapshot that JOB was published with: a CSV file for each table, written for
 * PostgreSQL's {@code COPY ... (FORMAT csv, ESCAPE '\')}. There a backslash is an escape only
 * inside quotes, and only before a quote or a backslash. Commons CSV's escapes apply everywhere,
 * and turn {@code \n} into a line break, so it would change values.
 */
final class ImdbFiles extends AbstractIterator<List<@Nullable Object>> {
  private static final int MAX_CELL_CHARACTERS = 1 << 24;

  private final Path file;
  private final TableDef table;
  private final BufferedReader reader;
  private long line;

  ImdbFiles(Path file, TableDef table, BufferedReader reader) {
    this.file = file;
    this.table = table;
    this.reader = reader;
  }

  static TimedTables in(Path folder, Schema schema) {
    long bytes =
        schema.tables().stream().mapToLong(table -> file(folder, table).toFile().length()).sum();
    return TimedTables.filled(
        schema,
        String.format(Locale.ROOT, "IMDb's files, %,d bytes", bytes),
        false,
        database -> load(folder, schema, database));
  }

  private static void load(Path folder, Schema schema, Database database) {
    for (TableDef table : schema.tables()) {
      Path file = file(folder, table);
      try (BufferedReader reader = UserFiles.open(file)) {
        database.insert(table, () -> new ImdbFiles(file, table, reader));
      } catch (IOException e) {
        throw UserFiles.unreadable(file, e);
      }
    }
    database.analyze();
  }

  private static Path file(Path folder, TableDef table) {
    Path plain = folder.resolve(table.name() + ".csv");
    Path gzipped = folder.resolve(table.name() + ".csv.gz");
    if (!Files.exists(plain) && !Files.exists(gzipped)) {
      throw new InputException(
          plain + ": no such file; --imdb names the folder with JOB's 21 CSV files");
    }
    return Files.exists(plain) ? plain : gzipped;
  }

  @Override
  protected @Nullable List<@Nullable Object> computeNext() {
    try {
      for (String text = reader.readLine(); text != null; text = reader.readLine()) {
        long start = ++line;
        List<@Nullable String> cells = cells(text, start);
        boolean header = start == 1 && table.columns().get(0).name().equalsIgnoreCase(cells.get(0));
        if (!text.isEmpty() && !header) {
          return row(cells, start);
        }
      }
      return endOfData();
    } catch (IOException e) {
      throw UserFiles.unreadable(file, e);
    }
  }

  /** Reads further lines while a quote is open. An empty cell with no quotes is NULL. */
  private List<@Nullable String> cells(String firstLine, long start) throws IOException {
    List<@Nullable String> cells = new ArrayList<>();
    StringBuilder cell = new StringBuilder();
    boolean inQuotes = false;
    boolean hadQuotes = false;
    for (String text = firstLine;
        text != null && cell.length() < MAX_CELL_CHARACTERS;
        text = reader.readLine()) {
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (inQuotes && (text.startsWith("\\\"", i) || text.startsWith("\\\\", i))) {
          cell.append(text.charAt(++i));
        } else if (c == '"') {
          inQuotes = !inQuotes;
          hadQuotes = true;
        } else if (c == ',' && !inQuotes) {
          cells.add(cell.isEmpty() && !hadQuotes ? null : cell.toString());
          cell.setLength(0);
          hadQuotes = false;
        } else {
          cell.append(c);
        }
      }
      if (!inQuotes) {
        cells.add(cell.isEmpty() && !hadQuotes ? null : cell.toString());
        return cells;
      }
      cell.append('\n');
      line++;
    }
    throw InputException.at(file, start, "a quoted cell is not closed");
  }

  private List<@Nullable Object> row(List<@Nullable String> cells, long start) {
    if (cells.size() != table.columns().size()) {
      throw InputException.at(
          file,
          start,
          "%d comma-separated cells, but %s has %d columns"
              .formatted(cells.size(), table.name(), table.columns().size()));
    }
    List<@Nullable Object> row = new ArrayList<>(cells);
    for (int i = 0; i < cells.size(); i++) {
      ColumnDef column = table.columns().get(i);
      String cell = cells.get(i);
      if (cell != null && column.type().kind().isInteger()) {
        Long number = Longs.tryParse(cell);
        if (number == null) {
          throw InputException.at(
              file, start, column.name() + " must be a whole number, not " + cell);
        }
        row.set(i, number);
      }
    }
    return row;
  }
}
