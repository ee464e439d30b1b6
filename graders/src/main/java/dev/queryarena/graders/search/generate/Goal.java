package dev.queryarena.graders.search.generate;

/**
 * A condition over variables that should come out true, or false.
 *
 * @param tight only just: at the boundary, or with a near miss
 */
record Goal(Quantity condition, boolean truth, Priority priority, boolean tight) {
  /** Which goal gives way when two conflict. */
  enum Priority {
    /** Picks a branch of a CASE or the like, for variety. */
    WISH(1),
    /** Lets a row through a filter or join. */
    PATH(10),
    /** What this database is aimed at. */
    AIM(100),
    CONSTRAINT(1000);

    final int weight;

    Priority(int weight) {
      this.weight = weight;
    }
  }

  /** What cannot be computed cannot be improved either, and counts as met. */
  static boolean isMet(Quantity condition, boolean truth) {
    Object value = condition.value();
    return value == Quantity.UNKNOWN || (value instanceof Boolean actual && actual == truth);
  }

  boolean isMet() {
    return isMet(condition, truth);
  }
}
