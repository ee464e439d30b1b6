package dev.queryarena.ddl;

import static java.util.Objects.requireNonNull;

import dev.queryarena.ddl.ConstraintDraft.Sort;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table or view while the statements that shape it are still being read. */
final class TableDraft extends Declared {
  private static final int MAX_DEPTH = 8;

  final List<ColumnDraft> columns = new ArrayList<>();
  final List<ConstraintDraft> constraints = new ArrayList<>();
  final List<Hook> hooks = new ArrayList<>();

  /** Those that it inherits from, or the one that it is a partition of. */
  final List<TableDraft> parents = new ArrayList<>();

  private final List<TableDraft> children = new ArrayList<>();

  /** A view's. */
  @Nullable Formula query;

  /** The names that a view gives the first columns of its query. */
  List<String> columnNames = List.of();

  List<Formula> partitionKeys = List.of();

  /** A partition's DEFAULT or FOR VALUES clause. */
  Script.@Nullable Part bounds;

  /** The script names it without defining it. */
  boolean outside;

  /** The line of a statement that may have changed it in ways unknown; 0 if there is none. */
  int uncertainSince;

  boolean rowSecurity;
  boolean securesOwner;

  TableDraft(QualifiedName name, int line) {
    super(name, line);
  }

  /** Whether the script tells its columns, and it has rows of its own. */
  boolean isTable() {
    return query == null && !outside;
  }

  /** Gives a view the columns of its query. Those that it has already stay the same columns. */
  void bindQuery(SchemaDraft schema) {
    List<ColumnDraft> outputs = requireNonNull(query).bindQuery(schema, line);
    for (int i = columns.size(); i < outputs.size(); i++) {
      outputs.get(i).name = i < columnNames.size() ? columnNames.get(i) : outputs.get(i).name;
      columns.add(outputs.get(i));
    }
  }

  @Nullable ColumnDraft find(String column) {
    return columns.stream().filter(own -> own.name.equals(column)).findFirst().orElse(null);
  }

  ColumnDraft column(String name) {
    ColumnDraft column = find(name);
    if (column == null) {
      throw SqlError.invalid("the table " + this + " has no column " + name);
    }
    return column;
  }

  List<ConstraintDraft> constraints(Sort sort) {
    return constraints.stream().filter(constraint -> constraint.sort == sort).toList();
  }

  List<ColumnDraft> primaryKey() {
    return constraints(Sort.PRIMARY_KEY).stream().flatMap(key -> key.columns().stream()).toList();
  }

  boolean isNullable(ColumnDraft column) {
    return constraints(Sort.NOT_NULL).stream()
            .noneMatch(constraint -> constraint.holds() && constraint.uses(column))
        && column.type.domainConstraints().stream()
            .noneMatch(constraint -> constraint.holds() && constraint.sort == Sort.NOT_NULL);
  }

  List<TableDraft> children(SchemaDraft schema) {
    return children.stream()
        .filter(child -> schema.has(child) && child.parents.contains(this))
        .distinct()
        .toList();
  }

  /** It, then its heirs or partitions at any remove. */
  List<TableDraft> family(SchemaDraft schema) {
    Set<TableDraft> family = new LinkedHashSet<>(List.of(this));
    children(schema).forEach(child -> family.addAll(child.family(schema)));
    return List.copyOf(family);
  }

  /** Takes the columns that it lacks, and the constraints that PostgreSQL hands down. */
  void inherit(TableDraft parent, SchemaDraft schema) {
    if (family(schema).contains(parent) || parent.depth() >= MAX_DEPTH) {
      throw SqlError.invalid(
          "tables may neither inherit in a circle nor over " + MAX_DEPTH + " deep");
    }
    parents.add(parent);
    parent.children.add(this);
    copyColumns(parent, true).forEach(column -> column.inherited = true);
    parent.constraints.forEach(this::inherit);
  }

  /** Adds the other's columns that it lacks, and returns them. */
  List<ColumnDraft> copyColumns(TableDraft other, boolean withFormulas) {
    List<ColumnDraft> missing =
        other.columns.stream().filter(column -> find(column.name) == null).toList();
    missing.forEach(column -> columns.add(new ColumnDraft(column.name, column.type, column.line)));
    for (ColumnDraft original : missing) {
      ColumnDraft copy = column(original.name);
      copy.collation = original.collation;
      if (withFormulas && original.generatedAs != null) {
        copy.generatedAs = original.generatedAs.over(this);
      }
    }
    return missing.stream().map(original -> column(original.name)).toList();
  }

  void inherit(ConstraintDraft constraint) {
    if (constraint.isHandedDown()) {
      ConstraintDraft copy = constraint.over(this);
      copy.inherited = true;
      constraints.add(copy);
    }
  }

  private int depth() {
    return parents.stream().mapToInt(parent -> 1 + parent.depth()).max().orElse(0);
  }

  /** As much of it as the binder needs. */
  TableDef outline(SchemaDraft schema) {
    return new TableDef(
        schema.storedName(this),
        columns.stream().map(c -> new ColumnDef(c.name, c.type.resolve(schema), true)).toList(),
        primaryKey().stream().map(column -> column.name).toList(),
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }
}
