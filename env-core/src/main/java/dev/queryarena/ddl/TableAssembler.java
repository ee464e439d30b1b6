package dev.queryarena.ddl;

import static dev.queryarena.ddl.TableScope.list;
import static java.util.stream.Collectors.joining;

import dev.queryarena.ddl.ConstraintDraft.Check;
import dev.queryarena.ddl.ConstraintDraft.Index;
import dev.queryarena.ddl.ConstraintDraft.Reference;
import dev.queryarena.ddl.ConstraintDraft.UniqueKey;
import dev.queryarena.ddl.ConstraintDraft.Unsupported;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes the final definition of one table. */
final class TableAssembler {
  private final SchemaDraft schema;
  private final TableDraft table;
  private final ExpressionWriter writer;
  private final List<String> primaryKey;
  private final List<ColumnDef> columns = new ArrayList<>();
  private final TableScope scope;
  private final IndexAssembler keys;
  private final Set<TableDef.ForeignKey> foreignKeys = new LinkedHashSet<>();
  private final Set<String> checks = new LinkedHashSet<>();

  private TableAssembler(SchemaDraft schema, TableDraft table) {
    this.schema = schema;
    this.table = table;
    this.writer = schema.writer(Map.of());
    this.primaryKey = primaryKeyOf(table);
    table.columns.forEach((name, column) -> columns.add(column(name, column)));
    this.scope = new TableScope(schema, table, columns);
    this.keys = new IndexAssembler(table, scope, writer);
  }

  static TableDef assemble(SchemaDraft schema, TableDraft table) {
    if (table.columns.isEmpty()) {
      throw schema.error(table.line, "the table " + table.name + " has no columns");
    }
    return new TableAssembler(schema, table).definition();
  }

  private TableDef definition() {
    table.constraints.forEach(this::add);
    table.columns.forEach(this::addImpliedChecks);
    if (table.partitioning != null) {
      Partitions partitions = new Partitions(schema);
      Set<String> own = Set.copyOf(checks);
      partitions.coverage(table).ifPresent(checks::add);
      partitions.of(table).forEach(part -> absorb(part, partitions.bounds(part), own));
    }
    keys.uniqueKeys.remove(primaryKey);
    return new TableDef(
        table.name,
        columns,
        primaryKey,
        List.copyOf(keys.uniqueKeys),
        List.copyOf(foreignKeys),
        List.copyOf(checks),
        List.copyOf(keys.indexes));
  }

  private ColumnDef column(String name, TableDraft.Column column) {
    TypeReader.Declared declared = schema.types.read(column.type.copy());
    boolean notNull = column.notNull || declared.notNull() || primaryKey.contains(name);
    String generatedAs = column.generatedAs == null ? null : writer.writeBare(column.generatedAs);
    return new ColumnDef(name, declared.type(), !notNull, column.alwaysIdentity, generatedAs);
  }

  private void addImpliedChecks(String name, TableDraft.Column column) {
    TypeReader.Declared declared = schema.types.read(column.type.copy());
    int line = column.type.line();
    if (declared.standsInFor() != null) {
      schema.caveat(
          line, table.name + "." + name + " is treated as text, not " + declared.standsInFor());
    }
    for (DdlCursor check : declared.checks()) {
      addCheck(schema.writer(Map.of("value", name)).writeBare(check), check.line(), "a check");
    }
    if (column.generatedAs != null) {
      addCheck(
          "%s IS NOT DISTINCT FROM CAST((%s) AS %s)"
              .formatted(
                  SqlText.identifier(name),
                  writer.writeBare(column.generatedAs),
                  declared.type().sql()),
          line,
          "the formula for " + name);
    }
  }

  private void add(ConstraintDraft constraint) {
    int line = constraint.line();
    if (constraint instanceof UniqueKey key) {
      scope.requireColumns(table, key.columns(), line);
      keys.addKey(key.columns(), key.nullsCollide(), line);
    } else if (constraint instanceof Reference reference) {
      addReference(reference);
    } else if (constraint instanceof Check check) {
      addCheck(writer.writeBare(check.condition()), line, "a check");
    } else if (constraint instanceof Index index) {
      keys.add(index);
    } else if (constraint instanceof Unsupported unsupported) {
      scope.notEnforced(line, unsupported.what(), "generated rows may overlap");
    }
  }

