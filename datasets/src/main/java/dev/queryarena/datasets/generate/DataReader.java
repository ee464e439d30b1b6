package dev.queryarena.datasets.generate;

import dev.queryarena.datasets.records.PackNode;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlText;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the {@code data} of a pack: how many rows each table gets, and what is in them. */
final class DataReader {
  private static final List<String> TABLE_FIELDS = List.of("rows", "fixed", "columns", "csv");
  private static final List<String> COLUMN_FIELDS =
      List.of("values", "pattern", "min", "max", "step", "after", "sequence", "skew", "nulls");
  private static final List<String> REFERENCE_FIELDS =
      List.of("coverage", "sequence", "skew", "nulls");
  private static final List<String> RANGE_FIELDS = List.of("min", "max", "step", "after");
  private static final double FAR = 1e9;

  private DataReader() {}

  /**
   * Reads the descriptions, and loads the CSV files.
   *
   * @param files finds the file that a value names
   */
  static DataGenerator read(
      Schema schema, Map<String, PackNode> tables, Function<PackNode, Path> files) {
    Map<String, TableSpec> specs = new HashMap<>();
    Map<String, Path> csv = new HashMap<>();
    tables.forEach(
        (name, node) -> {
          node.allowOnly(TABLE_FIELDS);
          TableDef table =
              schema
                  .table(name)
                  .or(() -> schema.table(SqlText.name(name)))
                  .orElseThrow(() -> node.error("the schema has no table " + name));
          if (node.find("csv").isEmpty()) {
            specs.put(table.name(), tableSpec(table, node));
          } else if (node.fields().size() > 1) {
            throw node.error(name + " is loaded from a CSV file, so csv must be its only field");
          } else {
            csv.put(table.name(), files.apply(node.get("csv")));
          }
        });
    return new DataGenerator(schema, specs, CsvTables.load(schema, csv));
  }

  private static TableSpec tableSpec(TableDef table, PackNode node) {
    Map<String, ColumnSpec> columns = new HashMap<>();
    node.find("columns")
        .map(PackNode::fields)
        .orElse(Map.of())
        .forEach(
            (name, spec) -> {
              ColumnDef column =
                  table
                      .column(name)
                      .or(() -> table.column(SqlText.name(name)))
                      .orElseThrow(() -> spec.error(table.name() + " has no column " + name));
              columns.put(column.name(), columnSpec(table, column, spec));
            });
    node.get("rows");
    int rows = (int) node.number("rows", 0, 0, TableSpec.MAX_ROWS);
    return new TableSpec(rows, node.flag("fixed"), columns);
  }

  private static ColumnSpec columnSpec(TableDef table, ColumnDef column, PackNode node) {
    String name = column.name();
    node.allowOnly(RowKeys.refers(table, name) ? REFERENCE_FIELDS : COLUMN_FIELDS);
    ColumnType type = column.type();
    double nulls = node.number("nulls", 0, 0, 1);
    if (nulls > 0 && !column.nullable()) {
      throw node.error(name + " is NOT NULL, so it cannot have nulls");
    }
    boolean holdsText = List.of(Kind.TEXT, Kind.CHAR, Kind.OTHER).contains(type.kind());
    if (node.find("pattern").isPresent() && !holdsText) {
      throw node.error("a pattern makes text, but " + name + " is " + type.sql());
    }
    if (!ColumnSpec.hasRanges(type)
        && RANGE_FIELDS.stream().anyMatch(key -> node.find(key).isPresent())) {
      throw node.error("a range makes numbers, dates or times, but " + name + " is " + type.sql());
    }
    String after = node.text("after").orElse(null);
    if (after != null && !isEarlierTwin(table, after, column)) {
      throw node.error("after must name an earlier column of the same type as " + name);
    }
    ColumnSpec spec =
        new ColumnSpec(
            node.find("values").stream()
                .flatMap(values -> values.items().stream())
                .map(value -> value(type, value))
                .toList(),
            node.find("pattern").map(PackNode::text).orElse(null),
            after == null ? bound(type, node, "min") : (Object) node.number("min", 0, -FAR, FAR),
            after == null ? bound(type, node, "max") : (Object) node.number("max", 30, -FAR, FAR),
            node.number("step", 0, 0, FAR),
            after,
            node.flag("sequence"),
            node.number("skew", 0, 0, 100),
            nulls,
            node.number("coverage", 1, 0, 1));
    if (spec.hasEmptyRange(type)) {
      throw node.error("the min of " + name + " is above its max");
    }
    return spec;
  }

  private static boolean isEarlierTwin(TableDef table, String other, ColumnDef column) {
    return table.position(other) < table.position(column.name())
        && !RowKeys.refers(table, other)
        && table.column(other).filter(c -> c.type().kind() == column.type().kind()).isPresent();
  }

  private static @Nullable Object bound(ColumnType type, PackNode spec, String key) {
    return spec.find(key).map(node -> value(type, node)).orElse(null);
  }

  private static Object value(ColumnType type, PackNode node) {
    String text = node.text();
    return node.blame(() -> ValueParser.parse(type, text));
  }
}
