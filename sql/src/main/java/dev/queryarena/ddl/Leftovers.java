package dev.queryarena.ddl;

import static dev.queryarena.sql.syntax.SqlText.identifier;

import dev.queryarena.schema.Restriction;
import dev.queryarena.schema.Restriction.Subject;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Collects what limits a database's rows and has no place among the constraints of its tables. */
final class Leftovers {
  private final SchemaDraft draft;
  private final List<Schema.Suspension> suspensions = new ArrayList<>();

  /** Their queries can be bound only when all tables and views are known. */
  private final List<Function<Schema, Restriction>> restrictions = new ArrayList<>();

  Leftovers(SchemaDraft draft) {
    this.draft = draft;
  }

  /** The entry of FROM that has just the rows of a table or partition. */
  String rowsOf(TableDraft table) {
    return "ONLY " + identifier(draft.storedName(table));
  }

  /** Something that exactly those databases break on which the query has a row. */
  void enforce(TableDraft table, int line, String what, String query, Subject... subjects) {
    add(table, line, what, query, true, List.of(subjects));
  }

  /** Something that a database may break if a condition is true of a row of the table. */
  void suspect(TableDraft table, int line, String what, String condition, Subject... subjects) {
    add(
        table,
        line,
        what,
        "SELECT 1 FROM " + rowsOf(table) + " WHERE " + condition,
        false,
        List.of(subjects));
  }

  /** Something that is not honoured, and that any so many rows of the table may break. */
  void miss(TableDraft table, int line, String what, String reason, int rows) {
    draft.caveat(line, what + " is not enforced: " + reason);
    add(table, line, what, anyRows(table, rows), false, List.of());
  }

  void suspend(TableDraft table, String object, String lift, String restore) {
    suspensions.add(
        new Schema.Suspension(
            table.family(draft).stream().map(this::storedAs).distinct().toList(),
            "ALTER " + object + " " + lift,
            "ALTER " + object + " " + restore));
  }

  List<Restriction> restrictions(Schema schema) {
    return restrictions.stream().map(restriction -> restriction.apply(schema)).distinct().toList();
  }

  List<Schema.Suspension> suspensions() {
    return suspensions.stream().distinct().toList();
  }

  /** The stored name of the table that holds its rows. */
  String storedAs(TableDraft table) {
    return table.bounds == null ? draft.storedName(table) : storedAs(table.parents.get(0));
  }

  private String anyRows(TableDraft table, int rows) {
    return "SELECT 1 FROM ONLY " + identifier(storedAs(table)) + " OFFSET " + (rows - 1);
  }

  private void add(
      TableDraft table,
      int line,
      String what,
      String query,
      boolean certain,
      List<Subject> subjects) {
    restrictions.add(
        schema -> {
          try {
            return new Restriction(
                what,
                storedAs(table),
                SqlPrinter.print(Rewording.query(query, schema)),
                certain,
                subjects);
          } catch (SqlError e) {
            draft.caveat(line, what + " is not enforced: " + e.cause());
            return new Restriction(what, storedAs(table), anyRows(table, 1), false, subjects);
          }
        });
  }
}
