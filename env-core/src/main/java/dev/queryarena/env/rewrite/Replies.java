package dev.queryarena.env.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the answer in what a model wrote. The grader reads every submission through it, so a reply
 * earns the same score from every front end.
 *
 * <p>This is no Markdown parser, since models put fences in the middle of a line, and a query may
 * have one in a string.
 */
public final class Replies {
  private static final Set<String> SQL_LANGUAGES =
      Set.of("sql", "postgresql", "postgres", "pgsql", "psql", "plpgsql");

  private static final String KNOWN_LANGUAGE =
      "(?i:json|" + String.join("|", SQL_LANGUAGES) + ")\\b";

  /** What follows an opening fence: a language we know, or any other alone on its line. */
  private static final Pattern LABEL =
      Pattern.compile("\\h*+(" + KNOWN_LANGUAGE + "|(?!(?i:select|with)\\b)[\\w+-]++(?=\\h*+\\R))");

  private static final Pattern NEXT_BLOCK = Pattern.compile(KNOWN_LANGUAGE);

  /** Each costs a pass over the rest of the reply, so a text made of marks gets only so many. */
  private static final int MOST_CLOSE_LOOKS = 32;

  private record Block(String language, String code) {}

  private final String reply;
  private final Matcher mark;
  private final List<Block> blocks = new ArrayList<>();
  private int answerStart;
  private int closeLooks;

  private Replies(String reply) {
    this.reply = reply;
    this.mark = ReplyMarks.ANY.matcher(reply);
    int at = 0;
    while (mark.find(at) && !(at == answerStart && isBareCode(at))) {
      at = isFence() ? readBlock() : skipThought();
    }
  }

  /**
   * The last SQL block after any thought, else the last unlabelled block, else all that follows the
   * thought. So plain SQL comes back unchanged, and an unfinished thought gives the empty text.
   * Whether the result is a query is for the grader to say.
   */
  public static String sql(String reply) {
    return new Replies(reply).answer(SQL_LANGUAGES::contains);
  }

  /** The same for an answer in JSON. */
  public static String json(String reply) {
    return new Replies(reply).answer("json"::equals);
  }

  private String answer(Predicate<String> language) {
    return last(language)
        .or(() -> last(String::isEmpty))
        .orElseGet(() -> answerStart == 0 ? reply : reply.substring(answerStart).strip());
  }

  private Optional<String> last(Predicate<String> language) {
    return blocks.stream()
        .filter(block -> language.test(block.language()) && !block.code().isEmpty())
        .map(Block::code)
        .reduce((earlier, later) -> later);
  }

  private boolean isFence() {
    return !mark.group().startsWith("<");
  }

  /** A chat template may have opened the thought, so a closing tag alone ends one too. */
  private int skipThought() {
    answerStart = mark.end();
    if (!mark.group().startsWith("</")) {
      Matcher end = ReplyMarks.END_OF_THOUGHT.matcher(reply);
      answerStart = end.find(answerStart) ? end.end() : reply.length();
    }
    blocks.clear();
    return answerStart;
  }

  /** Whether the rest is code, all of whose marks are in its strings and comments. */
  private boolean isBareCode(int start) {
    return closeLooks++ < MOST_CLOSE_LOOKS
        && ReplyMarks.firstInCode(reply, start) == reply.length()
        && ReplyMarks.isCode(reply.substring(start));
  }

  /** Returns where reading goes on. */
  private int readBlock() {
    Matcher label = LABEL.matcher(reply).region(mark.end(), reply.length());
    String language = label.lookingAt() ? Objects.requireNonNull(label.group(1)) : "";
    int start = language.isEmpty() ? mark.end() : label.end();
    int end = endOfBlock(start);
    blocks.add(new Block(language.toLowerCase(Locale.ROOT), reply.substring(start, end).strip()));
    boolean closed =
        mark.find(end)
            && isFence()
            && !NEXT_BLOCK.matcher(reply).region(mark.end(), reply.length()).lookingAt();
    return closed ? mark.end() : end;
  }

  private int endOfBlock(int start) {
    int first = mark.find(start) ? mark.start() : reply.length();
    if (closeLooks >= MOST_CLOSE_LOOKS) {
      return first;
    }
    int unquoted = ReplyMarks.firstInCode(reply, start);
    if (unquoted == first) {
      return first;
    }
    closeLooks++;
    return ReplyMarks.isCode(reply.substring(start, unquoted)) ? unquoted : first;
  }
}
