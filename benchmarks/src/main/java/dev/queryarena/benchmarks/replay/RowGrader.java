package dev.queryarena.benchmarks.replay;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.datasets.submissions.Submission;
import dev.queryarena.datasets.submissions.SubmissionRow;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.Replies;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.UngradedRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/**
 * Turns one row of submissions into its records. Whatever is wrong with the row is a record too.
 */
public final class RowGrader {
  private static final long REMEMBERED_CHARACTERS = 20_000_000;

  private final TaskFinder finder;
  private final Map<String, Grader> gradersByEngine;

  /** Agents often give the same answer, and the same answer always gets the same grade. */
  private final Cache<Answer, Grade> grades =
      CacheBuilder.newBuilder()
          .maximumWeight(REMEMBERED_CHARACTERS)
          .weigher(RowGrader::size)
          .build();

  RowGrader(TaskLibrary library, Map<String, Grader> gradersByEngine) {
    this.finder = new TaskFinder(library);
    this.gradersByEngine = gradersByEngine;
  }

  /** The engines go by the names that the records are to give them. */
  public static RowGrader on(
      Map<String, Engine> engines, RewriteGrader.Depth depth, TaskLibrary library) {
    Map<String, Grader> graders = new LinkedHashMap<>();
    engines.forEach((name, engine) -> graders.put(name, new RewriteGrader(engine, depth)));
    return new RowGrader(library, graders);
  }

  /**
   * Turns a row that has no task, or redefines an earlier row's, into a bad one. {@link #records}
   * does this too, but knows only the rows that it was given.
   */
  public SubmissionRow check(SubmissionRow row) {
    return finder.check(row);
  }

  /**
   * The row's records, each made when it is asked for: one for each engine, or one that says why
   * the row has no grade. Call this on one thread, in the input's order. The suppliers may run on
   * any thread, and throw a {@link HarnessFault} if an engine fails.
   */
  public List<Supplier<Attempt>> records(SubmissionRow unchecked) {
    SubmissionRow row = check(unchecked);
    List<Supplier<Attempt>> records = new ArrayList<>();
    if (row instanceof SubmissionRow.Good good) {
      gradersByEngine.forEach((engine, grader) -> records.add(() -> grade(good, engine, grader)));
    } else if (row instanceof SubmissionRow.Bad bad) {
      records.add(() -> new UngradedRow(bad.agent(), bad.taskId(), bad.source(), bad.cause()));
    }
    return records;
  }

  private Attempt grade(SubmissionRow.Good row, String engine, Grader grader) {
    Submission submission = row.submission();
    String sql = submission.rewrittenQuery();
    try {
      RewriteTask task = finder.task(submission);
      Answer answer = new Answer(engine, submission.taskId(), submission.seed(), sql);
      return new RewriteAttempt(
          submission.agent(),
          submission.taskId(),
          submission.seed(),
          engine,
          task.difficulty(),
          grades.get(answer, () -> grader.grade(task, sql)),
          Replies.sql(sql),
          task.slowQuery(),
          submission.transcript());
    } catch (ExecutionException | RuntimeException e) {
      Throwable cause =
          e instanceof UncheckedExecutionException && e.getCause() != null ? e.getCause() : e;
      Throwables.throwIfInstanceOf(cause, HarnessFault.class);
      String message =
          cause instanceof InputException ? cause.getMessage() : "internal error: " + cause;
      return new UngradedRow(
          submission.agent(), submission.taskId(), row.source(), "on " + engine + ": " + message);
    }
  }

  private static int size(Answer answer, Grade grade) {
    String counterexample = grade.counterexample();
    return 300
        + answer.sql().length()
        + (counterexample == null ? 0 : 20 * counterexample.length());
  }

  private record Answer(String engine, String taskId, long seed, String sql) {}
}
