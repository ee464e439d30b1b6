package dev.queryarena.sql.syntax;

import dev.queryarena.sql.syntax.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A reader's place among the tokens of one statement. */
public final class Tokens {
  private final String text;
  private final List<Token> tokens;
  private final int[] closers;
  private int position;
  private int depth;

  /** Whether an operator that has been read names the schema of its extension. */
  boolean qualifiesOperator;

  /** The names in FROM, and those of the functions called, that have been read. */
  final List<Name> tables = new ArrayList<>();

  final List<Name> functions = new ArrayList<>();

  /** Reads the given tokens of the text, of which the last is {@link Kind#END}. */
  public Tokens(String text, List<Token> tokens) {
    this.text = text;
    this.tokens = tokens;
    this.closers = new int[tokens.size()];
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < closers.length; i++) {
      Token token = tokens.get(i);
      closers[i] = closers.length - 1;
      if (token.is("(") || token.is("[")) {
        open.push(i);
      } else if ((token.is(")") || token.is("]")) && !open.isEmpty()) {
        closers[open.pop()] = i;
      }
      if (open.size() > QueryLimits.NESTING) {
        throw SqlError.refused(
                "parentheses nest more than " + QueryLimits.NESTING + " deep, which is the limit")
            .at(token.start());
      }
    }
  }

  public static Tokens of(String text) {
    Lexer lexer = new Lexer(text);
    List<Token> tokens = new ArrayList<>();
    do {
      tokens.add(lexer.next());
    } while (tokens.get(tokens.size() - 1).kind() != Kind.END);
    return new Tokens(text, tokens);
  }

  public Token peek() {
    return tokens.get(position);
  }

  /** A token further on or, for a negative count, one that has been read. */
  public Token peek(int ahead) {
    return tokens.get(Math.max(0, Math.min(position + ahead, tokens.size() - 1)));
  }

  public Token next() {
    Token token = peek();
    position = Math.min(position + 1, tokens.size() - 1);
    return token;
  }

  /** Where the next token starts in the text. */
  public int offset() {
    return peek().start();
  }

  public boolean atEnd() {
    return peek().kind() == Kind.END;
  }

  /** Whether these keywords or signs come next, in this order. */
  public boolean at(String... sequence) {
    for (int i = 0; i < sequence.length; i++) {
      if (!peek(i).is(sequence[i])) {
        return false;
      }
    }
    return true;
  }

  /** Reads these keywords or signs if they come next. */
  public boolean accept(String... sequence) {
    boolean found = at(sequence);
    position += found ? sequence.length : 0;
    return found;
  }

  public void expect(String... sequence) {
    for (String expected : sequence) {
      if (!accept(expected)) {
        throw unexpected();
      }
    }
  }

  /** The name of a table, a column or an alias. */
  public String name() {
    if (!Keywords.canNameColumn(peek())) {
      throw unexpected();
    }
    return next().text();
  }

  /** A name where even a reserved word is one: after AS or a dot. */
  public String label() {
    if (!peek().isName()) {
      throw unexpected();
    }
    return next().text();
  }

  /** The text of the next token, which must be of this kind. */
  public String take(Kind kind) {
    if (peek().kind() != kind) {
      throw unexpected();
    }
    return next().text();
  }

  /** One item or more, with commas between them. */
  public <T> List<T> list(Function<Tokens, T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.apply(this));
    } while (accept(","));
    return items;
  }

  public <T> T parenthesized(Function<Tokens, T> content) {
    expect("(");
    T read = content.apply(this);
    expect(")");
    return read;
  }

  public <T> List<T> parenthesizedList(Function<Tokens, T> item) {
    return parenthesized(in -> list(item));
  }

  /** How far ahead the parenthesis that opens so far ahead is closed. */
  public int closer(int ahead) {
    return closers[position + ahead] - position;
  }

  /** The place, for {@link #reset}. */
  public int mark() {
    return position;
  }

  public void reset(int mark) {
    position = mark;
  }

  /** The text of the tokens that have been read since a {@link #mark}. */
  public String since(int mark) {
    return mark == position ? "" : text.substring(tokens.get(mark).start(), peek(-1).end());
  }

  /** Reads a part that may hold others of its kind without any parenthesis. */
  public <T> T nested(Supplier<T> part) {
    if (++depth > QueryLimits.TREE_DEPTH) {
      throw QueryLimits.tooDeep().at(offset());
    }
    T read = part.get();
    depth--;
    return read;
  }

  public SqlError unexpected() {
    String found = text.substring(offset(), Math.min(peek().end(), offset() + 40));
    return invalid(
        atEnd()
            ? "syntax error: the text ends too early"
            : "syntax error at or near \"" + found + '"');
  }

  public SqlError invalid(String message) {
    return SqlError.invalid(message).at(offset());
  }

  public SqlError refused(String message) {
    return SqlError.refused(message).at(offset());
  }
}
