package dev.queryarena.ddl;

import static dev.queryarena.ddl.Phrases.accept;
import static dev.queryarena.ddl.Phrases.sees;

import dev.queryarena.ddl.ConstraintDraft.Sort;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.Tokens;
import java.util.List;
import java.util.function.Predicate;

/** Reads and applies the actions of ALTER TABLE, ALTER VIEW and ALTER DOMAIN. */
final class TableChanges {
  private static final String[] HARMLESS = {
    "owner to", "cluster on", "replica identity", "set", "reset", "options", "of", "not of"
  };

  private final SchemaDraft schema;
  private final TableDraft table;
  private final boolean only;

  /** The tables that a change of a column or a check applies to. */
  private final List<TableDraft> family;

  TableChanges(SchemaDraft schema, TableDraft table, boolean only) {
    this.schema = schema;
    this.table = table;
    this.only = only;
    this.family = only ? List.of(table) : table.family(schema);
  }

  void ofTable(Tokens in) {
    if (schema.acceptNewName(in, table)) {
      return;
    }
    // As in PostgreSQL, a constraint may name a column that a later action adds.
    TableReader additions = new TableReader(schema, table);
    do {
      action(in, additions);
    } while (in.accept(","));
    if (!in.atEnd()) {
      throw Phrases.expected(in, "a comma or a semicolon");
    }
    additions.finish(false, only);
  }

  void ofDomain(Tokens in) {
    TableReader additions = new TableReader(schema, table);
    if (in.accept("add")) {
      additions.columnOptions(in, table.column("value"));
    } else if (sees(in, "set not null", "drop not null", "set default", "drop default")) {
      alterColumn(in, table.column("value"), additions);
    } else {
      action(in, additions);
    }
    additions.finish(false, true);
  }

  private void action(Tokens in, TableReader additions) {
    if (accept(in, HARMLESS)) {
      Phrases.item(in);
    } else if (in.accept("add")) {
      in.accept("column");
      if (in.accept("if", "not", "exists") && table.find(in.peek().text()) != null) {
        Phrases.item(in);
      } else {
        additions.element(in);
      }
    } else if (accept(
        in, "drop constraint", "rename constraint", "validate constraint", "alter constraint")) {
      constraint(in, in.peek(-2).text());
    } else if (accept(in, "alter column", "alter")) {
      alterColumn(in, table.column(in.label()), additions);
    } else if (accept(in, "drop column", "drop")) {
      if (!in.accept("if", "exists") || table.find(in.peek().text()) != null) {
        dropColumn(table, table.column(in.label()));
      }
      Phrases.item(in);
    } else if (accept(in, "rename column", "rename")) {
      renameColumn(in);
    } else if (sees(in, "enable", "disable", "force", "no force")) {
      Hook.switchOnOrOff(in, table);
    } else {
      relatives(in);
    }
  }

  private void relatives(Tokens in) {
    if (in.accept("attach", "partition")) {
      TableDraft partition = schema.table(in);
      TableReader.bounds(in, table, partition, schema);
      partition.inherit(table, schema);
    } else if (in.accept("detach", "partition")) {
      TableDraft partition = schema.table(in);
      leave(partition, table);
      partition.bounds = null;
      table.constraints.stream()
          .filter(key -> !key.isHandedDown())
          .filter(key -> key.sort != Sort.PRIMARY_KEY || partition.primaryKey().isEmpty())
          .forEach(key -> partition.constraints.add(key.over(partition)));
      Phrases.item(in);
    } else if (in.accept("inherit")) {
      table.inherit(schema.table(in), schema);
    } else if (in.accept("no", "inherit")) {
      leave(table, schema.table(in));
    } else {
      throw Phrases.expected(in, "an action such as ADD, DROP, ALTER or RENAME");
    }
  }

  private static void leave(TableDraft heir, TableDraft parent) {
    heir.parents.remove(parent);
    heir.columns.forEach(column -> column.inherited &= parent.find(column.name) == null);
  }

  private void constraint(Tokens in, String verb) {
    boolean optional = in.accept("if", "exists");
    String name = in.label();
    List<ConstraintDraft> own =
        table.constraints.stream().filter(c -> !c.isIndex() && c.name.equals(name)).toList();
    if (own.isEmpty() && !optional) {
      throw in.invalid("the table " + table + " has no constraint " + name);
    }
    Predicate<ConstraintDraft> meant =
        c -> own.contains(c) || (!own.isEmpty() && c.inherited && c.name.equals(name));
    int start = in.mark();
    for (TableDraft member : family) {
      for (ConstraintDraft constraint : member.constraints.stream().filter(meant).toList()) {
        in.reset(start);
        switch (verb) {
          case "drop" -> member.constraints.remove(constraint);
          case "validate" -> constraint.validated = true;
          case "rename" -> {
            in.expect("to");
            constraint.name = in.label();
          }
          default -> {
            ConstraintReader.options(in, constraint);
            // Turning enforcement on checks the rows.
            constraint.validated |= in.peek(-1).is("enforced");
          }
        }
      }
    }
    if (Phrases.item(in).equalsIgnoreCase("cascade")) {
      own.stream()
          .filter(ConstraintDraft::isUnique)
          .forEach(key -> schema.dropReferences(table, key));
    }
  }

  private void dropColumn(TableDraft owner, ColumnDraft column) {
    schema.drop(owner, column);
    for (TableDraft heir : owner.children(schema)) {
      ColumnDraft copy = heir.find(column.name);
      if (copy != null
          && heir.parents.stream().allMatch(parent -> parent.find(column.name) == null)) {
        copy.inherited &= !only;
        if (copy.inherited || heir.bounds != null) {
          dropColumn(heir, copy);
        }
      }
    }
  }

  private void renameColumn(Tokens in) {
    String old = in.label();
    in.expect("to");
    String name = in.label();
    if (table.find(name) != null) {
      throw in.invalid("the table " + table + " has two columns named " + name);
    }
    family.forEach(member -> member.column(old).name = name);
  }

  private void alterColumn(Tokens in, ColumnDraft column, TableReader additions) {
    List<ColumnDraft> copies = family.stream().map(member -> member.column(column.name)).toList();
    if (in.accept("set", "not", "null")) {
      additions.requireValue(column.name, schema.line(in));
    } else if (in.accept("drop", "not", "null")) {
      for (TableDraft member : family) {
        member.constraints.removeIf(
            c -> c.sort == Sort.NOT_NULL && c.uses(member.column(column.name)));
      }
    } else if (accept(in, "set data type", "type")) {
      int line = schema.line(in);
      TypeDraft.Usage type = new TypeReader(schema).read(in);
      String collation = in.accept("collate") ? Name.read(in).last() : "";
      for (ColumnDraft copy : copies) {
        copy.type = type;
        copy.line = line;
        copy.collation = collation;
      }
    } else if (in.accept("add", "generated")) {
      additions.generation(in, column);
    } else if (in.accept("set", "expression", "as")) {
      additions.computeAs(in, column);
    } else if (in.accept("drop", "expression")) {
      copies.forEach(copy -> copy.generatedAs = null);
    } else if (sees(in, "set generated", "drop identity")) {
      column.alwaysIdentity = in.peek(2).is("always");
    } else if (!sees(in, "set", "reset", "restart", "drop default", "options")) {
      throw Phrases.expected(in, "SET, DROP, TYPE or ADD GENERATED");
    }
    Phrases.item(in);
  }
}
