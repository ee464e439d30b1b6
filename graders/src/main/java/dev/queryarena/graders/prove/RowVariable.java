package dev.queryarena.graders.prove;

import com.google.common.collect.Lists;
import dev.queryarena.graders.prove.Expr.Kind;
import dev.queryarena.graders.prove.Expr.Slot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some row of a table.
 *
 * @param height 0 if it is free. A bound row is named by the height of its binder, which exceeds
 *     that of each binder inside, so nothing is captured, and copies of a subquery are equal.
 * @param number its place in its binder or, if it is free, a number that is greater for newer rows
 */
record RowVariable(int height, int number, BaseTable table) {
  /** The column that tells a row from an equal one. */
  static final int IDENTITY = -1;

  Expr field(int column) {
    return new Expr(Kind.FIELD, new Slot(this, column), List.of());
  }

  List<Expr> fields(List<Integer> columns) {
    return Lists.transform(columns, this::field);
  }

  /** Written out because a record's own are slow until they have been compiled. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowVariable that
        && number == that.number
        && height == that.height
        && table.equals(that.table);
  }

  @Override
  public int hashCode() {
    return (table.hashCode() * 31 + height) * 8191 + number;
  }

  @Override
  public String toString() {
    return table + (height == 0 ? "#" : "@" + height + "_") + number;
  }
}
