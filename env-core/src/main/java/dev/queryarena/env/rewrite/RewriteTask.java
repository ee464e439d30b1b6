package dev.queryarena.env.rewrite;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.schema.Snapshot;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One instance of a task: a query to make faster. Graders keep what they prepare for a task under
 * this record, so equal instances should share one {@code workload} object.
 *
 * @param taskId names the family; together with the seed, the instance
 * @param seed picks the variant; 0 is the one that a task id alone stands for
 * @param slowQuery defines the right answer on every database that the schema allows
 * @param sampleData a few rows as INSERT statements
 * @param referenceQuery the best known rewrite, hidden from agents
 * @param alreadyGood no better query is known, so leaving it alone earns the reference's score
 * @param workload the data on which work is counted: the same snapshot on every call
 * @param shownData all that an agent may see of rows: {@code workload} itself, or generated rows in
 *     its place if it is private
 */
public record RewriteTask(
    String taskId,
    long seed,
    String name,
    Difficulty difficulty,
    String schemaDdl,
    String slowQuery,
    String taskDescription,
    String sampleData,
    List<String> hints,
    @Nullable String referenceQuery,
    boolean alreadyGood,
    @JsonIgnore Supplier<Snapshot> workload,
    @JsonIgnore Supplier<Snapshot> shownData) {

  /** If so, no value of the workload may appear in a grade, a plan or a message. */
  public boolean hasPrivateRows() {
    return !shownData.equals(workload);
  }

  /**
   * A failure on the workload as an agent may see it. An engine's own words can quote any value.
   */
  public QueryFailure disclosable(QueryFailure failure) {
    return hasPrivateRows() ? failure.onPrivateRows() : failure;
  }
}
