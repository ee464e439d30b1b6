package dev.queryarena.ddl;

import static dev.queryarena.sql.syntax.SqlText.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.queryarena.ddl.ConstraintDraft.Sort;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Restriction.Subject;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.SqlText;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes the final definition of one table, which also holds the rows of its partitions. */
final class TableAssembler {
  private final SchemaDraft draft;
  private final Schema schema;
  private final Leftovers leftovers;
  private final TableDraft table;
  private final List<ColumnDef> row;
  private final IndexAssembler keys;
  private final Set<TableDef.ForeignKey> foreignKeys = new LinkedHashSet<>();
  private final Set<String> checks = new LinkedHashSet<>();

  /** The schema has the types and functions alone. */
  TableAssembler(SchemaDraft draft, Schema schema, Leftovers leftovers, TableDraft table) {
    this.draft = draft;
    this.schema = schema;
    this.leftovers = leftovers;
    this.table = table;
    this.row =
        table.columns.stream()
            .map(c -> new ColumnDef(c.name, c.type.resolve(draft), table.isNullable(c)))
            .toList();
    this.keys = new IndexAssembler(draft, schema, leftovers, row);
  }

  TableDef assemble() {
    if (row.isEmpty()) {
      throw draft.error(table.line, "the table " + table + " has no columns");
    }
    Partitions partitions = new Partitions(draft);
    Set<List<Object>> seen = new HashSet<>();
    for (TableDraft member : table.partitionKeys.isEmpty() ? List.of(table) : table.family(draft)) {
      Optional<String> bounds = partitions.bounds(member);
      for (ConstraintDraft constraint : member.constraints) {
        // pg_dump repeats a partitioned table's constraints for each partition.
        List<Object> meaning = constraint.meaning(draft);
        if (member == table ? seen.add(meaning) : !seen.contains(meaning)) {
          add(constraint, member, bounds);
        }
      }
      new HookRestrictions(draft, schema, leftovers, member, row).addAll();
      if (member.uncertainSince > 0) {
        leftovers.suspect(
            member,
            member.uncertainSince,
            "what line " + member.uncertainSince + " does to " + member,
            "TRUE");
      }
    }
    partitions
        .coverage(table)
        .ifPresent(covered -> check(covered, table.line, "the partitioning of " + table));
    List<ColumnDef> columns =
        Streams.zip(table.columns.stream(), row.stream(), this::column).toList();
    List<String> primaryKey = table.primaryKey().stream().map(column -> column.name).toList();
    keys.uniqueKeys.remove(primaryKey);
    return new TableDef(
        draft.storedName(table),
        columns,
        primaryKey,
        List.copyOf(keys.uniqueKeys),
        List.copyOf(foreignKeys),
        List.copyOf(checks),
        List.copyOf(keys.indexes),
        table.constraints.stream()
            .filter(constraint -> constraint.deferrable)
            .map(constraint -> constraint.columns().stream().map(column -> column.name).toList())
            .toList(),
        table.columns.stream()
            .filter(column -> !column.effectiveCollation().isEmpty())
            .map(column -> column.name)
            .toList());
  }

  private void add(ConstraintDraft constraint, TableDraft owner, Optional<String> bounds) {
    String what = "the " + constraint.sort.noun + " " + constraint.name + " of " + owner;
    try {
      if (!constraint.holds()) {
        suspend(constraint, owner, "TABLE " + owner.name.sql());
      } else if (constraint.sort == Sort.FOREIGN_KEY) {
        foreignKey(constraint, owner, what);
      } else if (constraint.sort != Sort.CHECK && constraint.sort != Sort.NOT_NULL) {
        keys.add(constraint, owner, bounds.orElseThrow(TableAssembler::hashed), what);
        if (constraint.period) {
          check(
              "NOT isempty(" + constraint.keys.get(constraint.keys.size() - 1).sql(draft) + ")",
              constraint.line,
              what);
        }
      } else if (owner != table || constraint.sort == Sort.CHECK) {
        String condition =
            constraint.sort == Sort.CHECK
                ? constraint.condition().sql(draft)
                : constraint.keys.get(0).sql(draft) + " IS NOT NULL";
        check(
            owner == table
                ? condition
                : "NOT (" + bounds.orElseThrow(TableAssembler::hashed) + ") OR (" + condition + ")",
            constraint.line,
            what);
      }
    } catch (SqlError e) {
      if (constraint.sort != Sort.INDEX) {
        leftovers.miss(
            owner,
            constraint.line,
            what,
            e.cause(),
            constraint.keys.isEmpty() || constraint.sort == Sort.NOT_NULL ? 1 : 2);
      }
    }
  }

  private static SqlError hashed() {
    return SqlError.refused("it is not known which rows this partition holds");
  }

  private void check(String condition, int line, String what) {
    try {
      checks.add(Rewording.condition(condition, schema, row));
    } catch (SqlError e) {
      leftovers.miss(table, line, what, e.cause(), 1);
    }
  }

  /** New rows must obey a constraint that is NOT VALID, so it has to go while they are inserted. */
  private void suspend(ConstraintDraft constraint, TableDraft owner, String object) {
    if (!constraint.enforced || constraint.inherited) {
      return;
    }
    String definition =
        switch (constraint.sort) {
          case CHECK -> "CHECK (" + constraint.condition().shown(draft) + ")";
          case NOT_NULL -> "NOT NULL " + constraint.keys.get(0).shown(draft);
          default ->
              "FOREIGN KEY %s REFERENCES %s %s %s"
                  .formatted(
                      list(constraint.columns()),
                      requireNonNull(constraint.parent).name.sql(),
                      list(constraint.referenced),
                      constraint.options)
                  .strip();
        };
    String named = "CONSTRAINT " + identifier(constraint.name);
    leftovers.suspend(
        owner,
        object,
        "DROP " + named,
        "ADD "
            + named
            + " "
            + definition
            + (constraint.inheritable ? "" : " NO INHERIT")
            + " NOT VALID");
  }

