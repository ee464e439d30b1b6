package dev.queryarena.reports.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Verdict;
import java.util.OptionalDouble;

/** A submission with its grade on one engine. */
public record RewriteAttempt(
    String agent,
    String taskId,
    long seed,
    String engine,
    Difficulty difficulty,
    @JsonUnwrapped Grade grade,
    String rewrittenQuery,
    String slowQuery)
    implements Attempt {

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
