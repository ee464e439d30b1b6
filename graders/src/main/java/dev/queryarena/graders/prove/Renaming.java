package dev.queryarena.graders.prove;

import dev.queryarena.graders.prove.Expr.Slot;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Puts rows in the place of others: of free ones, or of those that one binder binds. */
final class Renaming implements UnaryOperator<Expr> {
  private final Map<RowVariable, RowVariable> rows;
  private final IdentityHashMap<Expr, Expr> done = new IdentityHashMap<>();
  private int height;
  private int oldest = Integer.MAX_VALUE;

  Renaming(Map<RowVariable, RowVariable> rows) {
    this.rows = rows;
    for (RowVariable row : rows.keySet()) {
      height = row.height();
      oldest = Math.min(oldest, row.number());
    }
  }

  /** From each of the rows to a new one. */
  static Renaming fresh(List<RowVariable> rows, Premises premises) {
    Map<RowVariable, RowVariable> fresh = new HashMap<>();
    rows.forEach(row -> fresh.put(row, premises.newRow(row.table())));
    return new Renaming(fresh);
  }

  List<RowVariable> rows(List<RowVariable> before) {
    return before.stream().map(row -> rows.getOrDefault(row, row)).toList();
  }

  @Override
  public Expr apply(Expr term) {
    if (height == 0 ? term.newest < oldest : term.dangling < height) {
      return term;
    } else if (term.head instanceof Slot slot) {
      RowVariable other = rows.get(slot.row());
      return other == null ? term : other.field(slot.column());
    }
    Expr renamed = done.get(term);
    if (renamed == null) {
      renamed = term.map(this);
      done.put(term, renamed);
    }
    return renamed;
  }
}
