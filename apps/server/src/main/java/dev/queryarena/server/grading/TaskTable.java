package dev.queryarena.server.grading;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table of a task, laid out for people. It is read from the texts that an agent observes, so it
 * can show no other rows.
 *
 * @param rules the constraints that are not one column's, and the indexes
 */
record TaskTable(
    String name, List<Heading> columns, List<String> rules, List<List<@Nullable String>> rows) {
  record Heading(String name, String type, List<String> rules) {}

  static List<TaskTable> of(RewriteTask task) {
    Schema schema = SchemaReader.read(task.schemaDdl());
    Map<String, List<List<@Nullable String>>> rows = InsertedRows.read(task.sampleData(), schema);
    return schema.tables().stream()
        .map(table -> of(table, rows.getOrDefault(table.name(), List.of())))
        .toList();
  }

  private static TaskTable of(TableDef table, List<List<@Nullable String>> rows) {
    List<Heading> columns = table.columns().stream().map(TaskTable::heading).toList();
    TaskTable laidOut = new TaskTable(table.name(), columns, new ArrayList<>(), rows);
    if (!table.primaryKey().isEmpty()) {
      laidOut.add(table, table.primaryKey(), "primary key");
    }
    table.uniqueKeys().forEach(key -> laidOut.add(table, key, "unique"));
    for (TableDef.ForeignKey key : table.foreignKeys()) {
      laidOut.add(
          table, key.columns(), "→ " + key.parent() + "." + String.join(", ", key.parentColumns()));
    }
    for (TableDef.Index index : table.indexes()) {
      if (index.columns().isEmpty()) {
        laidOut.rules.add((index.unique() ? "unique index " : "index ") + index.definition());
      } else {
        laidOut.add(table, index.columns(), "indexed");
      }
    }
    table.checks().forEach(check -> laidOut.rules.add("check " + check));
    return laidOut;
  }

  private static Heading heading(ColumnDef column) {
    List<String> rules = new ArrayList<>(column.nullable() ? List.of() : List.of("not null"));
    return new Heading(column.name(), column.type().sql(), rules);
  }

  private void add(TableDef table, List<String> names, String rule) {
    if (names.size() == 1) {
      columns.get(table.position(names.get(0))).rules().add(rule);
    } else {
      rules.add("(" + String.join(", ", names) + ") " + rule);
    }
  }
}
