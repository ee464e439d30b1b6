package dev.queryarena.agents.play;

import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.Verdict;
import java.util.List;
import java.util.Map;

/**
 * A line of the file that {@code agent} writes. It is a submission, with more fields that {@code
 * replay} passes over.
 *
 * @param sample counts from 0 among the episodes of one task and seed
 * @param graderVersion that of the verdict and the totals; the first version's lines lack it
 * @param unchangedTotal what the slow query itself earns
 * @param taskDigest tells when a pack has changed since the line was written
 * @param settings all that must stay the same when a run is resumed
 */
@JsonPropertyOrder("format_version")
public record Episode(
    int formatVersion,
    String agent,
    String taskId,
    long seed,
    int sample,
    String rewrittenQuery,
    Difficulty difficulty,
    int graderVersion,
    Verdict verdict,
    boolean taskUngradable,
    double total,
    double unchangedTotal,
    long inputTokens,
    long outputTokens,
    boolean cutOff,
    List<String> replies,
    JsonNode transcript,
    List<String> rules,
    String taskDigest,
    Map<String, String> settings) {
  static final int FORMAT_VERSION = 1;

  public Episode {
    graderVersion = Math.max(1, graderVersion);
  }

  /** The same answer, with today's grades of it and of the slow query. */
  Episode regraded(Grade grade, Grade unchanged) {
    return new Episode(
        formatVersion,
        agent,
        taskId,
        seed,
        sample,
        rewrittenQuery,
        difficulty,
        Grader.VERSION,
        grade.verdict(),
        grade.taskUngradable(),
        grade.total(),
        unchanged.total(),
        inputTokens,
        outputTokens,
        cutOff,
        replies,
        transcript,
        rules,
        taskDigest,
        settings);
  }

  /** Which episode of a run this is. */
  public record Slot(String taskId, long seed, int sample) {
    @Override
    public String toString() {
      return taskId + " (seed " + seed + ", sample " + sample + ")";
    }
  }

  public Slot slot() {
    return new Slot(taskId, seed, sample);
  }
}
