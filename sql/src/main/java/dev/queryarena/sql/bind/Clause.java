package dev.queryarena.sql.bind;

import dev.queryarena.sql.syntax.SqlError;

/** A place for an expression, by what it may hold. */
enum Clause {
  RESULT("the select list", true, true, true),
  WINDOW("window definitions", true, false, true),
  HAVING("HAVING", true, false, false),
  GROUP_BY("GROUP BY", false, false, true),
  FROM("FROM", false, false, true),
  JOIN("JOIN conditions", false, false, false),
  WHERE("WHERE", false, false, false),
  LIMIT("LIMIT or OFFSET", false, false, false),
  FRAME("a window's frame", false, false, false),
  VALUES("VALUES", false, false, false),
  CONSTRAINT("an expression over one row", false, false, false);

  private final String label;
  private final boolean aggregates;
  private final boolean windows;
  private final boolean sets;

  Clause(String label, boolean aggregates, boolean windows, boolean sets) {
    this.label = label;
    this.aggregates = aggregates;
    this.windows = windows;
    this.sets = sets;
  }

  void admitAggregate() {
    admit(aggregates, "aggregate");
  }

  void admitWindow() {
    admit(windows, "window");
  }

  void admitSet() {
    admit(sets, "set-returning");
  }

  private void admit(boolean allowed, String kind) {
    if (!allowed) {
      throw SqlError.invalid(kind + " functions are not allowed in " + label);
    }
  }
}
