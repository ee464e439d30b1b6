package dev.queryarena.agents.llm;

import dev.queryarena.InputException;
import dev.queryarena.env.rewrite.Difference;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.RewriteObservation;
import dev.queryarena.env.rewrite.TaskProfile;
import dev.queryarena.env.rewrite.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Shows the rewrite game to a language model. It names no task, seed or difficulty.
 *
 * @param version stored with submissions, because scores under different prompts do not compare.
 *     Version 2 adds the tables' sizes and indexes and the plan. A version's words never change.
 */
public record RewritePrompt(int version) {
  public static final int NEWEST_VERSION = 2;

  private static final int ROWS_SHOWN = 10;

  private static final String INSTRUCTIONS =
      """
      You make slow PostgreSQL queries faster.

      Rewrite the query so that it does less work and reads well. It must return the same result \
      on every database that the schema's constraints allow, not only on the sample rows: the same \
      columns, the same rows with the same duplicates, and the same order where the query asks for \
      one. Mind NULLs, ties and empty groups. You cannot add indexes or change the schema. If the \
      query is already good, return it as it is.

      End your reply with exactly one read-only query in a ```sql block.""";

  public RewritePrompt {
    if (version < 1 || version > NEWEST_VERSION) {
      throw new InputException(
          "the prompt's version must be from 1 to " + NEWEST_VERSION + ", not " + version);
    }
  }

  public boolean showsPlan() {
    return version >= 2;
  }

  /** The opening of a conversation: the instructions, then the task. */
  public List<Message> messages(RewriteObservation observation) {
    List<String> parts = new ArrayList<>();
    addText(parts, "Task", observation.taskDescription());
    addSql(parts, "Schema", observation.schemaDdl());
    addSql(parts, "Sample rows", observation.sampleData());
    addSql(parts, "Slow query", observation.slowQuery());
    if (showsPlan()) {
      addText(
          parts,
          "Tables",
          bullets(observation.tables().stream().map(RewritePrompt::size).toList()));
      addBlock(parts, "Plan of the slow query", "text", observation.plan());
    }
    addText(parts, "Hints", bullets(observation.hints()));
    if (observation.toolCallsLeft() > 0) {
      addText(
          parts,
          "Tools",
          "You may call tools before you answer. Tool calls left: " + observation.toolCallsLeft());
    }
    return List.of(Message.system(INSTRUCTIONS), Message.user(String.join("\n\n", parts)));
  }

  private static String size(TaskProfile.TableSize table) {
    String indexes = table.indexes().isEmpty() ? "no index" : String.join("; ", table.indexes());
    return table.name() + ": " + table.rows() + " rows; " + indexes;
  }

  /** The turn that tells the model how its rewrite did, and asks for another. */
  public static Message feedback(Grade grade) {
    List<String> parts = new ArrayList<>();
    parts.add(
        String.format(
            Locale.ROOT,
            "Verdict: %s. Total %.2f (correctness %.2f, efficiency %.2f, style %.2f). %s",
            grade.verdict(),
            grade.total(),
            grade.correctness(),
            grade.efficiency(),
            grade.style(),
            grade.message()));
    addSql(parts, "Counterexample", Objects.requireNonNullElse(grade.counterexample(), ""));
    Difference difference = grade.difference();
    if (difference != null) {
      addText(parts, "The slow query returns", rows(difference.expected()));
      addText(parts, "Yours returns", rows(difference.actual()));
    }
    Grade.Work work = grade.work();
    if (work != null) {
      parts.add("Yours visits " + work.submission() + " rows; the slow query " + work.slow() + ".");
    }
    addText(
        parts, "Findings", bullets(grade.findings().stream().map(Grade.Finding::message).toList()));
    parts.add("Try again. Your best attempt counts. End with one query in a ```sql block.");
    return Message.user(String.join("\n\n", parts));
  }

  private static String rows(TextTable table) {
    if (table.columns().isEmpty()) {
      return "";
    }
    List<String> lines = new ArrayList<>();
    lines.add(String.join(" | ", table.columns()));
    table.rows().stream()
        .limit(ROWS_SHOWN)
        .map(row -> row.stream().map(cell -> cell == null ? "NULL" : cell).toList())
        .forEach(cells -> lines.add(String.join(" | ", cells)));
    lines.add("(rows in all: " + table.rowCount() + ")");
    return String.join("\n", lines);
  }

  private static String bullets(List<String> items) {
    return items.stream().map(item -> "- " + item).collect(Collectors.joining("\n"));
  }

  private static void addSql(List<String> parts, String heading, String sql) {
    addBlock(parts, heading, "sql", sql);
  }

  private static void addBlock(List<String> parts, String heading, String language, String code) {
    addText(parts, heading, code.isBlank() ? "" : "```" + language + "\n" + code.strip() + "\n```");
  }

  private static void addText(List<String> parts, String heading, String text) {
    if (!text.isBlank()) {
      parts.add("## " + heading + "\n" + text.strip());
    }
  }
}