  private void addCheck(String condition, int line, String what) {
    if (scope.admits(condition, line, what)) {
      checks.add(condition);
    }
  }

  private void addReference(Reference reference) {
    int line = reference.line();
    List<String> own = reference.columns();
    scope.requireColumns(table, own, line);
    TableDraft parent = schema.tables.get(reference.parent());
    if (parent == null) {
      throw schema.error(line, "there is no table " + reference.parent() + " to refer to");
    }
    List<String> theirs =
        reference.parentColumns().isEmpty() ? primaryKeyOf(parent) : reference.parentColumns();
    scope.requireColumns(parent, theirs, line);
    if (theirs.size() != own.size()) {
      throw schema.error(
          line,
          theirs.isEmpty()
              ? "the table " + parent.name + " has no primary key to refer to"
              : "the foreign key %s does not match %s %s"
                  .formatted(list(own), parent.name, list(theirs)));
    }
    if (!isKey(parent, Set.copyOf(theirs))) {
      throw schema.error(
          line, list(theirs) + " is not a key of " + parent.name + ", so nothing can refer to it");
    }
    if (parent.attachment != null) {
      scope.notEnforced(line, "a foreign key", "it refers to the partition " + parent.name);
      return;
    }
    foreignKeys.add(new TableDef.ForeignKey(own, parent.name, theirs));
    if (reference.matchFull() && own.size() > 1) {
      checks.add(each(own, " IS NULL") + " OR " + each(own, " IS NOT NULL"));
    }
  }

  private static boolean isKey(TableDraft owner, Set<String> names) {
    for (ConstraintDraft constraint : owner.constraints) {
      List<String> key = constraint instanceof UniqueKey declared ? declared.columns() : List.of();
      if (constraint instanceof Index index && index.unique() && index.predicate().atEnd()) {
        key = index.elements().stream().map(element -> element.copy().next().value()).toList();
      }
      if (names.equals(Set.copyOf(key))) {
        return true;
      }
    }
    return false;
  }

  private List<String> primaryKeyOf(TableDraft owner) {
    List<String> found = List.of();
    for (ConstraintDraft constraint : owner.constraints) {
      if (constraint instanceof UniqueKey key && key.primary()) {
        if (!found.isEmpty()) {
          throw schema.error(key.line(), "the table " + owner.name + " has two primary keys");
        }
        found = key.columns();
      }
    }
    return found;
  }

  /** Takes in the constraints that a partition has beyond its parent's. */
  private void absorb(TableDraft draft, Optional<String> bounds, Set<String> ownChecks) {
    TableDef partition = assemble(schema, draft);
    Set<String> conditions = new LinkedHashSet<>(partition.checks());
    conditions.removeAll(ownChecks);
    new Partitions(schema).coverage(draft).ifPresent(conditions::remove);
    partition.columns().stream()
        .filter(column -> !column.nullable())
        .map(column -> SqlText.identifier(column.name()))
        .filter(scope::isNullable)
        .forEach(column -> conditions.add(column + " IS NOT NULL"));
    Set<List<String>> extraKeys = new LinkedHashSet<>(partition.uniqueKeys());
    extraKeys.add(partition.primaryKey());
    extraKeys.removeIf(key -> key.isEmpty() || keys.uniqueKeys.contains(key));
    if (bounds.isPresent()) {
      conditions.forEach(check -> checks.add("NOT (" + bounds.get() + ") OR (" + check + ")"));
      extraKeys.forEach(
          key -> keys.addUnique(key.stream().map(SqlText::identifier).toList(), bounds.get()));
    }
    if ((bounds.isEmpty() && !(conditions.isEmpty() && extraKeys.isEmpty()))
        || !foreignKeys.containsAll(partition.foreignKeys())
        || partition.indexes().stream().anyMatch(i -> i.unique() && !keys.indexes.contains(i))) {
      scope.notEnforced(draft.line, "a constraint", "it holds only in the partition " + draft.name);
    }
  }

  private static String each(List<String> columns, String test) {
    return columns.stream()
        .map(column -> SqlText.identifier(column) + test)
        .collect(joining(" AND ", "(", ")"));
  }
}
