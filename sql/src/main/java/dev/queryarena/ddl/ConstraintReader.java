package dev.queryarena.ddl;

import static dev.queryarena.ddl.Phrases.accept;
import static dev.queryarena.ddl.Phrases.group;
import static dev.queryarena.ddl.Phrases.items;
import static dev.queryarena.ddl.Phrases.sees;

import dev.queryarena.ddl.ConstraintDraft.Sort;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads constraints, of a table or of one column, and indexes. Their formulas are not yet bound.
 */
final class ConstraintReader {
  private final SchemaDraft schema;
  private final TableDraft table;

  ConstraintReader(SchemaDraft schema, TableDraft table) {
    this.schema = schema;
    this.table = table;
  }

  static boolean seesTableConstraint(Tokens in) {
    return sees(
        in,
        "constraint",
        "primary key",
        "unique",
        "check",
        "foreign key",
        "not null",
        "exclude using",
        "exclude (");
  }

  static ConstraintDraft notNull(String column, String name, int line) {
    ConstraintDraft constraint = new ConstraintDraft(Sort.NOT_NULL, name, line);
    constraint.keys = List.of(Formula.ofColumn(column));
    return constraint;
  }

  /**
   * The constraint that comes next, if one does.
   *
   * @param column the one whose definition it is part of; null for a table's constraint
   */
  @Nullable ConstraintDraft read(Tokens in, @Nullable String column) {
    String name = in.accept("constraint") ? in.label() : "";
    int line = schema.line(in);
    ConstraintDraft constraint = new ConstraintDraft(Sort.CHECK, name, line);
    constraint.keys = column == null ? List.of() : List.of(Formula.ofColumn(column));
    if (in.accept("not", "null")) {
      constraint = notNull(column == null ? in.label() : column, name, line);
    } else if (in.accept("check")) {
      if (in.at("(", ")")) {
        throw Phrases.expected(in, "a condition");
      }
      constraint.keys = List.of();
      constraint.condition = new Formula(group(in));
    } else if (sees(in, "primary key", "unique")) {
      constraint.sort = in.at("primary") ? Sort.PRIMARY_KEY : Sort.UNIQUE;
      accept(in, "primary key", "unique");
      options(in, constraint);
      if (column == null) {
        key(in, constraint);
      }
    } else if (column == null ? in.accept("foreign", "key") : in.at("references")) {
      reference(in, constraint);
    } else if (column == null && in.accept("exclude")) {
      constraint.sort = Sort.EXCLUSION;
      index(in, constraint);
    } else {
      return null;
    }
    options(in, constraint);
    return constraint;
  }

  /** Reads what follows EXCLUDE, or CREATE INDEX name ON table. */
  void index(Tokens in, ConstraintDraft index) {
    index.ordinary = !in.accept("using") || List.of("btree", "hash").contains(in.label());
    List<String> operators = new ArrayList<>();
    index.keys =
        items(
            in,
            element -> {
              Formula key = element(in);
              // Order, collation and operator class do not change which rows are allowed.
              Phrases.until(in, "with", ",", ")");
              operators.add(in.accept("with") ? Phrases.item(in) : "=");
              return key;
            });
    if (index.keys.isEmpty()) {
      throw in.invalid("the index has no columns");
    }
    index.operators = operators.stream().allMatch("="::equals) ? List.of() : operators;
    options(in, index);
    if (in.accept("where")) {
      index.condition = new Formula(index.sort == Sort.EXCLUSION ? group(in) : Phrases.until(in));
    }
  }

  /** A key of an index or of PARTITION BY: a column, a call, or an expression in parentheses. */
  static Formula element(Tokens in) {
    if (in.at("(")) {
      return new Formula(group(in));
    }
    int start = in.mark();
    Name name = Name.read(in);
    if (!in.at("(")) {
      return Formula.ofColumn(name.last());
    }
    Phrases.skip(in);
    return new Formula(in.since(start));
  }

  private void key(Tokens in, ConstraintDraft key) {
    if (!in.accept("using", "index")) {
      key.keys = in.parenthesizedList(column -> keyColumn(in, key));
      if (key.period) {
        key.operators = new ArrayList<>(Collections.nCopies(key.keys.size() - 1, "="));
        key.operators.add("&&");
      }
      return;
    }
    String name = in.label();
    ConstraintDraft index =
        table.constraints(Sort.UNIQUE_INDEX).stream()
            .filter(other -> other.name.equals(name) && !other.columns().isEmpty())
            .findFirst()
            .orElseThrow(() -> in.invalid("the table " + table + " has no unique index " + name));
    table.constraints.remove(index);
    key.name = key.name.isEmpty() ? name : key.name;
    key.keys = index.columns().stream().map(column -> Formula.ofColumn(column.name)).toList();
    key.nullsCollide = index.nullsCollide;
  }

  private static Formula keyColumn(Tokens in, ConstraintDraft key) {
    return Formula.ofColumn(columnName(in, key));
  }

  private static String columnName(Tokens in, ConstraintDraft key) {
    key.period |= in.peek(1).isName() && !in.peek(1).is("without") && in.accept("period");
    String name = in.label();
    key.period |= in.accept("without", "overlaps");
    return name;
  }

  private void reference(Tokens in, ConstraintDraft key) {
    key.sort = Sort.FOREIGN_KEY;
    if (key.keys.isEmpty()) {
      key.keys = in.parenthesizedList(column -> keyColumn(in, key));
    }
    in.expect("references");
    Name name = Name.read(in);
    key.parent = schema.findAnywhere(name, TableDraft.class);
    if (key.parent == null) {
      // It may be defined further on.
      key.parent = new TableDraft(schema.qualify(name), key.line);
      key.parent.outside = true;
      if (name.qualifier() != null) {
        schema.add(key.parent);
      }
    }
    if (in.at("(")) {
      key.referencedNames = in.parenthesizedList(column -> columnName(in, key));
    }
    int start = in.mark();
    key.matchFull = in.accept("match", "full");
    in.accept("match", "simple");
    while (accept(in, "on delete", "on update")) {
      if (!accept(in, "cascade", "restrict", "no action", "set null", "set default")) {
        throw Phrases.expected(in, "CASCADE, RESTRICT, NO ACTION, SET NULL or SET DEFAULT");
      } else if (in.at("(")) {
        group(in);
      }
    }
    acceptTiming(in, key);
    acceptTiming(in, key);
    key.options = in.since(start);
  }

  private static boolean acceptTiming(Tokens in, ConstraintDraft constraint) {
    if (sees(in, "deferrable", "not deferrable", "initially deferred")) {
      constraint.deferrable = !in.at("not");
    }
    return accept(in, "deferrable", "not deferrable", "initially deferred", "initially immediate");
  }

  static void options(Tokens in, ConstraintDraft constraint) {
    while (true) {
      if (in.accept("include")) {
        constraint.included = items(in, Tokens::label);
      } else if (in.accept("with")) {
        group(in);
      } else if (accept(in, "using index tablespace", "tablespace")) {
        in.label();
      } else if (in.accept("nulls", "not", "distinct")) {
        constraint.nullsCollide = true;
      } else if (sees(in, "enforced", "not enforced")) {
        constraint.enforced = !in.accept("not");
        in.next();
      } else if (sees(in, "inherit", "no inherit")) {
        constraint.inheritable = !in.accept("no");
        in.next();
      } else if (in.accept("not", "valid")) {
        constraint.validated = false;
      } else if (!acceptTiming(in, constraint) && !in.accept("nulls", "distinct")) {
        return;
      }
    }
  }
}
