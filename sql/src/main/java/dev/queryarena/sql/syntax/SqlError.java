package dev.queryarena.sql.syntax;

import dev.queryarena.InputException;

/** SQL that PostgreSQL rejects, or that is not taken here although PostgreSQL might run it. */
public final class SqlError extends InputException {
  private static final long serialVersionUID = 1;
  private static final int NOWHERE = -1;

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
    if (offset == NOWHERE) {
      return cause();
    }
    int column = offset - text.lastIndexOf('\n', offset - 1);
    return cause() + " (line " + line(text) + ", column " + column + ")" + hint(text);
  }

  public String cause() {
    return String.valueOf(getMessage());
  }

  /** PostgreSQL takes what a word processor or web page puts in for part of a name. */
  private String hint(String text) {
    for (int i = text.lastIndexOf('\n', offset - 1) + 1;
        i < text.length() && text.charAt(i) != '\n';
        i++) {
      char c = text.charAt(i);
      int type = Character.getType(c);
      if (type == Character.INITIAL_QUOTE_PUNCTUATION
          || type == Character.FINAL_QUOTE_PUNCTUATION) {
        return "; the line has the curly quote %c, where SQL needs a straight one".formatted(c);
      }
      if (c != ' ' && (type == Character.SPACE_SEPARATOR || type == Character.FORMAT)) {
        return "; the line has the invisible character U+%04X".formatted((int) c);
      }
    }
    return "";
  }
}
