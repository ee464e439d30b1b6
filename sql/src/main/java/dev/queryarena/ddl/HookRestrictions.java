package dev.queryarena.ddl;

import static dev.queryarena.ddl.Phrases.accept;
import static dev.queryarena.ddl.Phrases.sees;
import static dev.queryarena.sql.syntax.SqlText.identifier;
import static java.util.stream.Collectors.joining;

import dev.queryarena.ddl.ConstraintDraft.Sort;
import dev.queryarena.ddl.Procedure.Guard;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Restriction.Subject;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Works out what a table's triggers, rules and policies may do to rows that are inserted. No code
 * of theirs runs anywhere: what can be read as a condition becomes a query for rows that break it.
 */
final class HookRestrictions {
  private static final ColumnDef OPERATION =
      new ColumnDef("tg_op", ColumnType.of(Type.TEXT), false);

  /** Applied again, these change nothing. */
  private static final Set<String> TIDYING =
      Set.of(
          "lower",
          "upper",
          "btrim",
          "ltrim",
          "rtrim",
          "coalesce",
          "nullif",
          "abs",
          "round",
          "greatest",
          "least");

  private static final List<String> NOW =
      Phrases.looseWords(
          "now current_timestamp clock_timestamp localtimestamp timezone at time zone utc text");

  /** The columns that triggers set to the time. */
  private final List<Subject> stamps = new ArrayList<>();

  private final SchemaDraft draft;
  private final Schema schema;
  private final Leftovers leftovers;
  private final TableDraft table;
  private final List<ColumnDef> row;

  HookRestrictions(
      SchemaDraft draft,
      Schema schema,
      Leftovers leftovers,
      TableDraft table,
      List<ColumnDef> row) {
    this.draft = draft;
    this.schema = schema;
    this.leftovers = leftovers;
    this.table = table;
    this.row = row;
  }

  void addAll() {
    List<Hook> hooks = table.hooks.stream().filter(hook -> hook.enabled && hook.applies).toList();
    for (Hook hook : hooks.stream().filter(hook -> !hook.kind.equals("policy")).toList()) {
      String what = "the " + hook.kind + " " + hook.name + " of " + table;
      try {
        trigger(hook, what);
      } catch (SqlError e) {
        leftovers.miss(table, hook.line, what, e.cause(), 1);
      }
    }
    if (table.rowSecurity) {
      policies(hooks.stream().filter(hook -> hook.kind.equals("policy")).toList());
    }
  }

  /** Queries are taken to run as the table's owner, whom only FORCE keeps from any row. */
  private void policies(List<Hook> policies) {
    String what = "the row security of " + table;
    if (!table.securesOwner) {
      draft.caveat(table.line, what + " is left out, as it is for the table's owner");
      return;
    }
    String any =
        policies.stream()
            .filter(p -> !p.restrictive && !p.condition.isEmpty())
            .map(p -> " OR (" + p.condition + ")")
            .collect(joining("", "(FALSE", ")"));
    String all =
        policies.stream()
            .filter(p -> p.restrictive && !p.condition.isEmpty())
            .map(p -> " AND (" + p.condition + ")")
            .collect(joining());
    draft.caveat(table.line, "rows that " + what + " may hide are no evidence");
    leftovers.suspect(table, table.line, what, "(" + any + all + ") IS NOT TRUE");
  }

  private void trigger(Hook trigger, String what) {
    if (!trigger.searchColumn.isEmpty()) {
      assignment(trigger, what, List.of(), trigger.searchColumn, "");
      return;
    } else if (trigger.function == null || !trigger.function.language.equals("plpgsql")) {
      throw SqlError.refused("what it does is not known");
    }
    List<Guard> when =
        trigger.condition.isEmpty()
            ? List.of()
            : List.of(new Guard(new Script.Part(trigger.condition, 1), true));
    // What follows a RETURN runs only if that was not reached.
    List<Optional<String>> returned = new ArrayList<>();
    for (Procedure.Action action : Procedure.actions(new Script.Part(trigger.function.body, 1))) {
      List<Optional<String>> guards =
          Stream.concat(when.stream(), action.guards().stream())
              .flatMap(guard -> guard.conjuncts().stream())
              .map(part -> overNewRow(part).map(SqlPrinter::print))
              .toList();
      Tokens in = Tokens.of(action.statement().text());
      boolean returns = in.at("return");
      statement(in, trigger, what, Stream.concat(guards.stream(), returned.stream()).toList());
      if (returns) {
        returned.add(
            guards.contains(Optional.<String>empty())
                ? Optional.empty()
                : Optional.of("NOT (" + all(guards) + ")"));
      }
    }
  }

  private void statement(Tokens in, Hook trigger, String what, List<Optional<String>> guards) {
    if (in.accept("assert")) {
      List<Optional<String>> failing = new ArrayList<>(guards);
      failing.add(overNewRow("(" + Phrases.item(in) + ") IS NOT TRUE").map(SqlPrinter::print));
      forbid(trigger, what, failing, true);
    } else if (in.accept("raise")
        ? !sees(in, "debug", "log", "info", "notice", "warning")
        : trigger.before && sees(in, "return null", "return old")) {
      forbid(trigger, what, guards, true);
    } else if (in.accept("new", ".")) {
      String column = in.label();
      in.next();
      assignment(trigger, what, guards, column, Phrases.until(in));
    } else if (accept(in, "insert into", "update only", "update", "delete from")) {
      write(in, trigger, what, guards);
    } else if (sees(in, "execute", "call", "with", "merge", "truncate")
        || (in.at("perform") && !sees(in, "perform pg_notify"))) {
      forbid(trigger, what, guards, false);
    } else {
      Phrases.until(in, "into");
      while (!in.atEnd() && !in.at("from")) {
        if (in.accept("new", ".")) {
          assignment(trigger, what, guards, in.label(), "");
        } else {
          in.next();
        }
      }
    }
  }

