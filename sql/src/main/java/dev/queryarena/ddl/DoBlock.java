package dev.queryarena.ddl;

import static dev.queryarena.ddl.Phrases.sees;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.queryarena.InputException;
import dev.queryarena.ddl.Procedure.Action;
import dev.queryarena.ddl.Procedure.Guard;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Token;
import dev.queryarena.sql.syntax.Token.Kind;
import dev.queryarena.sql.syntax.Tokens;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Follows a DO block as migrations write them: DDL that is guarded by a look into the catalogs, or
 * by a handler. Where it cannot tell what runs, the tables concerned become uncertain.
 */
final class DoBlock {
  /** The columns of the catalogs that hold names, by the kind of object. */
  private static final Map<String, String> NAME_COLUMNS =
      Map.ofEntries(
          Map.entry("nspname", "namespace"),
          Map.entry("schemaname", "namespace"),
          Map.entry("table_schema", "namespace"),
          Map.entry("constraint_schema", "namespace"),
          Map.entry("relname", "table"),
          Map.entry("tablename", "table"),
          Map.entry("table_name", "table"),
          Map.entry("conrelid", "table"),
          Map.entry("attrelid", "table"),
          Map.entry("tgrelid", "table"),
          Map.entry("attname", "column"),
          Map.entry("column_name", "column"),
          Map.entry("conname", "constraint"),
          Map.entry("constraint_name", "constraint"),
          Map.entry("indexname", "constraint"),
          Map.entry("tgname", "hook"),
          Map.entry("policyname", "hook"),
          Map.entry("typname", "type"),
          Map.entry("enumtypid", "type"),
          Map.entry("enumlabel", "label"));

  private static final Set<String> BEYOND_NAMES =
      Set.of("or", "not", "in", "like", "is", "<>", "<", ">", "~");

  private final SchemaDraft schema;
  private final Consumer<Script.Part> reader;

  /** A condition has the value that it had when its IF was reached. */
  private final IdentityHashMap<Script.Part, Optional<Boolean>> values = new IdentityHashMap<>();

  DoBlock(SchemaDraft schema, Consumer<Script.Part> reader) {
    this.schema = schema;
    this.reader = reader;
  }

  void run(Script.Part body) {
    List<Action> actions;
    try {
      actions = Procedure.actions(body);
    } catch (SqlError e) {
      unread(body, body.text());
      return;
    }
    boolean outer = schema.uncertain;
    for (Action action : actions) {
      List<Optional<Boolean>> met = action.guards().stream().map(this::isMet).toList();
      if (action.handler() || met.contains(Optional.of(false))) {
        continue;
      }
      schema.uncertain = outer || met.contains(Optional.<Boolean>empty());
      if (Tokens.of(action.statement().text()).at("return") && !schema.uncertain) {
        break;
      }
      run(action.statement(), actions.stream().anyMatch(Action::handler));
    }
    schema.uncertain = outer;
  }

  private void run(Script.Part statement, boolean caught) {
    Tokens in = Tokens.of(statement.text());
    if (sees(in, "create", "alter", "drop")) {
      try {
        reader.accept(statement);
      } catch (InputException e) {
        if (!caught && !schema.uncertain) {
          throw e;
        }
      }
    } else if (in.accept("execute")) {
      boolean constant = in.peek().kind() == Kind.STRING && in.peek(1).kind() == Kind.END;
      String template =
          String.join(
              " x ",
              Phrases.rest(in).stream()
                  .filter(token -> token.kind() == Kind.STRING)
                  .map(Token::text)
                  .toList());
      if (constant) {
        Script.split(new Script.Part(template, statement.line()), schema.source)
            .forEach(part -> run(part, caught));
      } else if (!isHarmless(template)) {
        unread(statement, template);
      }
    }
  }

