package dev.queryarena.advisor.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.queryarena.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a plan in EXPLAIN's text format, without what psql, a log or a client put around
 * them. The top node shows what that is: whatever stands before and after it on its line.
 *
 * @param lines from the top node to the end of the input
 * @param query as auto_explain logs it above the plan
 */
record PlanLines(List<Line> lines, @Nullable String query) {
  /** Where a node's title ends and its figures begin. */
  static final Pattern FIGURES =
      Pattern.compile("\\((?:cost=|actual (?:time|rows)=|never executed)");

  /** A log indents the further lines of a message by a tab, which syslog writes in octal. */
  private static final Pattern LOG_MARGIN = Pattern.compile("\t|#011");

  private static final Pattern SYSLOG_PIECE = Pattern.compile("\\[\\d+-\\d+] (?<text>.*)");

  /** What psql draws between the records of its expanded format. */
  private static final Pattern RULE =
      Pattern.compile("\\W*(?:RECORD|Record) \\d+\\W*|[-+=\\p{InBoxDrawing}\\s]*");

  private static final Pattern QUOTED = Pattern.compile("(QUERY PLAN,|)\"(.*)\"\\s*");
  private static final Pattern WRAPPED_END = Pattern.compile("[.…][|│║]?$");
  private static final Pattern WRAPPED_START = Pattern.compile("[|│║]? *+[|│║]?[.…]");
  private static final CharMatcher RIGHT_FRAME = CharMatcher.anyOf(" |│║+↵");
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  /** No title or log prefix is longer; the limit keeps the search for one short. */
  private static final int LONGEST_TITLE = 1000;

  /**
   * One line of the input.
   *
   * @param framed whether it has the plan's margin; one that lacks it is no part of the plan
   */
  record Line(int number, String text, boolean framed) {
    int indent() {
      return text.length() - text.stripLeading().length();
    }
  }

  /** The first text plan, unless one in JSON comes before it. */
  static Optional<PlanLines> find(String input, String source) {
    int json = input.indexOf("\"Node Type\"");
    List<Line> lines = unwrap(json < 0 ? input : input.substring(0, json));
    for (int i = 0; i < lines.size(); i++) {
      String text = lines.get(i).text();
      Matcher figures = FIGURES.matcher(text);
      // Figures that a quotation mark follows are in a constant, or in JSON to be unpacked first.
      if (figures.find() && CharMatcher.anyOf("\"'").indexIn(text, figures.end()) < 0) {
        return Optional.of(from(lines, i, titleColumn(lines.get(i), figures.start(), source)));
      }
    }
    // With COSTS OFF and no ANALYZE, the top node is a title alone.
    for (int i = 0; json < 0 && i < lines.size(); i++) {
      String text = RIGHT_FRAME.trimTrailingFrom(lines.get(i).text());
      Matcher title = NodeTitle.KNOWN.matcher(text);
      if (text.length() <= LONGEST_TITLE
          && title.find()
          && text.substring(0, title.start()).matches("(.*[|│║\t]|.*#011)? *")) {
        return Optional.of(from(lines, i, title.start()));
      }
    }
    return Optional.empty();
  }

  private static int titleColumn(Line top, int end, String source) {
    String before = top.text().substring(0, end).stripTrailing();
    Matcher title = NodeTitle.KNOWN.matcher(before);
    if (before.length() > LONGEST_TITLE || !title.find()) {
      throw InputException.at(source, top.number(), "this is no node of a PostgreSQL plan");
    }
    if (before.substring(0, title.start()).stripTrailing().endsWith("->")) {
      throw InputException.at(
          source, top.number(), "the plan's top node is missing above this line");
    }
    return title.start();
  }

