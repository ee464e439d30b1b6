package dev.queryarena.ddl;

import static dev.queryarena.ddl.Phrases.accept;
import static dev.queryarena.ddl.Phrases.group;
import static dev.queryarena.ddl.Phrases.items;
import static dev.queryarena.ddl.Phrases.sees;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import dev.queryarena.ddl.ConstraintDraft.Sort;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads what one statement adds to a table: columns, constraints and indexes. */
final class TableReader {
  private static final int NAME_BYTES = 63;
  private static final String[] AFTER_DEFAULT = {
    ",",
    ")",
    "not null",
    "null",
    "constraint",
    "primary key",
    "unique",
    "check",
    "references",
    "generated",
    "collate"
  };

  private final SchemaDraft schema;
  private final TableDraft table;
  private final ConstraintReader constraints;

  // A constraint may name a column that comes after it, so binding waits for the statement's end.
  private final List<ConstraintDraft> pending = new ArrayList<>();
  private final List<Formula> formulas = new ArrayList<>();

  TableReader(SchemaDraft schema, TableDraft table) {
    this.schema = schema;
    this.table = table;
    this.constraints = new ConstraintReader(schema, table);
  }

  /** Reads what follows the name in CREATE TABLE. */
  void create(Tokens in) {
    TableDraft partitioned = in.accept("partition", "of") ? schema.table(in) : null;
    if (partitioned != null) {
      table.inherit(partitioned, schema);
    }
    if (partitioned == null || in.at("(")) {
      // Inherited columns come first, although the statement names the parents last.
      int start = in.mark();
      group(in);
      if (in.accept("inherits")) {
        items(in, schema::table).forEach(parent -> table.inherit(parent, schema));
      }
      in.reset(start);
      items(in, this::element);
    }
    if (partitioned != null) {
      bounds(in, partitioned, table, schema);
    }
    while (!in.atEnd()) {
      option(in);
    }
    table.constraints.forEach(inherited -> inherited.validated = true);
    finish(true, false);
  }

  static void bounds(Tokens in, TableDraft parent, TableDraft partition, SchemaDraft schema) {
    if (parent.partitionKeys.isEmpty()) {
      throw in.invalid("the table " + parent + " is not partitioned");
    }
    int line = schema.line(in);
    partition.bounds = new Script.Part(Phrases.until(in, "partition by"), line);
  }

  private void option(Tokens in) {
    if (in.accept("partition", "by")) {
      in.label();
      table.partitionKeys =
          items(
              in,
              key -> {
                formulas.add(ConstraintReader.element(in));
                Phrases.item(in);
                return formulas.get(formulas.size() - 1);
              });
      if (table.partitionKeys.isEmpty()) {
        throw in.invalid("PARTITION BY needs a column");
      }
    } else if (accept(in, "inherits", "with", "options")) {
      group(in);
    } else if (accept(in, "tablespace", "using", "server")) {
      in.label();
    } else if (!accept(
        in, "without oids", "on commit preserve rows", "on commit delete rows", "on commit drop")) {
      throw Phrases.expected(in, "a semicolon after the table " + table);
    }
  }

  /** Reads a column, a constraint or LIKE. */
  TableDraft element(Tokens in) {
    if (ConstraintReader.seesTableConstraint(in)) {
      ConstraintDraft constraint = constraints.read(in, null);
      if (constraint == null) {
        throw Phrases.expected(in, "PRIMARY KEY, UNIQUE, FOREIGN KEY, CHECK or EXCLUDE");
      }
      pending.add(constraint);
    } else if (in.accept("like")) {
      like(in);
    } else {
      column(in);
    }
    return table;
  }

  void index(Tokens in, ConstraintDraft index) {
    constraints.index(in, index);
    pending.add(index);
  }

  void requireValue(String column, int line) {
    pending.add(ConstraintReader.notNull(column, "", line));
  }

