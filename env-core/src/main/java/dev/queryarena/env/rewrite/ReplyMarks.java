package dev.queryarena.env.rewrite;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.queryarena.io.Json;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.syntax.QueryLimits;
import dev.queryarena.sql.syntax.SqlText;
import dev.queryarena.sql.syntax.Token;
import dev.queryarena.sql.syntax.Tokens;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The fences and thought tags that divide a reply, told from the same text inside its code. */
final class ReplyMarks {
  static final Pattern END_OF_THOUGHT = Pattern.compile("</think(?:ing)?>");

  private static final String MARK = "`{3,}+|(?m:^)~{3,}+|</?think(?:ing)?>";
  static final Pattern ANY = Pattern.compile(MARK);

  /** A mark, the start of a comment or dollar quote, or a whole token that hides marks. */
  private static final Pattern SQL_TOKEN =
      Pattern.compile(
          "(?<mark>"
              + MARK
              + ")|/\\*|\\$(?:[\\p{L}_][\\p{L}\\w]*+)?\\$|--[^\\r\\n]*+"
              + "|[eE]'(?:[^'\\\\]++|\\\\.|'(?:\\h*+\\R\\s*+)?')*+'?|'[^']*+'?|\"[^\"]*+\"?"
              + "|[\\p{L}_][\\p{L}\\w$]*+",
          Pattern.DOTALL);

  private static final Pattern JSON_TOKEN =
      Pattern.compile("(?<mark>" + MARK + ")|\"(?:[^\"\\\\]++|\\\\.)*+\"?", Pattern.DOTALL);

  private static final Pattern JSON_START = Pattern.compile("\\s*+\\{");
  private static final Pattern COMMENT_EDGE = Pattern.compile("/\\*|\\*/");
  private static final Pattern APOSTROPHE = Pattern.compile("\\p{L}{2}'\\p{L}");

  private ReplyMarks() {}

  /** The first mark outside the strings and comments of the code that begins there, or the end. */
  static int firstInCode(String text, int start) {
    Matcher token = (isJson(text, start) ? JSON_TOKEN : SQL_TOKEN).matcher(text);
    for (int at = start; token.find(at); at = after(token, text)) {
      if (token.group("mark") != null) {
        return token.start();
      }
    }
    return text.length();
  }

  private static int after(Matcher token, String text) {
    if (text.startsWith("$", token.start())) {
      int end = text.indexOf(token.group(), token.end());
      return end < 0 ? text.length() : end + token.group().length();
    }
    if (!text.startsWith("/*", token.start())) {
      return token.end();
    }
    Matcher edge = COMMENT_EDGE.matcher(text).region(token.end(), text.length());
    int depth = 1;
    while (depth > 0 && edge.find()) {
      depth += edge.group().equals("/*") ? 1 : -1;
    }
    return depth == 0 ? edge.end() : text.length();
  }

  /** Prose can hide a mark too, as between the apostrophes of "here's" and "it's". */
  static boolean isCode(String text) {
    if (text.length() > QueryLimits.QUERY_CHARACTERS) {
      return false;
    }
    try {
      if (isJson(text, 0)) {
        Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(text);
      } else {
        return !hasContraction(Query.parse(text).text());
      }
      return true;
    } catch (JsonProcessingException e) {
      return false;
    } catch (QueryRejected e) {
      // Other statements are refused by their first word, which may be English: "Drop the join".
      return e.isRefused() && !APOSTROPHE.matcher(text).find();
    }
  }

  /** To PostgreSQL's grammar, "that's wrong'" is a constant of the type "that". */
  private static boolean hasContraction(String sql) {
    for (Tokens in = Tokens.of(sql); !in.atEnd(); in.next()) {
      Token next = in.peek(1);
      if (in.peek().kind() == Token.Kind.WORD
          && SqlText.identifier(in.peek().text()).equals(in.peek().text())
          && in.peek().end() == next.start()
          && next.kind() == Token.Kind.STRING
          && next.text().matches("(?s)(s|t|d|m|re|ll|ve)\\s.*")) {
        return true;
      }
    }
    return false;
  }

  private static boolean isJson(String text, int start) {
    return JSON_START.matcher(text).region(start, text.length()).lookingAt();
  }
}
