package dev.queryarena.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.queryarena.InputException;
import dev.queryarena.ddl.ConstraintDraft.Sort;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Restriction;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Makes the final schema, with tables and views each after those they depend on. */
final class SchemaAssembler {
  private final SchemaDraft draft;
  private final List<TableDef> tables = new ArrayList<>();
  private final List<Schema.View> views = new ArrayList<>();
  private final Map<String, ColumnType> types = new LinkedHashMap<>();
  private final Map<String, QualifiedName> origins = new LinkedHashMap<>();
  private final Map<String, List<String>> heirs = new LinkedHashMap<>();
  private List<FunctionDef> functions = List.of();

  SchemaAssembler(SchemaDraft draft) {
    this.draft = draft;
  }

  Schema assemble() {
    List<TableDraft> declared = draft.all(TableDraft.class);
    if (declared.stream().noneMatch(TableDraft::isTable)) {
      throw new InputException(draft.source + ": there is no CREATE TABLE statement");
    }
    declared.forEach(table -> table.constraints(Sort.FOREIGN_KEY).forEach(this::findParent));
    for (Declared object : draft.all(Declared.class)) {
      String stored = draft.storedName(object);
      if (!object.name.equals(new QualifiedName(QualifiedName.PUBLIC, stored))) {
        origins.put(stored, object.name);
      }
      if (object instanceof TypeDraft type) {
        types.put(stored, type.resolve(draft, List.of()));
      } else if (object instanceof TableDraft table
          && table.partitionKeys.isEmpty()
          && !table.children(draft).isEmpty()) {
        heirs.put(stored, table.family(draft).stream().skip(1).map(draft::storedName).toList());
      }
    }
    functions = FunctionBodies.of(draft, this::schemaWith);
    Schema tableless = schemaWith(functions);
    Leftovers leftovers = new Leftovers(draft);
    Map<String, TableDef> stored = new LinkedHashMap<>();
    for (TableDraft table : declared) {
      if (table.query == null
          && table.bounds == null
          && !(table.outside && table.columns.isEmpty())
          && draft.has(table)) {
        stored.put(
            draft.storedName(table),
            new TableAssembler(draft, tableless, leftovers, table).assemble());
      }
    }
    Traverser.<TableDef>forGraph(table -> loadedBefore(table, stored))
        .depthFirstPostOrder(stored.values())
        .forEach(tables::add);
    addViews(declared, leftovers);
    List<Restriction> restrictions = leftovers.restrictions(schemaWith(functions));
    return new Schema(
        tables,
        views,
        types,
        functions,
        draft.extensions,
        origins,
        heirs,
        restrictions,
        leftovers.suspensions(),
        draft.caveats());
  }

  private Schema schemaWith(List<FunctionDef> callable) {
    return new Schema(tables, views, types, callable, draft.extensions, origins, heirs, List.of());
  }

  private void findParent(ConstraintDraft key) {
    TableDraft parent = requireNonNull(key.parent);
    if (!draft.has(parent)) {
      QualifiedName name = parent.name;
      parent =
          draft.named(name, TableDraft.class).stream()
              .findFirst()
              .orElse(
                  draft.findAnywhere(new Name(List.of(name.name()), List.of(0)), TableDraft.class));
      if (parent == null) {
        throw draft.error(key.line, "there is no table " + key.parent + " to refer to");
      }
      key.parent = parent;
    }
    if (parent.outside) {
      standIn(key, parent);
    }
    try {
      key.referenced =
          key.referenced.isEmpty() ? TableReader.referenced(key, parent) : key.referenced;
    } catch (SqlError e) {
      throw draft.error(key.line, e.cause());
    }
    String theirs = TableAssembler.list(key.referenced);
    if (key.referenced.isEmpty()) {
      throw draft.error(key.line, "the table " + parent + " has no primary key to refer to");
    } else if (key.referenced.size() != key.keys.size()) {
      throw draft.error(
          key.line,
          "the foreign key %s does not match %s %s"
              .formatted(TableAssembler.list(key.columns()), parent, theirs));
    } else if (parent.constraints.stream()
        .noneMatch(
            other ->
                other.isUnique()
                    && Set.copyOf(other.columns()).equals(Set.copyOf(key.referenced)))) {
      throw draft.error(
          key.line, theirs + " is not a key of " + parent + ", so nothing can refer to it");
    }
  }

