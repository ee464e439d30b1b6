package dev.queryarena.advisor.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.queryarena.InputException;
import dev.queryarena.advisor.plan.PlanLines.Line;
import dev.queryarena.io.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns EXPLAIN's text format into its JSON, as far as the diagnosis reads that. Indentation is all
 * that gives a plan its shape, so one that has lost it, or was cut off, is refused.
 */
final class TextPlan {
  private static final int DEEPEST = 400;
  private static final int MOST_PIECES = 1000;
  private static final String NUMBER = "\\d+(?:\\.\\d+)?";

  /** A line may have been wrapped at any blank, and lost it. */
  private static final Pattern FIGURES =
      pattern(
          "(?:\\(cost=(?<startup>#)\\.\\.(?<cost>#) *rows=(?<planned>#) *width=(?<width>#)\\) *)?"
              + "(?:\\(actual *(?:time=#\\.\\.(?<ms>#) *)?rows=(?<rows>#) *loops=(?<loops>#)\\)"
              + "|(?<never>\\(never *executed\\)))?");

  private static final Pattern QUOTED = pattern("'[^']*+'|\"[^\"]*+\"");
  private static final Pattern SUBPLAN = pattern("(?:InitPlan|SubPlan|CTE) .*");
  private static final Pattern WORKER = pattern("Worker \\d+: *(.*)");
  private static final Pattern PROPERTY = pattern("([A-Z][\\w /-]*): +(.*)");
  private static final Pattern TIME = pattern("(Planning|Execution) [Tt]ime: (#) ms");
  private static final Pattern JIT_TIME = pattern("Timing: .*Total (#) ms");
  private static final Pattern TRIGGER =
      pattern(
          "Trigger(?: (?!for constraint )(?<name>.{1,63}?))??(?: for constraint (?<constraint>.{1,63}?))?"
              + "(?: on \\S+)?: (?:time=(?<ms>#) )?calls=#");

  /** What follows the nodes, and is not about one of them. */
  private static final Pattern FOOTER =
      pattern(
          "(?:Planning|JIT|Settings|Query Identifier|Serialization|(?:Planning|Execution) [Tt]ime):.*|Trigger .*");

  /** Lines that can only be from the middle of a plan. */
  private static final Pattern STRAY =
      pattern("(?<!\\S)->  ?[A-Z]|Rows Removed by [\\w ]+: |Execution Time: ");

  /** The lines that hold several fields, each with the figure that is wanted of it. */
  private static final Map<String, Pattern> PACKED =
      Map.of(
          "Sort Space Used", pattern("Sort Method: .* (?:Disk|Memory): (#)kB"),
          "Hash Batches", pattern("Buckets: .* Batches: (#)"),
          "HashAgg Batches", pattern("(?:Planned Partitions: # +)?Batches: (#)"),
          "Lossy Heap Blocks", pattern("Heap Blocks: .*lossy=(#)"),
          "Shared Read Blocks", pattern("Buffers: shared (?:hit=# )?read=(#)"));

  private static final Set<String> LISTS = Set.of("Sort Key", "Group Key");

  private enum Kind {
    NODE,
    SUBPLAN,
    WORKER,
    FOOTER
  }

  /** A line that those indented below it belong to. */
  private record Block(Kind kind, Line line, int indent, ObjectNode fields) {}

  private final ObjectNode plan = Json.MAPPER.createObjectNode();
  private final Deque<Block> open = new ArrayDeque<>();
  private final List<Line> lines;
  private final String source;
  private int next;
  private int searched;

  private TextPlan(List<Line> lines, String source) {
    this.lines = lines;
    this.source = source;
  }

