package dev.queryarena.ddl;

import static dev.queryarena.ddl.Phrases.accept;

import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.Tokens;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trigger, a rule or a policy of a table. */
final class Hook {
  /** The keyword of its kind. */
  final String kind;

  final int line;
  String name;
  boolean enabled = true;

  /** Whether it has a say when a row is inserted or, for a policy, when one is read. */
  boolean applies;

  /** A trigger that may change or skip the row. */
  boolean before;

  /** A policy that rows must pass whatever others let through. */
  boolean restrictive;

  /** A trigger's WHEN or a policy's USING; empty if it has none. */
  String condition = "";

  @Nullable FunctionDraft function;

  /** The column that a trigger of PostgreSQL's own for text search fills. */
  String searchColumn = "";

  private Hook(String kind, String name, int line) {
    this.kind = kind;
    this.name = name;
    this.line = line;
  }

  /** Reads what follows CREATE TRIGGER, CREATE RULE or CREATE POLICY. */
  static void create(Tokens in, String kind, SchemaDraft schema) {
    Hook hook = new Hook(kind, in.label(), schema.line(in));
    List<String> events = Phrases.words(Phrases.until(in, kind.equals("rule") ? "to" : "on"));
    in.next();
    TableDraft table = schema.tableOrOutside(in);
    hook.applies = kind.equals("policy") || events.contains("insert");
    hook.before = events.contains("before");
    while (!in.atEnd() && !kind.equals("rule")) {
      if (accept(in, "when", "using")) {
        hook.condition = Phrases.group(in);
      } else if (accept(in, "execute function", "execute procedure")) {
        Name function = Name.read(in);
        hook.function = schema.findAnywhere(function, FunctionDraft.class);
        hook.searchColumn =
            function.last().startsWith("tsvector_update_trigger") ? in.peek(1).text() : "";
      } else {
        hook.restrictive |= in.at("restrictive");
        hook.applies &= !Phrases.sees(in, "for insert", "for update", "for delete");
        Phrases.skip(in);
      }
    }
    table.hooks.removeIf(other -> other.is(kind, hook.name));
    table.hooks.add(hook);
  }

  /** Reads what follows the keyword in DROP or ALTER. */
  static void change(Tokens in, String kind, boolean drop, SchemaDraft schema) {
    in.accept("if", "exists");
    String name = in.label();
    in.expect("on");
    TableDraft table = schema.findAnywhere(Name.read(in), TableDraft.class);
    Hook hook =
        table == null
            ? null
            : table.hooks.stream().filter(own -> own.is(kind, name)).findFirst().orElse(null);
    if (table == null || hook == null) {
      return;
    }
    if (drop) {
      table.hooks.remove(hook);
    } else if (in.accept("rename", "to")) {
      hook.name = in.label();
    } else {
      Phrases.until(in, "using");
      hook.condition = in.accept("using") ? Phrases.group(in) : hook.condition;
    }
  }

  /** Reads an action of ALTER TABLE that starts with ENABLE, DISABLE, FORCE or NO FORCE. */
  static void switchOnOrOff(Tokens in, TableDraft table) {
    boolean on = in.accept("force") || (in.accept("enable") && !in.accept("replica"));
    boolean forced = in.peek(-1).is("force") || in.accept("no", "force");
    accept(in, "disable", "always");
    if (!in.accept("row", "level", "security")) {
      String kind = in.label();
      boolean every = in.at("all") || in.at("user");
      String name = in.label();
      table.hooks.stream()
          .filter(hook -> hook.is(kind, every ? hook.name : name))
          .forEach(hook -> hook.enabled = on);
    } else if (forced) {
      table.securesOwner = on;
    } else {
      table.rowSecurity = on;
    }
  }

  private boolean is(String otherKind, String otherName) {
    return kind.equals(otherKind) && name.equals(otherName);
  }
}