  private void column(Tokens in) {
    if (!in.peek().isName()) {
      throw Phrases.expected(in, "a column of " + table);
    }
    int line = schema.line(in);
    String name = in.label();
    ColumnDraft column = table.find(name);
    if (column != null && !column.inherited) {
      throw in.invalid("the table " + table + " has two columns named " + name);
    } else if (column == null
        || !(in.accept("with", "options") || sees(in, "default") || sees(in, AFTER_DEFAULT))) {
      if (TypeReader.seesSerial(in)) {
        requireValue(name, line);
      }
      TypeDraft.Usage type = new TypeReader(schema).read(in);
      if (column == null) {
        column = new ColumnDraft(name, type, line);
        table.columns.add(column);
      }
      column.inherited = false;
    }
    columnOptions(in, column);
  }

  void columnOptions(Tokens in, ColumnDraft column) {
    while (!Phrases.atItemEnd(in)) {
      ConstraintDraft constraint = constraints.read(in, column.name);
      if (constraint != null) {
        pending.add(constraint);
      } else if (in.accept("default")) {
        Phrases.skip(in);
        // In CASE, the words that would end it are part of it.
        Phrases.until(in, in.peek(-1).is("case") ? new String[] {"end"} : AFTER_DEFAULT);
        Phrases.until(in, AFTER_DEFAULT);
      } else if (in.accept("generated")) {
        generation(in, column);
      } else if (in.accept("collate")) {
        column.collation = Name.read(in).last();
      } else if (accept(in, "compression", "storage")) {
        in.label();
      } else if (in.accept("options")) {
        group(in);
      } else if (!accept(in, "null", "auto_increment", "autoincrement")) {
        throw Phrases.expected(in, "a constraint or a comma after the column " + column.name);
      }
    }
  }

  /** Reads what follows GENERATED. */
  void generation(Tokens in, ColumnDraft column) {
    boolean always = in.accept("always");
    in.accept("by", "default");
    in.expect("as");
    if (in.accept("identity")) {
      requireValue(column.name, schema.line(in));
      column.alwaysIdentity = always;
      if (in.at("(")) {
        group(in);
      }
    } else {
      computeAs(in, column);
      accept(in, "stored", "virtual");
    }
  }

  void computeAs(Tokens in, ColumnDraft column) {
    column.generatedAs = new Formula(group(in));
    formulas.add(column.generatedAs);
  }

  private void like(Tokens in) {
    TableDraft model = schema.table(in);
    Set<String> included = new HashSet<>();
    while (!Phrases.atItemEnd(in)) {
      boolean including = in.next().is("including");
      String what = in.label();
      List<String> parts =
          what.equals("all")
              ? List.of("constraints", "indexes", "generated", "identity")
              : List.of(what);
      included.removeAll(parts);
      included.addAll(including ? parts : List.of());
    }
    for (ColumnDraft copy : table.copyColumns(model, included.contains("generated"))) {
      copy.alwaysIdentity = included.contains("identity") && model.column(copy.name).alwaysIdentity;
    }
    for (ConstraintDraft constraint : model.constraints) {
      if (constraint.sort == Sort.NOT_NULL
          || (constraint.sort != Sort.FOREIGN_KEY
              && included.contains(constraint.sort == Sort.CHECK ? "constraints" : "indexes"))) {
        ConstraintDraft copy = constraint.over(table);
        copy.validated = true;
        copy.name = constraint.isHandedDown() ? copy.name : defaultName(copy);
        table.constraints.add(copy);
      }
    }
  }

