package dev.queryarena.sql.syntax;

/**
 * A word or sign of SQL, and its place in the text.
 *
 * @param text what it stands for: a word in lower case, a name or string without quotes and escapes
 */
public record Token(Kind kind, String text, int start, int end) {
  /** The sorts of token. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    BITS,
    NUMBER,
    PARAMETER,
    OPERATOR,
    PUNCTUATION,
    END
  }

  /** Whether it is this keyword, given in lower case, or this sign. */
  public boolean is(String wordOrSign) {
    return text.equals(wordOrSign)
        && (kind == Kind.WORD || kind == Kind.OPERATOR || kind == Kind.PUNCTUATION);
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  /** The keyword that it may be; empty for anything but an unquoted word. */
  public String word() {
    return kind == Kind.WORD ? text : "";
  }
}
