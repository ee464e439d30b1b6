package dev.queryarena.sql;

import static java.util.stream.Collectors.joining;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Writes a snapshot as statements that PostgreSQL accepts with every constraint in force. */
public final class InsertScript {
  private InsertScript() {}

  /** The statements, without final semicolons. */
  public static List<String> of(Snapshot snapshot) {
    return of(snapshot, InsertScript::insert);
  }

  /**
   * One INSERT for each table that has rows, a line each, in an order that loads. They are for the
   * tables of the user's own DDL, where the engine fills some columns itself.
   */
  public static String text(Snapshot snapshot) {
    return of(snapshot, (table, rows) -> insert(table, rows, true)).stream()
        .collect(joining(";\n", "", snapshot.rowCount() == 0 ? "" : ";"));
  }

  private static List<String> of(
      Snapshot snapshot, BiFunction<TableDef, List<List<@Nullable Object>>, String> insert) {
    List<String> statements = new ArrayList<>();
    Set<String> waiting = new HashSet<>();
    for (TableDef table : snapshot.schema().tables()) {
      if (!snapshot.rows(table).isEmpty()) {
        waiting.add(table.name());
      }
    }
    boolean refersForward = false;
    for (TableDef table : snapshot.schema().tables()) {
      if (waiting.remove(table.name())) {
        statements.add(insert.apply(table, snapshot.rows(table)));
        refersForward |= refersTo(waiting, table, snapshot);
      }
    }
    return refersForward ? List.of(asOneStatement(statements)) : statements;
  }

  public static String insert(TableDef table, List<List<@Nullable Object>> rows) {
    return insert(table, rows, false);
  }

  private static String insert(
      TableDef table, List<List<@Nullable Object>> rows, boolean declared) {
    boolean overrides = declared && table.columns().stream().anyMatch(ColumnDef::alwaysIdentity);
    String start =
        "INSERT INTO "
            + SqlText.identifier(table.name())
            + (overrides ? " OVERRIDING SYSTEM VALUE VALUES " : " VALUES ");
    return rows.stream().map(row -> values(table, row, declared)).collect(joining(", ", start, ""));
  }

  private static String values(TableDef table, List<@Nullable Object> row, boolean declared) {
    StringJoiner values = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < row.size(); i++) {
      boolean computed = declared && table.columns().get(i).generatedAs() != null;
      values.add(computed ? "DEFAULT" : SqlText.literal(row.get(i)));
    }
    return values.toString();
  }

  private static boolean refersTo(Set<String> parents, TableDef table, Snapshot snapshot) {
    return table.foreignKeys().stream()
        .filter(key -> parents.contains(key.parent()))
        .map(key -> table.position(key.columns().get(0)))
        .anyMatch(position -> snapshot.rows(table).stream().anyMatch(r -> r.get(position) != null));
  }

  // Foreign keys are checked when a statement ends, so one statement can fill a cycle of tables.
  private static String asOneStatement(List<String> inserts) {
    List<String> steps = new ArrayList<>();
    for (int i = 0; i < inserts.size() - 1; i++) {
      steps.add("step" + (i + 1) + " AS (" + inserts.get(i) + ")");
    }
    return "WITH " + String.join(",\n", steps) + "\n" + inserts.get(inserts.size() - 1);
  }
}
