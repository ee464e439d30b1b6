package dev.queryarena.graders.search.generate;

import dev.queryarena.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;

/** A row under construction. Equal by identity. */
final class DraftRow {
  final int table;
  final Variable[] cells;

  /** For a row that exists only as another's parent, the columns referred to; otherwise empty. */
  final List<Integer> referencedBy;

  DraftRow(int table, Variable[] cells, List<Integer> referencedBy) {
    this.table = table;
    this.cells = cells;
    this.referencedBy = referencedBy;
  }

  /** A quantity over the variables of {@link TableRules}, as one over this row's. */
  Quantity bind(Quantity quantity) {
    // A cell that is shared with a row of another table may have that table's type.
    return quantity.replace(
        column -> Operation.cast(cells[column.place.column()], ColumnType.of(column.type())));
  }

  boolean isImplied() {
    return !referencedBy.isEmpty();
  }

  List<Variable> roots(List<Integer> columns) {
    List<Variable> roots = new ArrayList<>(columns.size());
    for (int column : columns) {
      roots.add(cells[column].root());
    }
    return roots;
  }
}