  /** Whether a statement that is put together at run time leaves the allowed rows as they are. */
  private static boolean isHarmless(String template) {
    List<String> words = Phrases.looseWords(template);
    return !words.isEmpty()
        && (!List.of("create", "alter", "drop").contains(words.get(0))
            || Stream.of("owner", "role", "user", "policy", "security", "sequence", "publication")
                .anyMatch(words::contains)
            || (words.contains("trigger") && !words.contains("insert"))
            || (words.contains("index") && !words.contains("unique")));
  }

  private void unread(Script.Part code, String text) {
    schema.caveat(
        code.line(), "this procedural code is not followed, so what it defines is missing");
    List<String> words = Phrases.looseWords(text);
    List<TableDraft> tables = schema.all(TableDraft.class);
    List<TableDraft> named =
        tables.stream().filter(table -> words.contains(table.name.name())).toList();
    (named.isEmpty() ? tables : named).forEach(table -> table.uncertainSince = code.line());
  }

  private Optional<Boolean> isMet(Guard guard) {
    return values
        .computeIfAbsent(guard.condition(), condition -> value(Tokens.of(condition.text())))
        .map(value -> value == guard.holds());
  }

  /** Knows {@code [NOT] EXISTS (...)} and {@code to_regclass(...) IS [NOT] NULL}, joined by AND. */
  private Optional<Boolean> value(Tokens in) {
    boolean all = true;
    do {
      ListMultimap<String, String> names = ArrayListMultimap.create();
      boolean negated = in.accept("not");
      if (in.at("exists", "(") && in.accept("exists")) {
        if (!readNames(Tokens.of(Phrases.group(in)), names)) {
          return Optional.empty();
        }
      } else if (sees(in, "to_regclass (", "to_regtype (") && in.peek(2).kind() == Kind.STRING) {
        putObject(in.next().is("to_regclass") ? "table" : "type", in.peek(1).text(), names);
        Phrases.skip(in);
        negated ^= in.at("is", "null");
        Phrases.accept(in, "is null", "is not null");
      } else {
        return Optional.empty();
      }
      all &= exists(names) != negated;
    } while (in.accept("and"));
    return in.atEnd() ? Optional.of(all) : Optional.empty();
  }

  /** Collects each {@code column = 'name'}; false if the query asks for more than names. */
  private static boolean readNames(Tokens in, ListMultimap<String, String> names) {
    while (!in.atEnd()) {
      Token token = in.next();
      if (token.kind() == Kind.STRING) {
        String kind = in.peek(-2).is("=") ? NAME_COLUMNS.get(in.peek(-3).text()) : null;
        if (kind == null) {
          return false;
        } else if (in.at("::", "regclass") || in.at("::", "regtype")) {
          putObject(kind, token.text(), names);
        } else {
          names.put(kind, token.text());
        }
      } else if (token.kind() != Kind.QUOTED_NAME && BEYOND_NAMES.contains(token.text())) {
        return false;
      }
    }
    return !Set.of("namespace").containsAll(names.keySet());
  }

  private static void putObject(String kind, String text, ListMultimap<String, String> names) {
    Name name = Name.read(Tokens.of(text));
    names.put(kind, name.last());
    if (name.qualifier() != null) {
      names.put("namespace", name.qualifier());
    }
  }

  private boolean exists(ListMultimap<String, String> names) {
    return schema.all(Declared.class).stream()
        .filter(object -> names.get("namespace").stream().allMatch(object.name.namespace()::equals))
        .anyMatch(
            object -> {
              ListMultimap<String, String> has = ArrayListMultimap.create();
              has.putAll("namespace", names.get("namespace"));
              if (object instanceof TypeDraft type) {
                has.put("type", type.name.name());
                has.putAll("label", type.labelTexts());
              } else if (object instanceof TableDraft table && !table.outside) {
                has.put("table", table.name.name());
                table.columns.forEach(column -> has.put("column", column.name));
                table.hooks.forEach(hook -> has.put("hook", hook.name));
                table.constraints.forEach(constraint -> has.put("constraint", constraint.name));
                // pg_class lists indexes too.
                has.putAll("table", has.get("constraint"));
              }
              return has.entries().containsAll(names.entries());
            });
  }
}
