package dev.queryarena.sql.eval;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.value.SqlFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tiny databases with many ties, NULLs and zeros, and now and then an edge value. */
public final class RandomDatabases {
  private RandomDatabases() {}

  public static List<Snapshot> of(Schema schema, long seed, int count) {
    SplittableRandom random = new SplittableRandom(seed);
    return IntStream.range(0, count).mapToObj(i -> next(schema, random)).toList();
  }

  private static Snapshot next(Schema schema, SplittableRandom random) {
    Map<String, List<List<@Nullable Object>>> tables = new HashMap<>();
    boolean edgy = random.nextInt(3) == 0;
    for (TableDef table : schema.tables()) {
      List<List<@Nullable Object>> rows = new ArrayList<>();
      for (int tries = random.nextInt(7); tries > 0; tries--) {
        List<@Nullable Object> row = new ArrayList<>();
        table.columns().forEach(column -> row.add(value(column, edgy, random)));
        if (fits(row, table, rows, tables, schema)) {
          rows.add(row);
        }
      }
      tables.put(table.name(), rows);
    }
    return new Snapshot(schema, tables);
  }

  private static @Nullable Object value(ColumnDef column, boolean edgy, SplittableRandom random) {
    ColumnType type = column.type();
    List<@Nullable String> texts = EdgeValues.of(type.type().name());
    String text =
        type.type().isInteger() && !(edgy && random.nextInt(6) == 0)
            ? String.valueOf(random.nextInt(4))
            : texts.get(random.nextInt(edgy ? texts.size() - 1 : Math.min(5, texts.size() - 1)));
    try {
      return column.nullable() && random.nextInt(5) == 0
          ? null
          : ValueCasts.toRow(ValueCasts.cast(text, Type.TEXT, type), type.type());
    } catch (SqlFailure tooLarge) {
      return value(column, edgy, random);
    }
  }

  /** Keys and foreign keys have one column here. */
  private static boolean fits(
      List<@Nullable Object> row,
      TableDef table,
      List<List<@Nullable Object>> rows,
      Map<String, List<List<@Nullable Object>>> parents,
      Schema schema) {
    List<String> unique = new ArrayList<>(table.primaryKey());
    table.uniqueKeys().forEach(unique::addAll);
    return unique.stream().map(table::position).noneMatch(at -> holds(rows, at, row.get(at)))
        && table.foreignKeys().stream()
            .allMatch(
                key ->
                    holds(
                        parents.getOrDefault(key.parent(), List.of()),
                        schema
                            .table(key.parent())
                            .orElseThrow()
                            .position(key.parentColumns().get(0)),
                        row.get(table.position(key.columns().get(0)))));
  }

  private static boolean holds(List<List<@Nullable Object>> rows, int at, @Nullable Object value) {
    return value != null && rows.stream().anyMatch(row -> value.equals(row.get(at)));
  }
}
