package dev.queryarena.sql.syntax;

import dev.queryarena.InputException;
import java.util.Set;

/** SQL that PostgreSQL rejects, or that is not taken here although PostgreSQL might run it. */
public final class SqlError extends InputException {
  private static final long serialVersionUID = 1;
  private static final int NOWHERE = -1;
  private static final Set<Byte> DECEIVING =
      Set.of(
          Character.SPACE_SEPARATOR,
          Character.FORMAT,
          Character.INITIAL_QUOTE_PUNCTUATION,
          Character.FINAL_QUOTE_PUNCTUATION);

  private final boolean refused;
  private final int offset;

  private SqlError(String message, boolean refused, int offset) {
    super(message);
    this.refused = refused;
    this.offset = offset;
  }

  /** PostgreSQL rejects it. */
  public static SqlError invalid(String message) {
    return new SqlError(message, false, NOWHERE);
  }

  /** It is not one read-only query within the limits, or the model cannot say what it means. */
  public static SqlError refused(String message) {
    return new SqlError(message, true, NOWHERE);
  }

  /** This error at an offset of the text, unless it has a place already. */
  public SqlError at(int where) {
    return offset == NOWHERE ? new SqlError(cause(), refused, where) : this;
  }

  public boolean isRefused() {
    return refused;
  }

  /** The line of the text that is at fault, counted from 1. */
  public int line(String text) {
    return 1 + (int) text.chars().limit(Math.max(offset, 0)).filter(c -> c == '\n').count();
  }

  /** The message with its line and column in the text, and any character there that deceives. */
  public String describe(String text) {
    return (offset == NOWHERE ? "" : place(text) + ": ") + cause() + (refused ? "" : hint(text));
  }

  public String cause() {
    return String.valueOf(getMessage());
  }

  private String place(String text) {
    return "line " + line(text) + ", column " + (offset - text.lastIndexOf('\n', offset - 1));
  }

  /** PostgreSQL takes the blanks and quotes of a word processor or web page for part of a name. */
  private static String hint(String text) {
    Lexer lexer = new Lexer(text);
    try {
      for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
        for (int i = token.start(); token.kind() == Token.Kind.WORD && i < token.end(); i++) {
          int c = text.charAt(i);
          if (DECEIVING.contains((byte) Character.getType(c))) {
            return "; at %s: U+%04X (%s) is not SQL"
                .formatted(invalid("").at(i).place(text), c, Character.getName(c));
          }
        }
      }
      return "";
    } catch (SqlError unclosed) {
      return "";
    }
  }
}
