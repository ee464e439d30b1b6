package dev.queryarena.advisor.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.sql.syntax.Lexer;
import dev.queryarena.sql.syntax.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One step of a plan. Nodes are told apart by identity. */
public final class PlanNode {
  private static final List<String> CONDITIONS =
      List.of(
          "Index Cond",
          "Hash Cond",
          "Merge Cond",
          "TID Cond",
          "Join Filter",
          "One-Time Filter",
          "Filter");

  /** What versions before 18 add to the cost of a node that a setting turns off. */
  private static final double DISABLE_COST = 1e10;

  private final JsonNode fields;
  private final List<PlanNode> children = new ArrayList<>();
  private final double processes;

  PlanNode(JsonNode fields, double processes) {
    this.fields = fields;
    this.processes = processes;
    for (JsonNode child : fields.path("Plans")) {
      children.add(new PlanNode(child, processesOf(child)));
    }
  }

  // Counting the loops, rather than the workers launched, allows for a leader that took no part.
  private double processesOf(JsonNode child) {
    boolean parallel =
        type().startsWith("Gather") && child.path("Parent Relationship").asText().equals("Outer");
    return parallel && loops() > 0
        ? Math.max(1, child.path("Actual Loops").asDouble() / loops())
        : processes;
  }

  public String type() {
    return text("Node Type");
  }

  public List<PlanNode> children() {
    return List.copyOf(children);
  }

  /** This node and all below it, parents first. */
  public Stream<PlanNode> descendants() {
    List<PlanNode> nodes = new ArrayList<>();
    collect(nodes);
    return nodes.stream();
  }

  private void collect(List<PlanNode> nodes) {
    nodes.add(this);
    children.forEach(child -> child.collect(nodes));
  }

  public Optional<String> table() {
    return Optional.ofNullable(fields.path("Relation Name").textValue());
  }

  public Optional<String> index() {
    return Optional.ofNullable(fields.path("Index Name").textValue());
  }

  /** The estimated cost, with that of the nodes below. */
  public double cost() {
    return number("Total Cost");
  }

  double costWithoutPenalty() {
    return isPenalised() ? cost() - DISABLE_COST : cost();
  }

  double costBelow() {
    return children.stream().mapToDouble(PlanNode::cost).sum();
  }

  /** Whether the planner chose it although a setting such as {@code enable_seqscan} is off. */
  boolean disabled() {
    return fields.path("Disabled").asBoolean() || isPenalised();
  }

  /** A node that is merely that dear is seldom dear before its first row, or so near the figure. */
  private boolean isPenalised() {
    double own = cost() - costBelow();
    return number("Startup Cost") >= DISABLE_COST && Math.abs(own / DISABLE_COST - 1) < 0.001;
  }

  /** For each loop. */
  public double estimatedRows() {
    return number("Plan Rows");
  }

  /** The average of its loops. */
  public double actualRows() {
    return number("Actual Rows");
  }

  /** For each time that it runs, over all the processes that share the work. */
  public double actualRowsOfAllProcesses() {
    return actualRows() * processes;
  }

  public double loops() {
    return number("Actual Loops");
  }

  public boolean executed() {
    return loops() > 0;
  }

  public boolean neverExecuted() {
    return has("Actual Loops") && !executed();
  }

  /** Rows that its filters threw away, over all loops. */
  public double discardedRows() {
    return loops() * (number("Rows Removed by Filter") + number("Rows Removed by Join Filter"));
  }

  /** Elapsed time with that of the nodes below: loops add up, but processes run side by side. */
  public double inclusiveMs() {
    return number("Actual Total Time") * loops() / processes;
  }

  /** The node as EXPLAIN's text format names it. */
  public String label() {
    StringBuilder label = new StringBuilder();
    if (fields.path("Parallel Aware").asBoolean()) {
      label.append("Parallel ");
    }
    label.append(type().equals("ModifyTable") ? text("Operation") : type());
    if (has("Join Type") && !text("Join Type").equals("Inner")) {
      label.append(" (").append(text("Join Type")).append(')');
    }
    index().ifPresent(name -> label.append(" using ").append(name));
    String source = table().orElse(text("CTE Name") + text("Function Name"));
    source = source.isEmpty() ? text("Alias") : source;
    if (!source.isEmpty()) {
      label.append(" on ").append(source);
    }
    if (has("Alias") && !text("Alias").equals(source)) {
      label.append(' ').append(text("Alias"));
    }
    return label.toString();
  }

  /** Its conditions and keys, such as {@code Filter: (a = 1)}. */
  public List<String> details() {
    List<String> details = new ArrayList<>();
    CONDITIONS.stream().filter(this::has).forEach(key -> details.add(key + ": " + text(key)));
    for (String key : List.of("Sort Key", "Group Key")) {
      if (has(key)) {
        details.add(key + ": " + String.join(", ", texts(key)));
      }
    }
    return details;
  }

  /** The names in one of its conditions, among which are the columns that it reads. */
  public Set<String> namesIn(String condition) {
    Set<String> names = new HashSet<>();
    Lexer lexer = new Lexer(text(condition));
    for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
      if (token.isName()) {
        names.add(token.text());
      }
    }
    return names;
  }

  public boolean has(String field) {
    return fields.has(field);
  }

  /** Any of EXPLAIN's fields; empty if it is absent. */
  public String text(String field) {
    return fields.path(field).asText();
  }

  /** Any of EXPLAIN's lists. */
  public List<String> texts(String field) {
    return fields.path(field).valueStream().map(JsonNode::asText).toList();
  }

  /** Any of EXPLAIN's fields; 0 if it is absent. */
  public double number(String field) {
    return fields.path(field).asDouble();
  }

  /** What each parallel worker reports for itself. */
  List<PlanNode> workers() {
    return fields.path("Workers").valueStream().map(worker -> new PlanNode(worker, 1)).toList();
  }

  boolean isInitPlan() {
    return text("Parent Relationship").equals("InitPlan");
  }
}
