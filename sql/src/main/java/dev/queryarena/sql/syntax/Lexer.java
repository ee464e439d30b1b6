package dev.queryarena.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.queryarena.sql.syntax.Token.Kind;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts text into tokens as PostgreSQL does ("Lexical Structure" in its manual). */
public final class Lexer {
  private static final int NAME_BYTES = 63;
  private static final String OPERATOR_SIGNS = "+-*/<>=~!@#%^&|`?";
  private static final Pattern NUMBER =
      Pattern.compile(
          "0[xX](?:_?\\p{XDigit})++|0[oO](?:_?[0-7])++|0[bB](?:_?[01])++"
              + "|(?:#(?:\\.(?!\\.)#?)?|\\.#)(?:[eE][-+]?#)?"
                  .replace("#", "(?:\\d++(?:_\\d++)*+)"));
  private static final Pattern DOLLAR_TAG =
      Pattern.compile("\\$(?:[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+)?\\$");
  private static final Pattern CONTINUATION =
      Pattern.compile("(?:[ \\t\\f]|--[^\\n\\r]*+)*+[\\n\\r](?:\\s|--[^\\n\\r]*+)*+'");
  private static final Pattern UESCAPE = Pattern.compile("(?i)\\s*+uescape\\s*+'([^'])'");

  private final String text;
  private int at;

  public Lexer(String text) {
    this.text = text;
  }

  /** Goes on from an offset, past text that is not SQL. */
  public void skipTo(int offset) {
    at = offset;
  }

  /**
   * The next token; at the end of the text, always {@link Kind#END}.
   *
   * @throws SqlError at a quote or comment that is never closed, or a malformed constant
   */
  public Token next() {
    skipBlanksAndComments();
    int start = at;
    try {
      return at == text.length() ? token(Kind.END, "", start) : read(start);
    } catch (SqlError e) {
      throw e.at(start);
    }
  }

