package dev.queryarena.ddl;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A constraint or an index. Each sort uses the fields that it has a need of. */
final class ConstraintDraft {
  enum Sort {
    NOT_NULL("constraint", "not_null"),
    CHECK("check", "check"),
    PRIMARY_KEY("key", "pkey"),
    UNIQUE("key", "key"),
    UNIQUE_INDEX("unique index", "idx"),
    INDEX("index", "idx"),
    EXCLUSION("exclusion constraint", "excl"),
    FOREIGN_KEY("foreign key", "fkey");

    final String noun;

    /** What ends the name that PostgreSQL makes up. */
    final String suffix;

    Sort(String noun, String suffix) {
      this.noun = noun;
      this.suffix = suffix;
    }
  }

  final int line;
  Sort sort;

  /** Empty until it has been added to a table. */
  String name;

  List<Formula> keys = List.of();

  /** A check's condition, or an index's predicate. */
  @Nullable Formula condition;

  /** For each key, the operator by which two rows collide; empty if all are {@code =}. */
  List<String> operators = List.of();

  List<String> included = List.of();
  boolean nullsCollide;

  /** An index that needs neither an extension nor an operator class. */
  boolean ordinary = true;

  @Nullable TableDraft parent;

  /** The parent's columns as they were written, and then as they are found. */
  List<String> referencedNames = List.of();

  List<ColumnDraft> referenced = List.of();

  /** A foreign key's last column is a PERIOD. */
  boolean period;

  boolean matchFull;

  /** The text of a foreign key's MATCH, ON DELETE and the like. */
  String options = "";

  boolean deferrable;
  boolean validated = true;
  boolean enforced = true;
  boolean inheritable = true;

  /** It is the copy of a parent's. */
  boolean inherited;

  ConstraintDraft(Sort sort, String name, int line) {
    this.sort = sort;
    this.name = name;
    this.line = line;
  }

  /** Whether every row obeys it. */
  boolean holds() {
    return validated && enforced;
  }

  boolean isHandedDown() {
    return inheritable && (sort == Sort.CHECK || sort == Sort.NOT_NULL);
  }

  boolean isIndex() {
    return sort == Sort.INDEX || sort == Sort.UNIQUE_INDEX;
  }

  boolean isUnique() {
    return sort == Sort.PRIMARY_KEY || sort == Sort.UNIQUE || sort == Sort.UNIQUE_INDEX;
  }

  Formula condition() {
    return requireNonNull(condition);
  }

  List<Formula> formulas() {
    List<Formula> all = new ArrayList<>(keys);
    if (condition != null) {
      all.add(condition);
    }
    return all;
  }

  /** Its keys, if all are plain columns and it is on all rows; otherwise none. */
  List<ColumnDraft> columns() {
    List<ColumnDraft> columns =
        keys.stream().map(Formula::column).filter(Objects::nonNull).toList();
    return columns.size() == keys.size() && condition == null ? columns : List.of();
  }

  /** Whether it depends on a column, table, type or function. */
  boolean uses(Object object) {
    return object.equals(parent) || formulas().stream().anyMatch(formula -> formula.uses(object));
  }

  /** Equal for constraints that allow the same rows in tables with the same columns. */
  List<Object> meaning(SchemaDraft schema) {
    List<String> texts = formulas().stream().map(formula -> formula.shown(schema)).toList();
    return List.of(
        sort,
        texts,
        keys.size(),
        operators,
        referenced,
        nullsCollide,
        ordinary,
        holds() ? "" : name);
  }

  /** The same constraint on the columns of the same names in another table. */
  ConstraintDraft over(TableDraft table) {
    ConstraintDraft copy = new ConstraintDraft(sort, name, line);
    copy.keys = keys.stream().map(key -> key.over(table)).toList();
    copy.condition = condition == null ? null : condition.over(table);
    copy.operators = operators;
    copy.included = included;
    copy.nullsCollide = nullsCollide;
    copy.ordinary = ordinary;
    copy.parent = parent;
    copy.referencedNames = referencedNames;
    copy.referenced = referenced;
    copy.period = period;
    copy.matchFull = matchFull;
    copy.options = options;
    copy.deferrable = deferrable;
    copy.validated = validated;
    copy.enforced = enforced;
    copy.inheritable = inheritable;
    return copy;
  }
}