  /**
   * Binds and adds what has been read.
   *
   * @param empty the table is new, so that NOT VALID means nothing
   * @param only its heirs and partitions get none of it
   */
  void finish(boolean empty, boolean only) {
    formulas.forEach(formula -> bind(formula, table.line));
    for (ConstraintDraft key : List.copyOf(pending)) {
      key.formulas().forEach(formula -> bind(formula, key.line));
      if (key.sort == Sort.PRIMARY_KEY) {
        for (ColumnDraft column : key.columns()) {
          requireValue(column.name, key.line);
          bind(pending.get(pending.size() - 1).keys.get(0), key.line);
        }
      }
    }
    List<TableDraft> family = only ? List.of(table) : table.family(schema);
    for (TableDraft heir : family.subList(1, family.size())) {
      heir.copyColumns(table, true).forEach(column -> column.inherited = true);
    }
    for (ConstraintDraft constraint : pending) {
      constraint.validated |= empty;
      constraint.enforced &= !schema.uncertain || empty;
      add(constraint);
      family.subList(1, family.size()).forEach(heir -> heir.inherit(constraint));
    }
  }

  private void bind(Formula formula, int line) {
    formula.bind(schema, table);
    SqlError failure = formula.failure();
    // Any other error may come of an extension, which is no mistake of the user's.
    if (failure != null && !failure.isRefused() && failure.cause().startsWith("column \"")) {
      throw schema.error(line, "in the table " + table + ", " + failure.cause());
    }
  }

  private void add(ConstraintDraft constraint) {
    if (constraint.sort == Sort.PRIMARY_KEY && !table.primaryKey().isEmpty()) {
      throw schema.error(constraint.line, "the table " + table + " has two primary keys");
    } else if (constraint.sort == Sort.NOT_NULL) {
      // A column has one such constraint, which the first declaration names.
      for (ConstraintDraft same : table.constraints(Sort.NOT_NULL)) {
        if (same.columns().equals(constraint.columns()) && same.enforced) {
          same.inherited = false;
          same.validated |= constraint.validated;
          constraint.name = same.name;
          return;
        }
      }
    } else if (table.constraints.stream()
        .anyMatch(other -> !other.inherited && other.name.equals(constraint.name))) {
      throw schema.error(
          constraint.line, "the table " + table + " has " + constraint.name + " already");
    }
    constraint.name = constraint.name.isEmpty() ? defaultName(constraint) : constraint.name;
    table.constraints.add(constraint);
    if (constraint.sort == Sort.FOREIGN_KEY) {
      // A key that comes later in the script or the statement is looked for at the end.
      TableDraft parent = requireNonNull(constraint.parent);
      if (constraint.referencedNames.stream().allMatch(name -> parent.find(name) != null)) {
        constraint.referenced = referenced(constraint, parent);
      }
    }
  }

  static List<ColumnDraft> referenced(ConstraintDraft key, TableDraft parent) {
    return key.referencedNames.isEmpty()
        ? parent.primaryKey()
        : key.referencedNames.stream().map(parent::column).toList();
  }

  /** The name that PostgreSQL makes up, by which a later statement may drop the constraint. */
  private String defaultName(ConstraintDraft constraint) {
    List<String> labels = new ArrayList<>();
    if (constraint.sort == Sort.CHECK) {
      List<ColumnDraft> read = constraint.condition().columns();
      labels.addAll(read.size() == 1 ? List.of(read.get(0).name) : List.of());
    } else if (constraint.sort != Sort.PRIMARY_KEY) {
      constraint.keys.forEach(key -> labels.add(key.label()));
      labels.addAll(constraint.included);
    }
    boolean ofDomain = !schema.has(table);
    for (int attempt = 0; ; attempt++) {
      String suffix = "_" + constraint.sort.suffix + (attempt == 0 ? "" : attempt);
      String first = table.name.name();
      String second = labels.isEmpty() || ofDomain ? "" : "_" + String.join("_", labels);
      while (Utf8.encodedLength(first + second + suffix) > NAME_BYTES) {
        if (first.length() >= second.length()) {
          first = first.substring(0, first.offsetByCodePoints(first.length(), -1));
        } else {
          second = second.substring(0, second.offsetByCodePoints(second.length(), -1));
        }
      }
      String name = first + second + suffix;
      if (table.constraints.stream().noneMatch(other -> other.name.equals(name))) {
        return name;
      }
    }
  }
}