  /** Gives a table that the script does not define the key that is referred to. */
  private void standIn(ConstraintDraft key, TableDraft parent) {
    List<ColumnDraft> own = key.columns();
    if (key.referencedNames.isEmpty()) {
      key.referencedNames =
          own.size() == 1 ? List.of("id") : own.stream().map(column -> column.name).toList();
    }
    ConstraintDraft unique = new ConstraintDraft(Sort.UNIQUE, "", key.line);
    unique.keys = key.referencedNames.stream().map(Formula::ofColumn).toList();
    for (int i = 0; i < Math.min(own.size(), unique.keys.size()); i++) {
      String name = key.referencedNames.get(i);
      if (parent.find(name) == null) {
        parent.columns.add(new ColumnDraft(name, own.get(i).type, key.line));
        parent.constraints.add(ConstraintReader.notNull(name, "", key.line));
      }
    }
    parent.constraints.add(unique);
    parent.constraints.forEach(
        constraint ->
            constraint.keys.stream()
                .filter(column -> column.column() == null)
                .forEach(column -> column.bind(draft, parent)));
    draft.caveat(
        parent.line,
        parent
            + " is not defined here, so it is taken to have only the columns that are referred to");
  }

  /** The table's parents. A cycle is cut at a key that may be NULL, whose rows need no parent. */
  private static List<TableDef> loadedBefore(TableDef table, Map<String, TableDef> all) {
    Traverser<String> upwards =
        Traverser.forGraph(
            name ->
                requireNonNull(all.get(name)).foreignKeys().stream()
                    .map(TableDef.ForeignKey::parent)
                    .toList());
    return table.foreignKeys().stream()
        .filter(
            key ->
                key.columns().stream().noneMatch(c -> table.column(c).orElseThrow().nullable())
                    || !Iterables.contains(upwards.breadthFirst(key.parent()), table.name()))
        .map(key -> requireNonNull(all.get(key.parent())))
        .toList();
  }

  private void addViews(List<TableDraft> declared, Leftovers leftovers) {
    Partitions partitions = new Partitions(draft);
    for (TableDraft table : declared) {
      if (table.bounds != null) {
        String columns =
            table.columns.stream()
                .map(column -> SqlText.identifier(column.name))
                .collect(joining(", "));
        partitions
            .bounds(table)
            .ifPresent(
                bounds ->
                    addView(
                        table,
                        () ->
                            "SELECT "
                                + columns
                                + " FROM "
                                + SqlText.identifier(leftovers.storedAs(table))
                                + " WHERE "
                                + bounds));
      }
    }
    // A view that comes before what it reads is bound now.
    List<TableDraft> unbound =
        new ArrayList<>(
            declared.stream()
                .filter(view -> view.query != null && view.query.failure() != null)
                .toList());
    do {
      unbound.forEach(view -> view.bindQuery(draft));
    } while (unbound.removeIf(view -> requireNonNull(view.query).failure() == null));
    for (TableDraft view :
        Traverser.<TableDraft>forGraph(view -> view.query == null ? List.of() : view.query.tables())
            .depthFirstPostOrder(declared)) {
      Formula query = view.query;
      if (query != null) {
        addView(view, () -> query.sql(draft));
      }
    }
  }

  /** One view that does not bind must not make the whole schema useless. */
  private void addView(TableDraft view, Supplier<String> text) {
    try {
      Relation query = Rewording.query(text.get(), schemaWith(functions));
      List<String> names = view.columns.stream().map(column -> column.name).toList();
      if (Set.copyOf(names).size() != query.columns().size()) {
        throw SqlError.invalid("its columns need names that differ");
      }
      boolean renames = !names.equals(query.columns().stream().map(Column::name).toList());
      views.add(
          new Schema.View(
              draft.storedName(view), renames ? names : List.of(), SqlPrinter.print(query)));
    } catch (SqlError e) {
      draft.caveat(view.line, "the view " + view + " is left out: " + e.cause());
    }
  }
}
