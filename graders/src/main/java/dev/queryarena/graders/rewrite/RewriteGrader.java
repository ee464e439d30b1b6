package dev.queryarena.graders.rewrite;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.queryarena.engine.Engine;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.Replies;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The grader of the rewrite game, on one engine. It keeps what it prepares for a task, and never a
 * submission's grade. Thread-safe. It does not close the engine.
 */
public final class RewriteGrader implements Grader {
  /** How hard to look for a counterexample. */
  public enum Depth {
    /** For a step in training: the task's hidden suite, and databases aimed at the submission. */
    FAST,
    /** For a leaderboard: all that, and then the search that {@code check} runs. */
    DEEP
  }

  private static final int TASKS_KEPT = 1024;

  /** What a grade depends on. Many seeds give one variant, which is then prepared once. */
  private record Variant(
      String slowQuery,
      @Nullable String referenceQuery,
      boolean alreadyGood,
      Supplier<Snapshot> workload,
      Supplier<Snapshot> shownData) {}

  private final Engine engine;
  private final Depth depth;
  private final Cache<Variant, Function<String, Grade>> prepared =
      CacheBuilder.newBuilder().maximumSize(TASKS_KEPT).softValues().build();

  public RewriteGrader(Engine engine, Depth depth) {
    this.engine = engine;
    this.depth = depth;
  }

  /** Every anti-pattern and style rule that the query breaks. This needs no engine and no task. */
  public static List<Grade.Finding> findings(Query query, Schema schema) {
    WrittenQuery written = new WrittenQuery(query, schema);
    return Stream.concat(AntiPatterns.findings(written).stream(), Style.findings(written).stream())
        .toList();
  }

  @Override
  public Grade grade(RewriteTask task, String submission) {
    Variant variant =
        new Variant(
            task.slowQuery(),
            task.referenceQuery(),
            task.alreadyGood(),
            task.workload(),
            task.shownData());
    try {
      return prepared
          .get(variant, () -> PreparedTask.prepare(engine, task, depth))
          .apply(Replies.sql(submission));
    } catch (ExecutionException | UncheckedExecutionException e) {
      Throwables.throwIfUnchecked(e.getCause() == null ? e : e.getCause());
      throw new IllegalStateException(e);
    }
  }
}
