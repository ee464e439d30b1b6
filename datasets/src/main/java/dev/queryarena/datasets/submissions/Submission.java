package dev.queryarena.datasets.submissions;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * An agent's answer to one instance of a rewrite task. As JSON it is a line of a submissions file.
 *
 * @param schemaDdl with {@code slowQuery}, the task itself, if the submission brings its own
 * @param transcript how the agent got there, usually as chat messages; it is shown and never graded
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Submission(
    String agent,
    String taskId,
    long seed,
    String rewrittenQuery,
    @Nullable String schemaDdl,
    @Nullable String slowQuery,
    @Nullable JsonNode transcript)
    implements Serializable {

  public static Submission of(String agent, String taskId, long seed, String rewrittenQuery) {
    return new Submission(agent, taskId, seed, rewrittenQuery, null, null, null);
  }
}