  private void foreignKey(ConstraintDraft key, TableDraft owner, String what) {
    TableDraft parent = requireNonNull(key.parent);
    List<String> own = key.columns().stream().map(column -> column.name).toList();
    List<String> theirs = key.referenced.stream().map(column -> column.name).toList();
    if (owner == table && parent.bounds == null && !key.period) {
      foreignKeys.add(new TableDef.ForeignKey(own, draft.storedName(parent), theirs));
    } else {
      int plain = own.size() - (key.period ? 1 : 0);
      String parents =
          Streams.zip(
                  own.stream().limit(plain),
                  theirs.stream(),
                  (c, p) -> " AND c." + identifier(c) + " = p." + identifier(p))
              .collect(joining("", " FROM " + leftovers.rowsOf(parent) + " p WHERE TRUE", ")"));
      String found =
          key.period
              ? "c.%s <@ (SELECT range_agg(p.%s)"
                  .formatted(identifier(own.get(plain)), identifier(theirs.get(plain)))
              : "EXISTS (SELECT 1";
      leftovers.enforce(
          owner,
          key.line,
          what,
          "SELECT 1 FROM %s c WHERE %s AND (%s%s) IS NOT TRUE"
              .formatted(leftovers.rowsOf(owner), each(own, " IS NOT NULL"), found, parents));
    }
    if (key.matchFull && own.size() > 1) {
      check(each(own, " IS NULL") + " OR " + each(own, " IS NOT NULL"), key.line, what);
    }
  }

  private ColumnDef column(ColumnDraft column, ColumnDef plain) {
    String name = identifier(column.name);
    String full = table + "." + column.name;
    Subject subject = new Subject(draft.storedName(table), column.name);
    for (ConstraintDraft rule : column.type.domainConstraints()) {
      if (!rule.holds()) {
        suspend(rule, table, "DOMAIN " + requireNonNull(column.type.declared()).name.sql());
      } else if (rule.sort == Sort.CHECK && rule.condition().failure() != null) {
        leftovers.miss(
            table, rule.line, "the domain of " + full, rule.condition().failure().cause(), 1);
      } else if (rule.sort == Sort.CHECK) {
        check(rule.condition().sql(draft, column.name), rule.line, "the domain of " + full);
      }
    }
    Type type = plain.type().type();
    if (type.isOpaque()) {
      List<String> samples = type.isArray() ? List.of("{}") : type.labels();
      draft.caveat(
          column.line,
          "%s is of the type %s, of which %s tried"
              .formatted(full, type, samples.isEmpty() ? "no value is" : "few values are"));
      leftovers.suspect(
          table,
          column.line,
          "the type of " + full,
          samples.stream()
              .map(sample -> " AND CAST(" + name + " AS text) <> " + SqlText.literal(sample))
              .collect(joining("", name + " IS NOT NULL", "")));
    }
    if (draft.looseCollations.contains(column.effectiveCollation())) {
      draft.caveat(column.line, "the collation of " + full + " is not honoured");
      boolean keyed =
          table.constraints.stream().anyMatch(key -> key.isUnique() && key.uses(column));
      leftovers.suspect(
          table, column.line, "the collation of " + full, name + " IS NOT NULL", subject);
      leftovers.suspect(
          table,
          column.line,
          "the collation of " + full,
          keyed ? name + " <> lower(" + name + ")" : "FALSE");
    }
    String formula = column.generatedAs == null ? null : formula(column, plain, subject);
    return new ColumnDef(
        plain.name(), plain.type(), plain.nullable(), column.alwaysIdentity, formula);
  }

  /** A formula that cannot be followed leaves the column any value: its own. */
  private String formula(ColumnDraft column, ColumnDef plain, Subject subject) {
    String name = identifier(column.name);
    String what = "the formula for " + table + "." + column.name;
    try {
      Formula declared = requireNonNull(column.generatedAs);
      Expression value = Rewording.expression(declared.sql(draft), schema, "", row);
      if (declared.callsOwnFunction() && Rewording.mayVary(value)) {
        throw SqlError.refused("it calls a function whose body is not immutable");
      }
      String formula = SqlPrinter.print(value);
      // The check tells generators the value. Only PostgreSQL itself can compute a tsvector.
      if (value.type().isOrdered() && !value.type().name().equals("tsvector")) {
        check(
            "%s IS NOT DISTINCT FROM CAST((%s) AS %s)".formatted(name, formula, plain.type().sql()),
            column.line,
            what);
      }
      return formula;
    } catch (SqlError e) {
      draft.caveat(column.line, what + " is not enforced: " + e.cause());
      leftovers.suspect(table, column.line, what, "TRUE", subject);
      return name;
    }
  }

  static String list(List<ColumnDraft> columns) {
    return columns.stream().map(column -> identifier(column.name)).collect(joining(", ", "(", ")"));
  }

  private static String each(List<String> columns, String test) {
    return columns.stream()
        .map(column -> identifier(column) + test)
        .collect(joining(" AND ", "(", ")"));
  }
}
