package dev.queryarena.reports.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Verdict;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A submission with its grade on one engine. */
public record RewriteAttempt(
    String agent,
    String taskId,
    long seed,
    String engine,
    Difficulty difficulty,
    @JsonUnwrapped Grade grade,
    String rewrittenQuery,
    String slowQuery,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JsonNode transcript)
    implements Attempt {

  /** Without a transcript. */
  public RewriteAttempt(
      String agent,
      String taskId,
      long seed,
      String engine,
      Difficulty difficulty,
      Grade grade,
      String rewrittenQuery,
      String slowQuery) {
    this(agent, taskId, seed, engine, difficulty, grade, rewrittenQuery, slowQuery, null);
  }

  public RewriteAttempt {
    requireNonNull(agent, "agent is missing");
    requireNonNull(taskId, "task_id is missing");
    requireNonNull(engine, "engine is missing");
    requireNonNull(difficulty, "difficulty is missing");
    requireNonNull(grade.verdict(), "verdict is missing");
  }

  /** The slow query's work over this one's, if this one is correct. */
  public OptionalDouble workRatio() {
    Grade.Work work = grade.work();
    if (grade.verdict() != Verdict.CORRECT || work == null) {
      return OptionalDouble.empty();
    }
    return OptionalDouble.of((double) Math.max(work.slow(), 1) / Math.max(work.submission(), 1));
  }
}
