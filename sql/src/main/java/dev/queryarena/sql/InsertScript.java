package dev.queryarena.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Schema;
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
   * tables of the user's own DDL, where the engine fills some columns itself. A constraint that is
   * NOT VALID is dropped before them and added again after them.
   */
  public static String text(Snapshot snapshot) {
    return text(snapshot, List.of());
  }

  /** The same, followed by statements of {@link #series} for tables that have rows. */
  public static String text(Snapshot snapshot, List<String> series) {
    Schema schema = snapshot.schema();
    List<Schema.Suspension> suspended =
        schema.suspensions().stream()
            .filter(
                one ->
                    schema.tables().stream()
                        .anyMatch(
                            table ->
                                one.tables().contains(table.name())
                                    && !snapshot.rows(table).isEmpty()))
            .toList();
    return Streams.concat(
            suspended.stream().map(Schema.Suspension::lift),
            of(snapshot, (table, rows) -> insert(target(table, schema), table, rows, true))
                .stream(),
            series.stream(),
            suspended.stream().map(Schema.Suspension::restore))
        .collect(joining(";\n", "", snapshot.rowCount() == 0 ? "" : ";"));
  }

  /** An INSERT for the user's own table, of a row of expressions for each n from 1 up. */
  public static String series(Schema schema, TableDef table, List<String> expressions, long rows) {
    StringJoiner names = new StringJoiner(", ", " (", ")");
    StringJoiner values =
        new StringJoiner(", ", " SELECT ", " FROM generate_series(1, " + rows + ") AS n");
    for (int i = 0; i < expressions.size(); i++) {
      if (table.columns().get(i).generatedAs() == null) {
        names.add(SqlText.identifier(table.columns().get(i).name()));
        values.add(expressions.get(i));
      }
    }
    boolean overrides = table.columns().stream().anyMatch(ColumnDef::alwaysIdentity);
    return "INSERT INTO "
        + schema.origin(table.name()).sql()
        + names
        + (overrides ? " OVERRIDING SYSTEM VALUE" : "")
        + values;
  }

  /** Lists the columns of a table that may be known only in part, or that a dump reorders. */
  private static String target(TableDef table, Schema schema) {
    QualifiedName name = schema.origin(table.name());
    if (!schema.origins().containsKey(table.name())
        && schema.heirs().values().stream().noneMatch(heirs -> heirs.contains(table.name()))) {
      return name.sql();
    }
    return table.columns().stream()
        .map(column -> SqlText.identifier(column.name()))
        .collect(
            joining(
                ", ",
                SqlText.identifier(name.namespace()) + "." + SqlText.identifier(name.name()) + " (",
                ")"));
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
    return insert(SqlText.identifier(table.name()), table, rows, false);
  }

  private static String insert(
      String target, TableDef table, List<List<@Nullable Object>> rows, boolean declared) {
    boolean overrides = declared && table.columns().stream().anyMatch(ColumnDef::alwaysIdentity);
    String start =
        "INSERT INTO " + target + (overrides ? " OVERRIDING SYSTEM VALUE VALUES " : " VALUES ");
    return rows.stream().map(row -> values(table, row, declared)).collect(joining(", ", start, ""));
  }

  private static String values(TableDef table, List<@Nullable Object> row, boolean declared) {
    StringJoiner values = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < row.size(); i++) {
      boolean computed =
          declared
              ? table.columns().get(i).generatedAs() != null
              : table.columns().get(i).isComputed();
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
