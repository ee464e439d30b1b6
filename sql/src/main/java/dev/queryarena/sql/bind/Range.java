package dev.queryarena.sql.bind;

import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.WholeRow;
import dev.queryarena.sql.syntax.SqlError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The names that an entry of FROM gives a query. Those of a join may stand for expressions.
 *
 * @param alias empty if it has none
 * @param table the stored name of a table that has no alias of its own; otherwise empty
 * @param exposed its columns may be named without the alias
 * @param barred it is on the left of a RIGHT or FULL join, and the right side is being bound
 */
record Range(
    String alias,
    String table,
    Shape shape,
    List<String> names,
    List<Expression> values,
    boolean exposed,
    boolean barred) {
  /** What its alias alone stands for. */
  enum Shape {
    ROW,
    VALUE,
    JOIN
  }

  Range hidden() {
    return new Range(alias, table, shape, names, values, false, barred);
  }

  Range asBarred() {
    return new Range(alias, table, shape, names, values, exposed, true);
  }

  Range as(String storedName, Shape other) {
    return new Range(alias, storedName, other, names, values, exposed, barred);
  }

  @Nullable Expression find(String name) {
    int position = names.indexOf(name);
    if (position != names.lastIndexOf(name)) {
      throw ambiguous(name);
    }
    return position < 0 ? null : usable().values.get(position);
  }

  Expression whole() {
    return switch (usable().shape) {
      case ROW -> new WholeRow(values.stream().map(Column.class::cast).toList());
      case VALUE -> values.get(0);
      case JOIN -> throw SqlError.refused("the join " + alias + " may not be used as one value");
    };
  }

  Range usable() {
    if (barred) {
      throw SqlError.invalid("a LATERAL reference to " + alias + " needs an INNER or LEFT join");
    }
    return this;
  }

  static SqlError ambiguous(String name) {
    return SqlError.invalid("column reference \"" + name + "\" is ambiguous");
  }
}
