package dev.queryarena.ddl;

import com.google.common.base.Splitter;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Token;
import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Reads the many keyword phrases of DDL, each given as words with blanks between them. */
final class Phrases {
  private Phrases() {}

  static boolean sees(Tokens in, String... phrases) {
    return Arrays.stream(phrases).anyMatch(phrase -> in.at(phrase.split(" ")));
  }

  /** Reads the first of the phrases that comes next. */
  static boolean accept(Tokens in, String... phrases) {
    return Arrays.stream(phrases).anyMatch(phrase -> in.accept(phrase.split(" ")));
  }

  static boolean atItemEnd(Tokens in) {
    return in.atEnd() || in.at(",") || in.at(")");
  }

  /** Reads one token, or all from a parenthesis or bracket to its partner. */
  static void skip(Tokens in) {
    int length = in.at("(") || in.at("[") ? in.closer(0) : 0;
    if (length > 0 && !in.peek(length).is(")") && !in.peek(length).is("]")) {
      throw in.invalid("this parenthesis is never closed");
    }
    for (int i = 0; i <= length; i++) {
      in.next();
    }
  }

  /** Reads up to one of the phrases outside parentheses, or to the end, and returns that text. */
  static String until(Tokens in, String... phrases) {
    int start = in.mark();
    while (!in.atEnd() && !sees(in, phrases)) {
      skip(in);
    }
    return in.since(start);
  }

  /** The rest of a list's item. */
  static String item(Tokens in) {
    return until(in, ",", ")");
  }

  /** The text inside the parentheses that come next. */
  static String group(Tokens in) {
    open(in);
    return in.parenthesized(inside -> until(inside, ")"));
  }

  /** A list in parentheses, which may be empty. */
  static <T> List<T> items(Tokens in, Function<Tokens, T> item) {
    open(in);
    return in.accept("(", ")") ? List.of() : in.parenthesizedList(item);
  }

  /** Reads the rest of the tokens. */
  static List<Token> rest(Tokens in) {
    List<Token> tokens = new ArrayList<>();
    while (!in.atEnd()) {
      tokens.add(in.next());
    }
    return tokens;
  }

  /** The keywords and names in a text. */
  static List<String> words(String text) {
    return rest(Tokens.of(text)).stream()
        .filter(Token::isName)
        .map(Token::text)
        .distinct()
        .toList();
  }

  /** The words, in lower case, of a text that need not be SQL. */
  static List<String> looseWords(String text) {
    return Splitter.onPattern("[^\\p{L}\\d_]+")
        .omitEmptyStrings()
        .splitToList(text.toLowerCase(Locale.ROOT));
  }

  static SqlError expected(Tokens in, String what) {
    return in.invalid(
        "expected "
            + what
            + (in.atEnd() ? ", but the statement ends" : ", but found " + in.peek().text()));
  }

  private static void open(Tokens in) {
    if (!in.at("(")) {
      throw expected(in, "(");
    }
    int start = in.mark();
    skip(in);
    in.reset(start);
  }
}