  private Token read(int start) {
    char first = Ascii.toLowerCase(peek(0));
    if (first == '\'') {
      return token(Kind.STRING, quoted('\'', false), start);
    } else if (first == '"') {
      return quotedName(quoted('"', false), start);
    } else if (peek(1) == '\'' && "ebxn".indexOf(first) >= 0) {
      at++;
      return switch (first) {
        case 'e' -> token(Kind.STRING, Escapes.backslashes(quoted('\'', true)), start);
        case 'n' -> token(Kind.WORD, "nchar", start);
        default -> token(Kind.BITS, first + quoted('\'', false), start);
      };
    } else if (first == 'u' && peek(1) == '&' && (peek(2) == '\'' || peek(2) == '"')) {
      return unicodeQuoted(start);
    } else if (isLetter(first)) {
      while (isLetter(peek(0)) || isDigit(peek(0)) || peek(0) == '$') {
        at++;
      }
      return token(Kind.WORD, truncated(Ascii.toLowerCase(text.substring(start, at))), start);
    } else if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
      return token(Kind.NUMBER, number(), start);
    } else if (first == '$' && isDigit(peek(1))) {
      at++;
      return token(Kind.PARAMETER, number(), start);
    } else if (first == '$' && skip(DOLLAR_TAG)) {
      return dollarQuoted(start);
    } else if (OPERATOR_SIGNS.indexOf(first) >= 0) {
      return operator(start);
    }
    at += first == ':' && (peek(1) == ':' || peek(1) == '=') ? 2 : 1;
    return token(Kind.PUNCTUATION, text.substring(start, at), start);
  }

  private void skipBlanksAndComments() {
    while (true) {
      if (peek(0) == ' ' || (peek(0) >= '\t' && peek(0) <= '\r')) {
        at++;
      } else if (text.startsWith("--", at)) {
        while (at < text.length() && peek(0) != '\n' && peek(0) != '\r') {
          at++;
        }
      } else if (text.startsWith("/*", at)) {
        skipBlockComment();
      } else {
        return;
      }
    }
  }

  private void skipBlockComment() {
    int start = at;
    int open = 0;
    do {
      if (at >= text.length()) {
        throw SqlError.invalid("this comment is never closed").at(start);
      }
      int change = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      open += change;
      at += change == 0 ? 1 : 2;
    } while (open > 0);
  }

  /** Strings that only blanks with a line break part are one string. */
  private String quoted(char quote, boolean backslashes) {
    StringBuilder content = new StringBuilder();
    at++;
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == '\0') {
        throw SqlError.invalid("SQL cannot hold the character U+0000");
      } else if (c == '\\' && backslashes && at < text.length()) {
        content.append(c).append(text.charAt(at++));
      } else if (c != quote) {
        content.append(c);
      } else if (peek(0) == quote) {
        content.append(text.charAt(at++));
      } else if (quote == '"' || !skip(CONTINUATION)) {
        return content.toString();
      }
    }
    throw SqlError.invalid("this quote is never closed");
  }

  private Token unicodeQuoted(int start) {
    at += 2;
    char quote = peek(0);
    String content = quoted(quote, false);
    content = Escapes.unicode(content, skip(UESCAPE) ? text.charAt(at - 2) : '\\');
    return quote == '"' ? quotedName(content, start) : token(Kind.STRING, content, start);
  }

  private Token quotedName(String name, int start) {
    if (name.isEmpty()) {
      throw SqlError.invalid("a quoted name cannot be empty");
    }
    return token(Kind.QUOTED_NAME, truncated(name), start);
  }

  private Token dollarQuoted(int start) {
    String tag = text.substring(start, at);
    int close = text.indexOf(tag, at);
    if (close < 0) {
      throw SqlError.invalid("this quote is never closed");
    }
    String content = text.substring(at, close);
    at = close + tag.length();
    return token(Kind.STRING, content, start);
  }

  /** In decimal digits, without separators. */
  private String number() {
    int start = at;
    if (!skip(NUMBER) || isLetter(peek(0))) {
      throw SqlError.invalid("a number runs into a name: put a blank between them");
    }
    String digits = text.substring(start, at).replace("_", "");
    int radix =
        digits.length() < 3
            ? 10
            : switch (Ascii.toLowerCase(digits.charAt(1))) {
              case 'x' -> 16;
              case 'o' -> 8;
              case 'b' -> 2;
              default -> 10;
            };
    return radix == 10 ? digits : new BigInteger(digits.substring(2), radix).toString();
  }

  private Token operator(int start) {
    boolean mayEndInSign = false;
    while (OPERATOR_SIGNS.indexOf(peek(0)) >= 0
        && !text.startsWith("--", at)
        && !text.startsWith("/*", at)) {
      mayEndInSign |= "~!@#%^&|`?".indexOf(text.charAt(at++)) >= 0;
    }
    // So that a<-1 compares with a negative number.
    while (!mayEndInSign && at > start + 1 && (peek(-1) == '+' || peek(-1) == '-')) {
      at--;
    }
    String symbol = text.substring(start, at);
    if (symbol.length() > NAME_BYTES) {
      throw SqlError.invalid("this operator is too long");
    }
    return token(
        symbol.equals("=>") ? Kind.PUNCTUATION : Kind.OPERATOR,
        symbol.equals("!=") ? "<>" : symbol,
        start);
  }

  private boolean skip(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    boolean found = matcher.lookingAt();
    at = found ? matcher.end() : at;
    return found;
  }

  private Token token(Kind kind, String value, int start) {
    return new Token(kind, value, start, at);
  }

  private char peek(int ahead) {
    return at + ahead < text.length() ? text.charAt(at + ahead) : '\0';
  }

  private static boolean isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c > 127;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static String truncated(String name) {
    String kept = name.length() > NAME_BYTES ? name.substring(0, NAME_BYTES) : name;
    while (kept.length() > NAME_BYTES / 3 && kept.getBytes(UTF_8).length > NAME_BYTES) {
      kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
    }
    return kept;
  }
}
