package dev.queryarena.ddl;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.queryarena.InputException;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Makes the final schema, with tables and views each after those they depend on. */
final class SchemaAssembler {
  private final SchemaDraft draft;
  private final List<TableDef> tables = new ArrayList<>();
  private final List<Schema.View> views = new ArrayList<>();

  private SchemaAssembler(SchemaDraft draft) {
    this.draft = draft;
  }

  static Schema assemble(SchemaDraft draft) {
    return new SchemaAssembler(draft).schema();
  }

  private Schema schema() {
    Map<String, TableDef> declared = new LinkedHashMap<>();
    for (TableDraft table : draft.tables.values()) {
      if (table.attachment == null) {
        declared.put(table.name, TableAssembler.assemble(draft, table));
        addPartitions(table);
      }
    }
    if (declared.isEmpty()) {
      throw new InputException(draft.source + ": there is no CREATE TABLE statement");
    }
    inOrder(declared, table -> loadedBefore(table, declared))
        .forEach(name -> tables.add(requireNonNull(declared.get(name))));
    inOrder(draft.views, SchemaAssembler::namesIn)
        .forEach(name -> addView(name, requireNonNull(draft.views.get(name))));
    return new Schema(tables, views, draft.caveats.stream().distinct().toList());
  }

  private void addPartitions(TableDraft parent) {
    Partitions partitions = new Partitions(draft);
    for (TableDraft partition : partitions.of(parent)) {
      partitions
          .bounds(partition)
          .ifPresent(
              bounds -> {
                String query =
                    "SELECT * FROM " + SqlText.identifier(parent.name) + " WHERE " + bounds;
                views.add(new Schema.View(partition.name, List.of(), query));
                addPartitions(partition);
              });
    }
  }

  /** One view that the engines cannot create must not make the whole schema useless. */
  private void addView(String name, SchemaDraft.View view) {
    String query = draft.writer(Map.of()).write(view.query());
    try {
      QueryGate.admit(query, new Schema(tables, views));
      views.add(new Schema.View(name, view.columns(), query));
    } catch (QueryRejected e) {
      draft.caveat(view.line(), "the view " + name + " is left out: " + e.getMessage());
    }
  }

  /** The table's parents. A cycle is cut at a key that may be NULL, whose rows need no parent. */
  private static List<String> loadedBefore(TableDef table, Map<String, TableDef> all) {
    Traverser<String> upwards = Traverser.forGraph(name -> parents(requireNonNull(all.get(name))));
    return table.foreignKeys().stream()
        .filter(
            key ->
                key.columns().stream().noneMatch(c -> table.column(c).orElseThrow().nullable())
                    || !Iterables.contains(upwards.breadthFirst(key.parent()), table.name()))
        .map(TableDef.ForeignKey::parent)
        .toList();
  }

  private static List<String> parents(TableDef table) {
    return table.foreignKeys().stream().map(TableDef.ForeignKey::parent).toList();
  }

  private static List<String> namesIn(SchemaDraft.View view) {
    return view.query().remaining().stream().filter(DdlToken::isName).map(DdlToken::value).toList();
  }

  /** Each name once, after its dependencies as far as cycles allow. */
  private static <T> Iterable<String> inOrder(
      Map<String, T> items, Function<T, List<String>> dependencies) {
    return Traverser.forGraph(
            (String name) ->
                dependencies.apply(requireNonNull(items.get(name))).stream()
                    .filter(items::containsKey)
                    .toList())
        .depthFirstPostOrder(items.keySet());
  }
}
