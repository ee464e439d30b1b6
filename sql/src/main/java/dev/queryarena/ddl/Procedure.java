package dev.queryarena.ddl;

import static dev.queryarena.ddl.Phrases.accept;
import static dev.queryarena.ddl.Phrases.sees;

import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads a body in PL/pgSQL as a list of simple statements, each with the conditions it runs under.
 */
final class Procedure {
  /**
   * A condition that must have, or must not have, the value true. Its text is empty where it is not
   * known: in a loop, a CASE or a handler of errors.
   */
  record Guard(Script.Part condition, boolean holds) {
    String sql() {
      return "(" + condition.text() + ") IS " + (holds ? "TRUE" : "NOT TRUE");
    }

    /** Conditions that together say the same, of which some may be known where others are not. */
    List<String> conjuncts() {
      Tokens in = Tokens.of(condition.text());
      List<String> parts = new ArrayList<>();
      do {
        parts.add(Phrases.until(in, "and", "or", "between", "case"));
      } while (in.accept("and"));
      return holds && in.atEnd()
          ? parts.stream().map(part -> "(" + part + ") IS TRUE").toList()
          : List.of(sql());
    }
  }

  /** A statement; one in a handler runs only after an error. */
  record Action(Script.Part statement, List<Guard> guards, boolean handler) {}

  private final Script.Part body;
  private final Tokens in;
  private final List<Action> actions = new ArrayList<>();
  private int handlers;

  private Procedure(Script.Part body) {
    this.body = body;
    this.in = Tokens.of(body.text());
  }

  /**
   * Reads a body.
   *
   * @throws dev.queryarena.sql.syntax.SqlError if it is no PL/pgSQL
   */
  static List<Action> actions(Script.Part body) {
    Procedure procedure = new Procedure(body);
    procedure.statements(List.of());
    return procedure.actions;
  }

  private void statements(List<Guard> guards) {
    while (!in.atEnd() && !sees(in, "end", "else", "elsif", "elseif", "when", "exception")) {
      in.nested(() -> statement(guards));
    }
  }

  private boolean statement(List<Guard> guards) {
    if (in.accept("<<")) {
      in.label();
      in.expect(">>");
    }
    List<Guard> unknown = with(guards, new Guard(new Script.Part("", body.line()), true));
    if (sees(in, "declare", "begin")) {
      Phrases.until(in, "begin");
      in.expect("begin");
      statements(guards);
      handlers++;
      in.accept("exception");
      branches(unknown);
      handlers--;
    } else if (in.accept("if")) {
      List<Guard> passed = guards;
      do {
        Script.Part condition = upTo("then");
        statements(with(passed, new Guard(condition, true)));
        passed = with(passed, new Guard(condition, false));
      } while (accept(in, "elsif", "elseif"));
      in.accept("else");
      statements(passed);
    } else if (in.accept("case")) {
      Phrases.until(in, "when");
      branches(unknown);
      in.accept("else");
      statements(unknown);
    } else if (sees(in, "for", "foreach", "while", "loop")) {
      upTo("loop");
      statements(unknown);
    } else {
      return actions.add(new Action(upTo(";"), guards, handlers > 0));
    }
    in.expect("end");
    Phrases.until(in, ";");
    return in.accept(";");
  }

  private void branches(List<Guard> guards) {
    while (in.accept("when")) {
      upTo("then");
      statements(guards);
    }
  }

  private Script.Part upTo(String end) {
    int line = body.lineAt(in.offset());
    String text = Phrases.until(in, end);
    in.expect(end);
    return new Script.Part(text, line);
  }

  private static List<Guard> with(List<Guard> guards, Guard more) {
    return Stream.concat(guards.stream(), Stream.of(more)).toList();
  }
}
