package dev.queryarena.advisor.live;

import dev.queryarena.env.rewrite.Replies;
import dev.queryarena.sql.syntax.Lexer;
import dev.queryarena.sql.syntax.Token;
import dev.queryarena.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement as tokens, for what has no model: the forms in which people paste a query, and
 * statements that PostgreSQL takes and the binder does not.
 */
public final class StatementText {
  private static final Set<String> TYPES =
      Set.of(
          "date", "inet", "interval", "json", "jsonb", "time", "timestamp", "timestamptz", "uuid");
  private static final Set<String> LOCK_WORDS =
      Set.of("update", "no", "key", "share", "nowait", "skip", "locked");

  /** After these a question mark stands for a value, and after any other name for jsonb's test. */
  private static final Set<String> BEFORE_VALUES =
      Set.of(
          """
          and between by case distinct else escape first for from having ilike in interval like \
          limit next not offset on or select then to when where zone"""
              .split(" "));

  private final String text;
  private final List<Token> tokens = new ArrayList<>();

  /** For each token, the parentheses and brackets around it. */
  private final List<Integer> depths = new ArrayList<>();

  /** What takes the place of the tokens from {@code first} to {@code last}. */
  private record Edit(int first, int last, String text) {}

  /** Throws a {@link SqlError} at a quote or comment that is never closed. */
  public StatementText(String text) {
    this.text = text;
    Lexer lexer = new Lexer(text);
    int depth = 0;
    for (Token token = lexer.next(); token.kind() != Kind.END; token = lexer.next()) {
      depth -= token.is(")") || token.is("]") ? 1 : 0;
      tokens.add(token);
      depths.add(depth);
      depth += token.is("(") || token.is("[") ? 1 : 0;
    }
  }

  /** Without a Markdown fence, EXPLAIN or a semicolon, and with {@code $1} for JDBC's marks. */
  static StatementText pasted(String text) {
    String sql = text.strip();
    return new StatementText(sql.startsWith("```") ? Replies.sql(sql) : sql)
        .withoutWrapping()
        .withNumberedParameters()
        .withCastParameters();
  }

  public String text() {
    return text;
  }

  public int size() {
    return tokens.size();
  }

  /** Before the first and after the last, an end. */
  public Token token(int index) {
    return index >= 0 && index < size()
        ? tokens.get(index)
        : new Token(Kind.END, "", text.length(), text.length());
  }

  public int depth(int index) {
    return depths.get(index);
  }

  /** The text of the tokens from one index up to another. */
  public String between(int first, int end) {
    return first < end ? text.substring(token(first).start(), token(end - 1).end()) : "";
  }

  /** The highest number of a parameter; 0 if there is none. */
  int parameters() {
    return tokens.stream().mapToInt(StatementText::number).max().orElse(0);
  }

  /** With other text for each parameter, by its number. */
  StatementText replacingParameters(IntFunction<String> replacement) {
    return editing(
        i -> number(token(i)) > 0 ? new Edit(i, i, replacement.apply(number(token(i)))) : null);
  }

  /** With each quoted name that the function has other text for replaced. */
  StatementText replacingNames(Function<String, @Nullable String> replacement) {
    return editing(
        i -> {
          String name =
              token(i).kind() == Kind.QUOTED_NAME ? replacement.apply(token(i).text()) : null;
          return name == null ? null : new Edit(i, i, name);
        });
  }

  /**
   * A key that stands in the select list and again in GROUP BY or ORDER BY loses its constants to
   * pg_stat_statements only the first time. They are put back, so that the two match again.
   */
  public StatementText withRepeatedConstants() {
    Map<Integer, String> constants = new HashMap<>();
    for (int kept = 0; kept < size(); kept++) {
      boolean constant =
          token(kept).kind() == Kind.STRING
              || (token(kept).kind() == Kind.NUMBER && !isOrdinal(kept));
      int twin = -1;
      for (int i = 0, longest = 1; constant && i < kept; i++) {
        int shared =
            number(token(i)) > 0 && !constants.containsKey(i) ? sharedLead(i, kept, constants) : 0;
        twin = shared > longest ? i : twin;
        longest = Math.max(longest, shared);
      }
      if (twin >= 0) {
        constants.put(twin, between(kept, kept + 1));
      }
    }
    return editing(i -> constants.containsKey(i) ? new Edit(i, i, constants.get(i)) : null);
  }

  private boolean isOrdinal(int number) {
    int start = number;
    while (start > 0 && depth(start) >= depth(number) && !token(start).is("by")) {
      start--;
    }
    return token(start).is("by") && (start == number - 1 || token(number - 1).is(","));
  }

  private int sharedLead(int first, int second, Map<Integer, String> constants) {
    int shared = 0;
    while (shared < first
        && (constants.containsKey(first - shared - 1)
            || token(first - shared - 1).text().equals(token(second - shared - 1).text()))) {
      shared++;
    }
    return shared;
  }

  /** SELECT, UPDATE or the like in lower case, after any WITH. */
  public String verb() {
    return token(verbIndex()).word();
  }

