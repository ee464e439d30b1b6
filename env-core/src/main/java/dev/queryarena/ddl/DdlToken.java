package dev.queryarena.ddl;

import dev.queryarena.sql.syntax.SqlText;

/**
 * A word, name, literal or symbol of DDL.
 *
 * @param value a word in lower case; a quoted name or string without its quotes
 * @param spaced whether white space came before it
 */
record DdlToken(Kind kind, String value, int line, boolean spaced) {
  enum Kind {
    WORD,
    QUOTED,
    STRING,
    NUMBER,
    SYMBOL
  }

  /** Whether this is that keyword or symbol. */
  boolean is(String text) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && value.equals(text);
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED;
  }

  boolean opens() {
    return is("(") || is("[");
  }

  boolean closes() {
    return is(")") || is("]");
  }

  String sql() {
    return switch (kind) {
      case QUOTED -> SqlText.identifier(value);
      case STRING -> SqlText.literal(value);
      case WORD, NUMBER, SYMBOL -> value;
    };
  }
}
