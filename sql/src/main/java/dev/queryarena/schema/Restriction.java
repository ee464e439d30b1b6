package dev.queryarena.schema;

import java.util.List;

/**
 * Something of the user's database, such as an exclusion constraint or a trigger, that may keep it
 * from holding rows which the tables' constraints allow. No proof relies on it, but a
 * counterexample must obey it.
 *
 * @param what such as {@code the trigger audit of orders}
 * @param table it is obeyed while this table is empty
 * @param query returns a row, or fails, on each database that breaks it
 * @param certain the query does so on no other database
 * @param subjects it matters only to queries that depend on all of these
 */
public record Restriction(
    String what, String table, String query, boolean certain, List<Subject> subjects) {
  /** A column's values or, if the column is empty, the rows of a table. */
  public record Subject(String table, String column) {}

  public Restriction {
    subjects = List.copyOf(subjects);
  }
}