  /** Undoes the quotes of CSV, and joins what psql's wrapped format or syslog has cut in two. */
  private static List<Line> unwrap(String input) {
    List<Line> lines = new ArrayList<>();
    int number = 0;
    int ruleWidth = 0;
    boolean marked = false;
    for (String raw : input.replace('\u00a0', ' ').lines().toList()) {
      number++;
      Matcher quoted = QUOTED.matcher(raw);
      String text =
          quoted.matches() ? quoted.group(1) + quoted.group(2).replace("\"\"", "\"") : raw;
      Line last = lines.isEmpty() ? new Line(0, "", true) : lines.get(lines.size() - 1);
      Optional<String> joined =
          marked
              ? Optional.of(last.text().substring(0, last.text().length() - 1) + text)
              : joined(last.text(), text);
      // With no border, psql's only mark of a cut stands just beyond the rule under the heading.
      ruleWidth = raw.matches("[-─]+") ? raw.length() : ruleWidth;
      marked = ruleWidth > 0 && raw.length() == ruleWidth + 1 && raw.matches(".*[.…]");
      if (joined.isPresent()) {
        lines.set(lines.size() - 1, new Line(last.number(), joined.get(), true));
      } else {
        lines.add(new Line(number, text, true));
      }
    }
    return lines;
  }

  private static Optional<String> joined(String line, String next) {
    Matcher start = WRAPPED_START.matcher(next);
    Matcher end = WRAPPED_END.matcher(line);
    if (start.lookingAt() && end.find(Math.max(0, line.length() - 2))) {
      return Optional.of(line.substring(0, end.start()) + next.substring(start.end()));
    }
    Matcher piece = SYSLOG_PIECE.matcher(next);
    boolean goesOn =
        piece.find()
            && !piece.group().matches("\\[\\d+-1].*")
            && !next.contains("#011")
            && line.contains("#011");
    return goesOn ? Optional.of(line + piece.group("text")) : Optional.empty();
  }

  private static PlanLines from(List<Line> all, int top, int column) {
    String first = all.get(top).text();
    String margin = first.substring(0, column);
    boolean closed = !RIGHT_FRAME.trimTrailingFrom(first).equals(first.stripTrailing());
    List<Line> plan = new ArrayList<>();
    for (Line line : all.subList(top, all.size())) {
      if (!RULE.matcher(line.text()).matches()) {
        Optional<String> inner = inside(line.text(), margin);
        String text = inner.orElse(line.text());
        text = closed ? RIGHT_FRAME.trimTrailingFrom(text) : text;
        if (!text.isBlank()) {
          plan.add(new Line(line.number(), text, inner.isPresent()));
        }
      }
    }
    return new PlanLines(plan, queryIn(all.subList(0, top), margin));
  }

  private static Optional<String> inside(String text, String margin) {
    Matcher tab = LOG_MARGIN.matcher(text);
    if (LOG_MARGIN.matcher(margin).find()) {
      return tab.find() ? Optional.of(text.substring(tab.end())) : Optional.empty();
    }
    if (margin.isBlank()) {
      // Whoever copies a plan often leaves out the blanks before its first line, and no others.
      int indent = text.length() - text.stripLeading().length();
      return Optional.of(
          text.substring(0, indent).replace("\t", " ".repeat(8)) + text.substring(indent));
    }
    // A margin may hold a time or a row's number.
    boolean same =
        text.length() >= margin.length()
            && DIGIT
                .replaceFrom(text.substring(0, margin.length()), ' ')
                .equals(DIGIT.replaceFrom(margin, ' '));
    return same ? Optional.of(text.substring(margin.length())) : Optional.empty();
  }

  private static @Nullable String queryIn(List<Line> above, String margin) {
    String text =
        above.stream()
            .map(line -> inside(line.text(), margin).orElse(line.text()))
            .filter(line -> !line.strip().startsWith("Query Parameters: "))
            .collect(joining("\n"));
    int start = text.lastIndexOf("Query Text: ");
    return start < 0 ? null : text.substring(start + "Query Text: ".length()).strip();
  }
}