  static JsonNode read(PlanLines text, String source) {
    ObjectNode plan = new TextPlan(text.lines(), source).read();
    return text.query() == null ? plan : plan.put("Query Text", text.query());
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex.replace("#", NUMBER), Pattern.DOTALL);
  }

  private ObjectNode read() {
    Line top = lines.get(0);
    openNode(top, whole(), plan.putObject("Plan"));
    while (next < lines.size() && isInPlan(lines.get(next))) {
      take(lines.get(next));
    }
    searched = next;
    if (goesOnFrom(next)) {
      throw mistake(lines.get(next), "this line interrupts the plan");
    }
    closeBlocksFrom(0);
    return plan;
  }

  private boolean isInPlan(Line line) {
    String text = line.text().strip();
    return line.framed()
        && (FOOTER.matcher(text).matches()
            || (line.indent() >= lines.get(0).indent() + 2 && !startsAnotherPlan(text)));
  }

  private void take(Line line) {
    String text = whole();
    if (FOOTER.matcher(text).matches() && !isInWorker(line)) {
      closeBlocksFrom(0);
      open.push(new Block(Kind.FOOTER, line, -1, plan));
      readFooter(text);
      return;
    }
    closeBlocksFrom(line.indent());
    Block parent = open.getFirst();
    Matcher worker = WORKER.matcher(text);
    if (text.startsWith("->")) {
      openNode(line, text.substring(2).strip(), newChild(parent, line));
    } else if (parent.kind() == Kind.FOOTER) {
      readFooter(text);
    } else if (SUBPLAN.matcher(text).matches()) {
      open.push(new Block(Kind.SUBPLAN, line, line.indent(), parent.fields()));
    } else if (worker.matches()) {
      ObjectNode fields = parent.fields().withArray("Workers").addObject();
      open.push(new Block(Kind.WORKER, line, line.indent(), fields));
      readProperty(worker.group(1), fields);
    } else {
      readProperty(text, parent.fields());
    }
  }

  private boolean isInWorker(Line line) {
    return open.getFirst().kind() == Kind.WORKER && line.indent() > open.getFirst().indent();
  }

  private static boolean startsAnotherPlan(String text) {
    return text.startsWith("Query Text: ")
        || (PlanLines.FIGURES.matcher(text).find()
            && !STRAY.matcher(text).find()
            && !PROPERTY.matcher(text).matches());
  }

  /** Whether any line from this one on is still from the middle of this plan. */
  private boolean goesOnFrom(int index) {
    // The search goes on from where the last one ended.
    for (searched = Math.max(searched, index); searched < lines.size(); searched++) {
      String text = lines.get(searched).text().strip();
      if (startsAnotherPlan(text) || STRAY.matcher(text).find()) {
        return !startsAnotherPlan(text);
      }
    }
    return false;
  }

  /**
   * Takes the next line, with the rest of it if a terminal has wrapped it, or if a string constant
   * in it has a line break. Neither is indented.
   */
  private String whole() {
    String text = lines.get(next++).text();
    for (int pieces = 1; next < lines.size() && pieces < MOST_PIECES; pieces++) {
      String unquoted = QUOTED.matcher(text).replaceAll("");
      if (!continues(text, unquoted, lines.get(next))) {
        break;
      }
      String rest = lines.get(next++).text();
      text += unquoted.contains("'") ? "\n" + rest.stripLeading() : rest;
    }
    return text.strip();
  }

  private boolean continues(String text, String unquoted, Line rest) {
    String more = rest.text().strip();
    // psql's old-ascii style marks the rest of a line with a semicolon, and pads it.
    if (!rest.framed() || more.startsWith("->") || more.startsWith(";")) {
      return false;
    }
    boolean unfinished =
        CharMatcher.is('(').countIn(unquoted) > CharMatcher.is(')').countIn(unquoted)
            || (text.strip().startsWith("->") && lacksFigures(text))
            || PlanLines.FIGURES.matcher(more).lookingAt();
    if (isInPlan(rest)) {
      return unfinished && rest.indent() < 3 && !STRAY.matcher(more).find();
    }
    return unfinished || (goesOnFrom(next + 1) && !startsAnotherPlan(more));
  }

  private boolean lacksFigures(String text) {
    return plan.path("Plan").has("Actual Loops")
        ? !text.stripTrailing().matches("(?s).*(loops=\\d+|executed)\\)")
        : plan.path("Plan").has("Total Cost") && !text.stripTrailing().endsWith(")");
  }

  private ObjectNode newChild(Block parent, Line line) {
    if (parent.kind() == Kind.WORKER || parent.kind() == Kind.FOOTER) {
      throw mistake(line, "this node has no parent");
    }
    ObjectNode child = Json.MAPPER.createObjectNode();
    if (parent.kind() == Kind.SUBPLAN) {
      String name = parent.line().text().strip();
      child.put("Subplan Name", name);
      child.put("Parent Relationship", name.startsWith("SubPlan") ? "SubPlan" : "InitPlan");
    } else {
      child.put("Parent Relationship", NodeTitle.relationship(parent.fields(), inputs(parent)));
    }
    parent.fields().withArray("Plans").add(child);
    return child;
  }

  /** Counts no further than a node can need, since an Append may have thousands. */
  private static int inputs(Block node) {
    return (int)
        node.fields()
            .path("Plans")
            .valueStream()
            .filter(child -> !child.has("Subplan Name"))
            .limit(2)
            .count();
  }

  private void openNode(Line line, String text, ObjectNode node) {
    if (open.size() > DEEPEST) {
      throw InputException.at(source, line.number(), "the plan is over " + DEEPEST + " nodes deep");
    }
    Matcher start = PlanLines.FIGURES.matcher(text);
    int titleEnd = start.find() ? start.start() : text.length();
    Matcher figures = FIGURES.matcher(text.substring(titleEnd));
    if (!figures.matches()) {
      throw mistake(line, "this node's figures are not whole");
    }
    String title = text.substring(0, titleEnd).strip();
    if (!line.text().contains(title) && !NodeTitle.KNOWN.matcher(title).matches()) {
      throw mistake(line, "this node's name is not whole");
    }
    NodeTitle.read(title, node);
    put(node, "Startup Cost", figures, "startup");
    put(node, "Total Cost", figures, "cost");
    put(node, "Plan Rows", figures, "planned");
    put(node, "Plan Width", figures, "width");
    put(node, "Actual Total Time", figures, "ms");
    put(node, "Actual Rows", figures, "rows");
    put(node, "Actual Loops", figures, "loops");
    if (figures.group("never") != null) {
      node.put("Actual Rows", 0).put("Actual Loops", 0);
    }
    if (Stream.of("Total Cost", "Actual Loops")
        .anyMatch(f -> node.has(f) != plan.path("Plan").has(f))) {
      throw mistake(line, "this node lacks figures that the top node has, or has more");
    }
    open.push(new Block(Kind.NODE, line, line.indent(), node));
  }

  private static void put(ObjectNode node, String field, Matcher figures, String group) {
    if (figures.group(group) != null) {
      node.put(field, Double.parseDouble(figures.group(group)));
    }
  }

  private void closeBlocksFrom(int indent) {
    while (!open.isEmpty() && open.getFirst().indent() >= indent) {
      Block block = open.pop();
      if (block.kind() == Kind.NODE && inputs(block) < NodeTitle.fewestInputs(block.fields())) {
        throw mistake(block.line(), "an input of this node is missing");
      }
    }
  }

  private static void readProperty(String text, ObjectNode fields) {
    PACKED.forEach(
        (field, pattern) -> {
          Matcher figure = pattern.matcher(text);
          if (figure.lookingAt()) {
            fields.put(field, Double.parseDouble(figure.group(1)));
          }
        });
    Matcher property = PROPERTY.matcher(text);
    if (!property.matches()) {
      return;
    }
    String name = property.group(1);
    String value = property.group(2);
    if (name.equals("Sort Method")) {
      fields.put("Sort Space Type", value.contains("Disk: ") ? "Disk" : "Memory");
    } else if (LISTS.contains(name)) {
      fields.withArray(name).add(value);
    } else if (!fields.has(name) && !name.equals("Plans") && !name.equals("Workers")) {
      // Jackson reads a number from a text as well.
      fields.put(name, value);
    }
  }

  private void readFooter(String text) {
    Matcher time = TIME.matcher(text);
    Matcher jit = JIT_TIME.matcher(text);
    Matcher trigger = TRIGGER.matcher(text);
    if (time.matches()) {
      plan.put(time.group(1) + " Time", Double.parseDouble(time.group(2)));
    } else if (jit.matches()) {
      plan.putObject("JIT").putObject("Timing").put("Total", Double.parseDouble(jit.group(1)));
    } else if (trigger.matches()) {
      ObjectNode fields = plan.withArray("Triggers").addObject();
      put(fields, "Time", trigger, "ms");
      boolean enforces = trigger.group("constraint") != null;
      fields.put(
          enforces ? "Constraint Name" : "Trigger Name",
          trigger.group(enforces ? "constraint" : "name"));
    }
  }

  private InputException mistake(Line line, String cause) {
    return InputException.at(
        source,
        line.number(),
        cause + "; save the whole plan, with its indentation, and with each node on one line");
  }
}
