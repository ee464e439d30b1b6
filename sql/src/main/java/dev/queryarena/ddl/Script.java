package dev.queryarena.ddl;

import com.google.common.base.CharMatcher;
import dev.queryarena.InputException;
import dev.queryarena.sql.syntax.Lexer;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Token;
import dev.queryarena.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** Cuts a psql script into statements, leaving out psql's own commands and the data of COPY. */
final class Script {
  /** A statement without its semicolon, and the line on which it starts. */
  record Part(String text, int line) {
    int lineAt(int offset) {
      return line + lineBreaks(text, 0, offset);
    }
  }

  /** What editors and web pages put where a blank belongs. */
  private static final CharMatcher ODD_BLANKS =
      CharMatcher.whitespace()
          .and(CharMatcher.ascii().negate())
          .or(CharMatcher.anyOf("\uFEFF\u200B"));

  private final String original;
  private final String text;
  private final Lexer lexer;
  private int line;
  private int counted;

  private Script(Part whole) {
    original = whole.text();
    text = ODD_BLANKS.replaceFrom(original, ' ').replaceAll("\r(?!\n)", "\n");
    lexer = new Lexer(text);
    line = whole.line();
  }

  static List<Part> split(Part whole, Object source) {
    Script script = new Script(whole);
    try {
      return script.parts();
    } catch (SqlError e) {
      throw InputException.at(source, whole.line() - 1 + e.line(script.text), e.cause());
    }
  }

  private List<Part> parts() {
    List<Part> parts = new ArrayList<>();
    List<Token> tokens = new ArrayList<>();
    int depth = 0;
    // A BEGIN ATOMIC body has semicolons of its own, up to the END that closes no CASE.
    int blocks = 0;
    while (true) {
      Token token = lexer.next();
      if (token.kind() == Kind.END
          || token.is("\\")
          || (token.is(";") && blocks == 0 && (depth == 0 || !isRule(tokens)))) {
        if (!tokens.isEmpty()) {
          parts.add(part(tokens));
          skipData(tokens, token);
        }
        if (token.kind() == Kind.END) {
          return parts;
        } else if (token.is("\\")) {
          int end = text.indexOf('\n', token.end());
          lexer.skipTo(end < 0 ? text.length() : end);
        }
        tokens.clear();
        depth = 0;
      } else if (token.kind() == Kind.OPERATOR && token.text().contains("`")) {
        throw SqlError.invalid(
                "backticks are MySQL's; PostgreSQL quotes names with \"double quotes\"")
            .at(token.start());
      } else {
        depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        boolean afterBegin = !tokens.isEmpty() && tokens.get(tokens.size() - 1).is("begin");
        if ((afterBegin && token.is("atomic")) || (blocks > 0 && token.is("case"))) {
          blocks++;
        } else if (blocks > 0 && token.is("end")) {
          blocks--;
        }
        tokens.add(token);
      }
    }
  }

  /** A rule's actions are statements in parentheses. */
  private static boolean isRule(List<Token> statement) {
    return statement.stream().limit(4).anyMatch(token -> token.is("rule"));
  }

  private Part part(List<Token> tokens) {
    int start = tokens.get(0).start();
    StringBuilder statement = new StringBuilder();
    int copied = start;
    for (Token token : tokens) {
      boolean quoted = token.kind() == Kind.STRING || token.kind() == Kind.QUOTED_NAME;
      statement.append(text, copied, token.start());
      statement.append(quoted ? original : text, token.start(), token.end());
      copied = token.end();
    }
    line += lineBreaks(text, counted, start);
    counted = start;
    return new Part(statement.toString(), line);
  }

  private void skipData(List<Token> statement, Token end) {
    if (statement.get(0).is("copy") && statement.stream().anyMatch(token -> token.is("stdin"))) {
      int close = text.indexOf("\n\\.", end.end());
      if (close < 0) {
        throw SqlError.invalid("the data of COPY never ends").at(end.start());
      }
      lexer.skipTo(close + 3);
    }
  }

  private static int lineBreaks(String text, int from, int to) {
    return CharMatcher.is('\n').countIn(text.subSequence(from, to));
  }
}
