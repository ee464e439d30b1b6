package dev.queryarena.env.rewrite;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * What an agent may do before it answers. Every protocol, adapter and model is told of the tools
 * from here. Their words are part of the prompt, so changing them makes a new version of it.
 */
public enum RewriteTool {
  EXPLAIN(
      "Run a query on the task's full tables and show its plan, with the rows that each step"
          + " visits. It does not show the result."),
  RUN_ON_SAMPLE("Run a query on the task's few sample rows and show its result."),
  CHECK(
      "Look for a database on which a query's result differs from the slow query's, and show it."
          + " Finding none is evidence, not proof.");

  /** The calls that an episode with tools has, unless it is given another number. */
  public static final int USUAL_BUDGET = 10;

  /** The one argument of every tool. */
  public static final String ARGUMENT = "query";

  public static final String ARGUMENT_DESCRIPTION = "One SELECT in PostgreSQL's dialect.";

  private final String description;

  RewriteTool(String description) {
    this.description = description;
  }

  public static Optional<RewriteTool> named(String name) {
    return Arrays.stream(values()).filter(tool -> tool.toString().equals(name)).findAny();
  }

  public String description() {
    return description;
  }

  /** The name that agents call it by. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
