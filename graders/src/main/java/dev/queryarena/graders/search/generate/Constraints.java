package dev.queryarena.graders.search.generate;

import com.google.common.base.Ascii;
import dev.queryarena.graders.search.generate.TableRules.Reference;
import dev.queryarena.graders.search.generate.TableRules.UniqueIndex;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A schema's constraints, in a form that rows can be held to without an engine. A CHECK that the
 * evaluator cannot compute passes here and is left to the engine's replay. Thread-safe.
 */
public final class Constraints {
  private final Schema schema;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final Map<Integer, TableRules> rules = new ConcurrentHashMap<>();

  public Constraints(Schema schema) {
    this.schema = schema;
    schema.tables().forEach(table -> indexes.put(table.name(), indexes.size()));
  }

  public Schema schema() {
    return schema;
  }

  /**
   * A database of the rows, less those whose parents are missing.
   *
   * @param tables each table's rows in the schema's order, which are edited in place
   */
  public Snapshot withoutOrphans(List<List<List<@Nullable Object>>> tables) {
    boolean changed = true;
    while (changed) {
      changed = false;
      for (int table = 0; table < tables.size(); table++) {
        if (!tables.get(table).isEmpty()) {
          for (Reference reference : of(table).references()) {
            changed |=
                removeOrphans(table, tables.get(table), reference, tables.get(reference.parent()));
          }
        }
      }
    }
    Map<String, List<List<@Nullable Object>>> rowsByTable = new HashMap<>();
    for (int table = 0; table < tables.size(); table++) {
      rowsByTable.put(schema.tables().get(table).name(), tables.get(table));
    }
    return new Snapshot(schema, rowsByTable);
  }

  /** True if a number lies so near the end of its type that almost any arithmetic overflows. */
  public boolean nearsTypeLimit(Snapshot database) {
    for (var table : schema.tables()) {
      for (int column = 0; column < table.columns().size(); column++) {
        var type = table.columns().get(column).type();
        double limit = type.kind().isNumeric() ? Domain.of(type).max().doubleValue() / 2 : 0;
        for (List<@Nullable Object> row : database.rows(table)) {
          if (row.get(column) instanceof Number number && Math.abs(number.doubleValue()) > limit) {
            return true;
          }
        }
      }
    }
    return hasNonFinite(database);
  }

  /** Whether a number or a date is NaN or infinite. A snapshot holds most such as strings. */
  public boolean hasNonFinite(Snapshot database) {
    for (TableDef table : schema.tables()) {
      for (List<@Nullable Object> row : database.rows(table)) {
        for (int column = 0; column < row.size(); column++) {
          Type type = table.columns().get(column).type().type();
          boolean onAxis =
              type.isNumeric()
                  || (type.category() == Type.Category.DATETIME && !type.equals(Type.TIMETZ));
          if (onAxis && row.get(column) != null && Domain.positionOf(row.get(column)) == null) {
            return true;
          }
        }
      }
    }
    return false;
  }

  int indexOf(String table) {
    return Objects.requireNonNull(indexes.get(table), table);
  }

  /** A CHECK or the formula of a generated column, to compute on a table's rows. */
  public RowFormula formula(TableDef table, String sql) {
    return new RowFormula(of(indexOf(table.name())).formula(schema, sql));
  }

  TableRules of(int table) {
    return rules.computeIfAbsent(table, i -> TableRules.of(schema, i));
  }

  /** Removes the rows that break NOT NULL or a CHECK, and all but the first of each key. */
  public void removeInvalid(int table, List<List<@Nullable Object>> rows) {
    TableRules tableRules = of(table);
    rows.removeIf(row -> !isValid(tableRules, row));
    if (rows.size() < 2) {
      return;
    }
    for (List<Integer> columns : tableRules.keys()) {
      Set<List<Object>> seen = new HashSet<>();
      rows.removeIf(row -> isRepeat(keyAt(row, table, columns), seen));
    }
    for (UniqueIndex index : tableRules.uniqueIndexes()) {
      Set<List<Object>> seen = new HashSet<>();
      rows.removeIf(
          row ->
              Boolean.TRUE.equals(TableRules.valueOn(row, index.where()))
                  && isRepeat(key(index.key(), part -> TableRules.valueOn(row, part)), seen));
    }
  }

  /** What the quantities come to, in a form that is equal when they are; null if one is NULL. */
  static @Nullable List<Object> key(List<? extends Quantity> quantities) {
    return key(quantities, Quantity::value);
  }

  private static @Nullable List<Object> key(
      List<? extends Quantity> quantities, Function<Quantity, @Nullable Object> values) {
    List<Object> key = new ArrayList<>(quantities.size());
    for (Quantity quantity : quantities) {
      Object value = values.apply(quantity);
      if (value == null || value == Quantity.UNKNOWN) {
        return null;
      }
      key.add(comparable(value, quantity.type()));
    }
    return key;
  }

  private @Nullable List<Object> keyAt(
      List<@Nullable Object> row, int table, List<Integer> columns) {
    List<Object> key = new ArrayList<>(columns.size());
    for (int column : columns) {
      Object value = row.get(column);
      if (value == null) {
        return null;
      }
      key.add(comparable(value, schema.tables().get(table).columns().get(column).type().type()));
    }
    return key;
  }

  static Object comparable(Object value, Type type) {
    if (value instanceof String text) {
      return type.equals(Type.CITEXT) ? Ascii.toLowerCase(text) : text;
    }
    BigDecimal position = Domain.positionOf(value);
    return position == null ? value : position.stripTrailingZeros();
  }

  private static boolean isRepeat(@Nullable List<Object> key, Set<List<Object>> seen) {
    return key != null && !seen.add(key);
  }

  private static boolean isValid(TableRules rules, List<@Nullable Object> row) {
    for (int column = 0; column < row.size(); column++) {
      if (row.get(column) == null && !rules.isNullable(column)) {
        return false;
      }
    }
    return rules.checks().stream().noneMatch(c -> Boolean.FALSE.equals(TableRules.valueOn(row, c)));
  }

  private boolean removeOrphans(
      int table,
      List<List<@Nullable Object>> rows,
      Reference reference,
      List<List<@Nullable Object>> parents) {
    Set<List<Object>> present = new HashSet<>();
    parents.forEach(
        parent -> isRepeat(keyAt(parent, reference.parent(), reference.parentColumns()), present));
    return rows.removeIf(
        row -> {
          List<Object> key = keyAt(row, table, reference.columns());
          return key != null && !present.contains(key);
        });
  }
}