  /** A SELECT that finds the rows which this statement reads, locks, updates or deletes. */
  StatementText rowsFound() {
    int verb = verbIndex();
    if (!token(verb).is("update") && !token(verb).is("delete")) {
      return withoutLocks();
    }
    int table = verb + (token(verb).is("delete") ? 2 : 1);
    int end = clause(table, size(), "returning");
    int where = clause(table, end, "where");
    int others = clause(table, where, token(verb).is("delete") ? "using" : "from");
    return new StatementText(
            "%s SELECT * FROM %s%s %s"
                .formatted(
                    between(0, verb),
                    between(table, clause(table, others, "set")),
                    others < where ? ", " + between(others + 1, where) : "",
                    between(where, end)))
        .withoutLocks();
  }

  /** This SELECT with a star for its list. */
  public StatementText selectingAll() {
    return new StatementText("SELECT *\n" + between(clause(0, size(), "from"), size()));
  }

  private StatementText withoutLocks() {
    return editing(this::lockingClause);
  }

  private int verbIndex() {
    int verb = 0;
    while (token(0).is("with")
        && verb < size()
        && !(depth(verb) == 0
            && token(verb - 1).is(")")
            && Set.of("select", "update", "delete", "insert", "merge")
                .contains(token(verb).word()))) {
      verb++;
    }
    return verb < size() ? verb : 0;
  }

  private int clause(int first, int end, String keyword) {
    return IntStream.range(first, end)
        .filter(i -> depth(i) == 0 && token(i).is(keyword))
        .filter(i -> !token(i - 1).is("distinct") && !token(i - 1).is("."))
        .findFirst()
        .orElse(end);
  }

  private @Nullable Edit lockingClause(int first) {
    if (!token(first).is("for") || !LOCK_WORDS.contains(token(first + 1).word())) {
      return null;
    }
    int last = first;
    while (LOCK_WORDS.contains(token(last + 1).word())
        || token(last + 1).is("of")
        || token(last + 1).is(",")
        || token(last).is("of")
        || token(last).is(",")) {
      last++;
    }
    return new Edit(first, last, "");
  }

  private StatementText withoutWrapping() {
    int first = token(0).is("explain") ? 1 : 0;
    if (first == 1
        && token(1).is("(")
        && !Set.of("select", "with", "(").contains(token(2).text())) {
      do {
        first++;
      } while (first < size() && !token(first - 1).is(")"));
    }
    while (first > 0 && Set.of("analyze", "analyse", "verbose").contains(token(first).word())) {
      first++;
    }
    int end = size();
    while (token(end - 1).is(";")) {
      end--;
    }
    return new StatementText(
        first == 0 && end > 0 ? text.substring(0, token(end - 1).end()) : between(first, end));
  }

  /** The lexer takes {@code id=?} for one operator. To JDBC, {@code ??} is a question mark. */
  private StatementText withNumberedParameters() {
    AtomicInteger numbers = new AtomicInteger();
    StatementText numbered =
        editing(
            i ->
                token(i).kind() != Kind.OPERATOR || isJsonTest(i)
                    ? null
                    : new Edit(
                        i,
                        i,
                        Pattern.compile("\\?\\??")
                            .matcher(between(i, i + 1))
                            .replaceAll(
                                marks ->
                                    marks.group().length() == 2
                                        ? "?"
                                        : "\\$" + numbers.incrementAndGet())));
    return parameters() == 0 ? numbered : this;
  }

  private boolean isJsonTest(int index) {
    Token before = token(index - 1);
    return Set.of("?", "?|", "?&", "@?").contains(token(index).text())
        && (before.is(")")
            || before.is("]")
            || before.kind() == Kind.STRING
            || before.kind() == Kind.NUMBER
            || (before.isName() && !BEFORE_VALUES.contains(before.word())));
  }

  /** pg_stat_statements writes {@code date $1} and {@code extract($1 FROM}, which are no SQL. */
  private StatementText withCastParameters() {
    return editing(
        i -> {
          if (TYPES.contains(token(i).word()) && number(token(i + 1)) > 0) {
            return new Edit(i, i + 1, between(i + 1, i + 2) + "::" + token(i).text());
          }
          if (token(i + 3).is("zone")
              && token(i + 1).word().startsWith("with")
              && number(token(i + 4)) > 0) {
            return new Edit(i, i + 4, between(i + 4, i + 5) + "::" + between(i, i + 4));
          }
          return token(i).is("extract") && number(token(i + 2)) > 0
              ? new Edit(i, i + 3, "date_part(" + between(i + 2, i + 3) + ",")
              : null;
        });
  }

  private StatementText editing(IntFunction<@Nullable Edit> editAt) {
    StringBuilder edited = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < size(); i++) {
      Edit edit = editAt.apply(i);
      if (edit != null) {
        edited.append(text, copied, token(edit.first()).start()).append(edit.text());
        copied = token(edit.last()).end();
        i = edit.last();
      }
    }
    return copied == 0 ? this : new StatementText(edited + text.substring(copied));
  }

  private static int number(Token token) {
    return token.kind() == Kind.PARAMETER && token.text().matches("\\d{1,5}")
        ? Integer.parseInt(token.text())
        : 0;
  }
}
