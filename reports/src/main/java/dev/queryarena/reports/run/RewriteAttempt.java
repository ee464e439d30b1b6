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

/**
 * A submission with its grade on one engine.
 *
 * @param latency null unless the run timed its task
 */
public record RewriteAttempt(
    String agent,
    String taskId,
    long seed,
    String engine,
    Difficulty difficulty,
    @JsonUnwrapped Grade grade,
    String rewrittenQuery,
    String slowQuery,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JsonNode transcript,
    @JsonUnwrapped @Nullable Latency latency)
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
    // Jackson makes an unwrapped value even where a record has none of its fields.
    latency = latency == null || latency.timedOn() == null ? null : latency;
  }

  public RewriteAttempt(
      String agent,
      String taskId,
      long seed,
      String engine,
      Difficulty difficulty,
      Grade grade,
      String rewrittenQuery,
      String slowQuery,
      @Nullable JsonNode transcript) {
    this(
        agent,
        taskId,
        seed,
        engine,
        difficulty,
        grade,
        rewrittenQuery,
        slowQuery,
        transcript,
        null);
  }

  public RewriteAttempt timed(Grade onTimedData, Latency measured) {
    return new RewriteAttempt(
        agent,
        taskId,
        seed,
        engine,
        difficulty,
        onTimedData,
        rewrittenQuery,
        slowQuery,
        transcript,
        measured);
  }

  /** The task, with its seed unless that is 0. */
  public String instance() {
    return seed == 0 ? taskId : taskId + " seed " + seed;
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
