package dev.queryarena.datasets.generate;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.TableDef.ForeignKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Draws the rows of one table, and draws again when one breaks a constraint. */
final class TableFiller {
  private static final int ATTEMPTS = 40;

  /** Repairs come last, as they override what the pack says about a column. */
  private static final int ATTEMPTS_WITHOUT_REPAIR = 10;

  private final TableDef table;
  private final TableSpec spec;
  private final int rowCount;
  private final RowRules rules;
  private final BorrowedValues donors;
  private final Map<Integer, ColumnFiller> fillers = new LinkedHashMap<>();
  private final List<ParentPicker> pickers = new ArrayList<>();
  private final List<List<@Nullable Object>> rows;
  private final TakenKeys keys;
  private final SplittableRandom random;

  /**
   * Makes a filler.
   *
   * @param database the rows so far; it adds to its own table's
   */
  TableFiller(
      Schema schema,
      TableDef table,
      TableSpec spec,
      double scale,
      BorrowedValues donors,
      Map<String, List<List<@Nullable Object>>> database) {
    this.table = table;
    this.spec = spec;
    this.rowCount = spec.rowsAt(scale);
    this.rules = new RowRules(schema, table);
    this.donors = donors;
    this.rows = Objects.requireNonNull(database.get(table.name()));
    this.keys = new TakenKeys(table);
    rows.forEach(keys::take);
    // Each table has its own stream, so that a change to one leaves the others' rows alone.
    this.random = new SplittableRandom(table.name().hashCode());
    for (ColumnDef column : table.columns()) {
      if (!RowKeys.refers(table, column.name())) {
        fillers.put(
            table.position(column.name()),
            new ColumnFiller(table, column, specOf(column.name()), rowCount));
      }
    }
    Set<String> settled = new HashSet<>();
    for (ForeignKey key : widestFirst(table.foreignKeys())) {
      pickers.add(
          new ParentPicker(
              table,
              key,
              schema.table(key.parent()).orElseThrow(),
              Objects.requireNonNull(database.get(key.parent())),
              Set.copyOf(settled),
              specOf(key.columns().get(key.columns().size() - 1))));
      settled.addAll(key.columns());
    }
  }

  void fill() {
    int candidates = rowCount + rows.size();
    for (int number = 0; number < candidates && rows.size() < rowCount; number++) {
      boolean matches = donors.drawsMatch(random);
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        // The donors' values may be taken in a key, so the last attempts do without them.
        List<@Nullable Object> row = draw(number, attempt, matches && attempt < ATTEMPTS - 2);
        if (rules.fault(row).isEmpty() && keys.take(row).isEmpty()) {
          rows.add(row);
          break;
        }
      }
    }
  }

  private List<@Nullable Object> draw(int number, int attempt, boolean matches) {
    @Nullable Object[] values = new Object[table.columns().size()];
    fillers.forEach((position, filler) -> values[position] = filler.next(number, values, random));
    List<@Nullable Object> row = Arrays.asList(values);
    pickers.forEach(picker -> picker.pick(number, row, random));
    if (matches) {
      donors.steer(row, random);
    }
    rules.computeFormulas(row);
    if (attempt >= ATTEMPTS_WITHOUT_REPAIR) {
      donors.repair(row, rules.checks(), number + attempt, random);
      rules.computeFormulas(row);
    }
    return row;
  }

  private ColumnSpec specOf(String column) {
    boolean nullable = table.columns().get(table.position(column)).nullable();
    return spec.columns().getOrDefault(column, ColumnSpec.unspecified(nullable));
  }

  /** A wide key settles the columns that it shares with narrower ones, such as a tenant's id. */
  private static List<ForeignKey> widestFirst(List<ForeignKey> keys) {
    return keys.stream().sorted(Comparator.comparingInt(key -> -key.columns().size())).toList();
  }
}
