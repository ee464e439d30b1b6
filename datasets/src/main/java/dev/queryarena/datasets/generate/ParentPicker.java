package dev.queryarena.datasets.generate;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.TableDef.ForeignKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Fills the columns of one foreign key from a row of the parent table. */
final class ParentPicker {
  private final TableDef table;
  private final TableDef parent;
  private final List<List<@Nullable Object>> parents;
  private final ColumnSpec spec;
  private final boolean oneToOne;
  private final List<String> shared = new ArrayList<>();
  private final List<String> sharedInParent = new ArrayList<>();
  private final List<Integer> open = new ArrayList<>();
  private final List<Integer> openInParent = new ArrayList<>();
  private final ListMultimap<@Nullable List<Object>, List<@Nullable Object>> parentsByShared =
      ArrayListMultimap.create();

  /**
   * Makes a picker.
   *
   * @param parents may grow, as a table's rows do that refer to one another
   * @param settled the columns that other keys fill first, with which the parent must agree
   */
  ParentPicker(
      TableDef table,
      ForeignKey key,
      TableDef parent,
      List<List<@Nullable Object>> parents,
      Set<String> settled,
      ColumnSpec spec) {
    this.table = table;
    this.parent = parent;
    this.parents = parents;
    this.spec = spec;
    this.oneToOne = RowKeys.keys(table).contains(key.columns());
    for (int i = 0; i < key.columns().size(); i++) {
      if (settled.contains(key.columns().get(i))) {
        shared.add(key.columns().get(i));
        sharedInParent.add(key.parentColumns().get(i));
      } else {
        open.add(table.position(key.columns().get(i)));
        openInParent.add(parent.position(key.parentColumns().get(i)));
      }
    }
  }

  /** Leaves the columns NULL if there is no parent to refer to. */
  void pick(int number, List<@Nullable Object> row, SplittableRandom random) {
    for (List<@Nullable Object> added : parents.subList(parentsByShared.size(), parents.size())) {
      parentsByShared.put(RowKeys.key(parent, sharedInParent, added), added);
    }
    List<List<@Nullable Object>> candidates = parentsByShared.get(RowKeys.key(table, shared, row));
    if (candidates.isEmpty()) {
      return;
    }
    boolean absent = random.nextDouble() < spec.nulls();
    if (absent && open.stream().allMatch(this::isNullable)) {
      return;
    }
    int count = Math.max(1, (int) Math.ceil(candidates.size() * spec.coverage()));
    long place =
        oneToOne || spec.sequence()
            ? number % candidates.size()
            : ColumnFiller.skewed(random, count, spec.skew());
    for (int i = 0; i < open.size(); i++) {
      if (!absent || !isNullable(open.get(i))) {
        row.set(open.get(i), candidates.get((int) place).get(openInParent.get(i)));
      }
    }
  }

  private boolean isNullable(int column) {
    return table.columns().get(column).nullable();
  }
}
