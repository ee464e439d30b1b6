package dev.queryarena.advisor.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.queryarena.InputException;
import dev.queryarena.io.Json;
import dev.queryarena.io.UserFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the output of EXPLAIN, as text or JSON, wherever psql, a log or a client has put it. */
public final class PlanReader {
  /** What psql draws around a cell. No line of JSON begins or ends with one of these. */
  private static final CharMatcher FRAME =
      CharMatcher.anyOf("|+│║↵").or(CharMatcher.whitespace()).precomputed();

  /** Where a plan opens, after any header, prompt or log prefix. */
  private static final Pattern OPENING = Pattern.compile("(\\[\\s*)?\\{\\s*(\"\"?)[A-Z]");

  /** How auto_explain's message begins. */
  private static final Pattern DURATION = Pattern.compile("duration: (\\d+\\.\\d+) ms +plan:");

  /** Where a log in CSV or in JSON quotes that message. */
  private static final Pattern LOGGED =
      Pattern.compile("(?:(?<csv>,)|\"message\": ?)(?=\"" + DURATION + ")");

  private static final Pattern CSV_FIELD = Pattern.compile("\"((?:[^\"]++|\"\")*+)");

  /** As a pager or a log viewer writes it to a terminal. */
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*m");

  /** The fields that the ranking rests on. */
  private static final List<String> MEASURES =
      List.of(
          "Total Cost",
          "Plan Rows",
          "Actual Rows",
          "Actual Loops",
          "Actual Total Time",
          "Execution Time",
          "Planning Time",
          "Time",
          "Total");

  /** Far beyond any estimate, yet small enough to multiply. */
  private static final double LARGEST_FIGURE = 1e150;

  private PlanReader() {}

  public static Plan read(Path file) {
    return parse(UserFiles.read(file), file.toString());
  }

  /**
   * Reads the first plan in the text.
   *
   * @param source names the text in error messages
   */
  public static Plan parse(String text, String source) {
    String saved = unquoteLog(COLOUR.matcher(text).replaceAll(""), source);
    JsonNode explained =
        PlanLines.find(saved, source)
            .map(lines -> TextPlan.read(lines, source))
            .orElseGet(() -> jsonIn(saved, source));
    // Clients that export a result as JSON wrap each row in its column's name.
    List<JsonNode> cells = explained.findValues("QUERY PLAN");
    if (!cells.isEmpty()) {
      return parse(
          cells.stream()
              .map(cell -> cell.isTextual() ? cell.asText() : cell.toString())
              .collect(joining("\n")),
          source);
    }
    Matcher duration = DURATION.matcher(saved);
    // Only the log's duration covers triggers, and it is there even if no node was timed.
    if (explained instanceof ObjectNode fields
        && !fields.has("Execution Time")
        && duration.find()) {
      fields.put("Execution Time", Double.parseDouble(duration.group(1)));
    }
    return checked(explained, source);
  }

  /** Keeps the lines before the message, so that errors still count them. */
  private static String unquoteLog(String text, String source) {
    Matcher message = LOGGED.matcher(text);
    if (!message.find()) {
      return text;
    }
    int linesBefore = CharMatcher.is('\n').countIn(text.substring(0, message.start()));
    String quoted = text.substring(message.end());
    Matcher field = CSV_FIELD.matcher(quoted);
    return "\n".repeat(linesBefore)
        + (message.group("csv") != null && field.lookingAt()
            ? field.group(1).replace("\"\"", "\"")
            : firstValue(quoted, source, linesBefore + 1L).asText());
  }

  private static JsonNode jsonIn(String text, String source) {
    String unframed = text.lines().map(FRAME::trimFrom).collect(joining("\n"));
    Matcher opening = OPENING.matcher(unframed);
    if (!opening.find()) {
      throw new InputException(
          source
              + ": no plan here; save the output of EXPLAIN (ANALYZE, BUFFERS), as text or JSON");
    }
    String json = unframed.substring(opening.start());
    boolean quotedAsCsv = opening.group(2).length() == 2;
    long firstLine = 1L + CharMatcher.is('\n').countIn(unframed.substring(0, opening.start()));
    JsonNode value = firstValue(quotedAsCsv ? json.replace("\"\"", "\"") : json, source, firstLine);
    JsonNode explained = value.isArray() ? value.path(0) : value;
    if (explained.has("QUERY PLAN")) {
      return value;
    }
    if (!explained.path("Plan").path("Node Type").isTextual()) {
      throw InputException.at(source, firstLine, "this JSON has no \"Plan\" with a \"Node Type\"");
    }
    return explained;
  }

  private static Plan checked(JsonNode explained, String source) {
    for (String measure : MEASURES) {
      for (JsonNode figure : explained.findValues(measure)) {
        if (!figure.isNumber() || figure.asDouble() < 0 || figure.asDouble() > LARGEST_FIGURE) {
          throw new InputException(
              "%s: \"%s\" cannot be %s"
                  .formatted(source, measure, Ascii.truncate(figure.toString(), 40, "...")));
        }
      }
    }
    return new Plan(explained);
  }

  private static JsonNode firstValue(String json, String source, long firstLine) {
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      return Json.MAPPER.readTree(parser);
    } catch (JsonProcessingException e) {
      JsonLocation location = e.getLocation();
      long line = firstLine + (location == null ? 0 : location.getLineNr() - 1);
      String cause = e.getOriginalMessage().replaceFirst("(?s) \\((start marker|for ).*", "");
      throw InputException.at(source, line, "the plan is not valid JSON: " + cause);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