  private void forbid(
      Hook trigger,
      String what,
      List<Optional<String>> guards,
      boolean certain,
      Subject... subjects) {
    if (certain && !guards.contains(Optional.<String>empty())) {
      leftovers.enforce(
          table,
          trigger.line,
          what,
          "SELECT 1 FROM " + leftovers.rowsOf(table) + " WHERE " + all(guards),
          subjects);
    } else {
      draft.caveat(
          trigger.line,
          what
              + " is not run, so rows that it may "
              + (subjects.length == 0 ? "refuse" : "change")
              + " are no evidence");
      leftovers.suspect(table, trigger.line, what, all(guards), subjects);
    }
  }

  /** A row that has the value already goes in unchanged. */
  private void assignment(
      Hook trigger, String what, List<Optional<String>> guards, String name, String value) {
    if (!trigger.before) {
      return;
    }
    ColumnDraft column = table.column(name);
    Subject subject = new Subject(leftovers.storedAs(table), name);
    List<String> words = Phrases.looseWords(value);
    if (!words.isEmpty()
        && NOW.containsAll(words)
        && words.stream().anyMatch(word -> word.contains("now") || word.contains("timestamp"))) {
      // The row may be from any time in the past, but two such columns keep an order.
      suspend(trigger);
      leftovers.suspect(
          table, trigger.line, what, "(" + identifier(name) + " <= now()) IS NOT TRUE", subject);
      stamps.stream()
          .filter(other -> !other.equals(subject))
          .forEach(other -> forbid(trigger, what, List.of(), false, other, subject));
      stamps.add(subject);
      return;
    }
    Optional<Expression> changes =
        overNewRow("new." + identifier(name) + " IS DISTINCT FROM (" + value + ")");
    List<Optional<String>> changing = new ArrayList<>(guards);
    changing.add(changes.map(SqlPrinter::print));
    boolean settles =
        overNewRow(value)
            .filter(
                assigned ->
                    Nodes.freeColumns(assigned).stream().noneMatch(read -> read.name().equals(name))
                        || assigned.all(Call.class).stream()
                            .allMatch(call -> TIDYING.contains(call.routine().name())))
            .isPresent();
    boolean constrained =
        table.constraints.stream()
            .anyMatch(c -> c.sort != Sort.NOT_NULL && c.sort != Sort.INDEX && c.uses(column));
    if (constrained) {
      forbid(trigger, what, changing, settles);
    } else {
      forbid(trigger, what, changing, settles, subject);
    }
  }

  /** Rows are loaded with the trigger off, so what it would keep in step is no evidence. */
  private void write(Tokens in, Hook trigger, String what, List<Optional<String>> guards) {
    boolean updates = in.peek(-1).is("update") || in.peek(-1).is("only");
    TableDraft target = draft.findAnywhere(Name.read(in), TableDraft.class);
    if (target == null) {
      return;
    }
    Phrases.until(in, "set");
    List<String> columns =
        updates && !in.peek(1).is("(") && in.accept("set")
            ? in.list(HookRestrictions::assigned)
            : List.of("");
    for (String column : columns) {
      forbid(
          trigger,
          what,
          guards,
          false,
          new Subject(leftovers.storedAs(table), ""),
          new Subject(leftovers.storedAs(target), column));
    }
    suspend(trigger);
  }

  private void suspend(Hook trigger) {
    String named = " TRIGGER " + identifier(trigger.name);
    leftovers.suspend(table, "TABLE " + table.name.sql(), "DISABLE" + named, "ENABLE" + named);
  }

  private static String assigned(Tokens in) {
    String column = in.label();
    Phrases.until(in, ",", "from", "where", "returning");
    return column;
  }

  /** Those that are known, which is true of no fewer rows than all together. */
  private static String all(List<Optional<String>> guards) {
    return guards.stream()
        .flatMap(Optional::stream)
        .map(guard -> " AND (" + guard + ")")
        .collect(joining("", "TRUE", ""));
  }

  /** Empty unless it depends on nothing but the columns of NEW. */
  private Optional<Expression> overNewRow(String text) {
    try {
      for (Tokens in = Tokens.of(text); !in.atEnd(); in.next()) {
        // Without NEW, the name of a column is that of a variable.
        if (in.peek().isName()
            && table.find(in.peek().text()) != null
            && !in.peek(-1).is(".")
            && !in.peek(1).is("(")
            && !in.peek(-1).is("::")) {
          return Optional.empty();
        }
      }
      Expression value =
          Rewording.expression(
              text, schema, "new", Stream.concat(row.stream(), Stream.of(OPERATION)).toList());
      return Optional.of(
              Nodes.transform(
                  value,
                  node ->
                      node instanceof Column column && column.name().equals(OPERATION.name())
                          ? new Literal(Type.TEXT, "INSERT")
                          : node))
          .filter(bound -> !Effects.readsClock(bound));
    } catch (SqlError e) {
      return Optional.empty();
    }
  }
}
