package dev.queryarena.datasets.generate;

import dev.queryarena.InputException;
import dev.queryarena.datasets.records.CsvFile;
import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Loads tables from CSV files. Rows must obey the schema, since a rewrite may rely on any of its
 * constraints and would otherwise be called wrong.
 */
final class CsvTables {
  private static final Set<Kind> TEXTUAL = Set.of(Kind.TEXT, Kind.CHAR, Kind.ENUM);

  /** As spreadsheets that separate with semicolons write it. 1,234 could be a thousand, too. */
  private static final Pattern DECIMAL_COMMA = Pattern.compile("(?!-?\\d{1,3},\\d{3}$)-?\\d+,\\d+");

  private final Schema schema;
  private final TableDef table;
  private final Path file;
  private final List<List<@Nullable Object>> rows = new ArrayList<>();
  private final List<Long> lines = new ArrayList<>();

  private CsvTables(Schema schema, TableDef table, Path file) {
    this.schema = schema;
    this.table = table;
    this.file = file;
  }

  /**
   * Reads the file of each table that has one.
   *
   * @throws InputException with the file, line and cause of the first mistake
   */
  static Map<String, List<List<@Nullable Object>>> load(Schema schema, Map<String, Path> files) {
    List<CsvTables> readers = new ArrayList<>();
    Map<String, List<List<@Nullable Object>>> loaded = new HashMap<>();
    for (TableDef table : schema.tables()) {
      Path file = files.get(table.name());
      if (file != null) {
        CsvTables reader = new CsvTables(schema, table, file);
        reader.read();
        reader.checkUniqueIndexes();
        readers.add(reader);
        loaded.put(table.name(), reader.rows);
      }
    }
    for (CsvTables reader : readers) {
      reader.table.foreignKeys().forEach(key -> reader.checkParents(key, loaded.get(key.parent())));
    }
    return loaded;
  }

  private void read() {
    RowRules rules = new RowRules(schema, table);
    TakenKeys keys = new TakenKeys(table);
    List<String> names = table.columns().stream().map(ColumnDef::name).toList();
    try (CsvFile csv = CsvFile.open(file, names)) {
      // A misspelt header would otherwise give a column of NULLs.
      csv.require(
          table.columns().stream()
              .filter(column -> column.generatedAs() == null)
              .map(ColumnDef::name)
              .toArray(String[]::new));
      for (CsvFile.Row record : csv) {
        lines.add(record.line());
        reject(record.problem());
        List<@Nullable Object> row = new ArrayList<>(names.size());
        table
            .columns()
            .forEach(column -> row.add(value(column, record.get(column.name()), csv.separator())));
        rules.computeFormulas(row);
        reject(rules.fault(row));
        reject(keys.take(row).map(key -> "an earlier row also has " + describe(key, row)));
        if (rows.size() == TableSpec.MAX_ROWS) {
          throw error(rows.size(), "a table may have at most " + TableSpec.MAX_ROWS + " rows");
        }
        rows.add(row);
      }
    }
  }

  private @Nullable Object value(ColumnDef column, @Nullable String cell, char separator) {
    boolean isText = TEXTUAL.contains(column.type().kind());
    if (cell == null
        || cell.equals("\\N")
        || (!isText && (cell.isBlank() || cell.strip().equalsIgnoreCase("null")))) {
      return null;
    }
    boolean decimalComma =
        separator == ';'
            && column.type().kind().isNumeric()
            && DECIMAL_COMMA.matcher(cell).matches();
    try {
      return ValueParser.parse(column.type(), decimalComma ? cell.replace(',', '.') : cell);
    } catch (InputException e) {
      throw error(rows.size(), column.name() + ": " + e.getMessage());
    }
  }

  @SuppressWarnings("ReferenceEquality") // The row that was removed may equal the one kept.
  private void checkUniqueIndexes() {
    if (table.indexes().stream().anyMatch(TableDef.Index::unique)) {
      List<List<@Nullable Object>> kept = new ArrayList<>(rows);
      new Constraints(schema).removeInvalid(schema.tables().indexOf(table), kept);
      for (int i = 0; i < rows.size(); i++) {
        if (i == kept.size() || kept.get(i) != rows.get(i)) {
          throw error(i, "the row collides with an earlier one in a unique index");
        }
      }
    }
  }

  private void checkParents(
      TableDef.ForeignKey key, @Nullable List<List<@Nullable Object>> parents) {
    TableDef parent = schema.table(key.parent()).orElseThrow();
    Set<@Nullable List<Object>> present = new HashSet<>();
    if (parents != null) {
      parents.forEach(row -> present.add(RowKeys.key(parent, key.parentColumns(), row)));
    }
    for (int i = 0; i < rows.size(); i++) {
      List<Object> wanted = RowKeys.key(table, key.columns(), rows.get(i));
      if (wanted != null && !present.contains(wanted)) {
        String cause =
            parents == null
                ? "%s refers to %s, which needs a CSV file too"
                : "%s matches no row of %s";
        throw error(i, cause.formatted(describe(key.columns(), rows.get(i)), parent.name()));
      }
    }
  }

  private String describe(List<String> columns, List<@Nullable Object> row) {
    return columns.stream()
        .map(column -> column + " = " + SqlText.literal(row.get(table.position(column))))
        .collect(Collectors.joining(", "));
  }

  private void reject(Optional<String> cause) {
    if (cause.isPresent()) {
      throw error(rows.size(), cause.get());
    }
  }

  private InputException error(int row, String cause) {
    return InputException.at(file, lines.get(row), cause);
  }
}
