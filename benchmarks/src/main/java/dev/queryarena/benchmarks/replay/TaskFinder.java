package dev.queryarena.benchmarks.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import com.google.common.hash.Hashing;
import dev.queryarena.datasets.submissions.Submission;
import dev.queryarena.datasets.submissions.SubmissionRow;
import dev.queryarena.datasets.tasks.AdHocTasks;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.reports.run.RewriteAttempt;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Pairs submissions with tasks by id and seed. A submission may bring its own task, but may not
 * give a new meaning to an id: it would be ranked against answers to another query.
 */
final class TaskFinder {
  private final TaskLibrary library;
  private final Map<String, Long> ownTaskDigests = new HashMap<>();

  TaskFinder(TaskLibrary library) {
    this.library = library;
  }

  /** Turns a row that has no task into a bad one. Call it on one thread, in the input's order. */
  SubmissionRow check(SubmissionRow row) {
    if (row instanceof SubmissionRow.Good good) {
      Submission submission = good.submission();
      Optional<String> problem = problem(submission);
      if (problem.isPresent()) {
        return new SubmissionRow.Bad(
            row.source(), problem.get(), submission.agent(), submission.taskId());
      }
    }
    return row;
  }

  /** The task of a submission that passed the check. Thread-safe. */
  RewriteTask task(Submission submission) {
    String schema = submission.schemaDdl();
    String slowQuery = submission.slowQuery();
    return schema == null || slowQuery == null || library.reserves(submission.taskId())
        ? library.task(submission.taskId(), submission.seed())
        : AdHocTasks.of(submission.taskId(), schema, slowQuery);
  }

  /** Finds the task of any record that these submissions gave. */
  Function<RewriteAttempt, RewriteTask> tasksOf(SubmissionSource source) {
    Table<String, Long, Submission> byInstance = HashBasedTable.create();
    source.forEach(
        row -> {
          if (check(row) instanceof SubmissionRow.Good good) {
            byInstance.put(good.submission().taskId(), good.submission().seed(), good.submission());
          }
        });
    return attempt -> task(requireNonNull(byInstance.get(attempt.taskId(), attempt.seed())));
  }

  private Optional<String> problem(Submission submission) {
    String id = submission.taskId();
    if (submission.schemaDdl() == null) {
      return library.absence(id).or(() -> claim(submission, 0));
    }
    if (library.reserves(id)) {
      return task(submission).slowQuery().strip().equals(submission.slowQuery())
          ? Optional.empty()
          : Optional.of(
              "task '"
                  + id
                  + "' has another slow_query at this seed; give your own task another task_id");
    }
    return claim(
        submission,
        Hashing.sha256()
            .hashString(submission.schemaDdl() + '\0' + submission.slowQuery(), UTF_8)
            .asLong());
  }

  /** An id such as tpcds_q01 is the library's or the file's, as its first row has it. */
  private Optional<String> claim(Submission submission, long digest) {
    String id = submission.taskId();
    return library.reserves(id)
            || ownTaskDigests.computeIfAbsent(submission.seed() + " " + id, key -> digest) == digest
        ? Optional.empty()
        : Optional.of("an earlier row gives task '" + id + "' another schema_ddl or slow_query");
  }
}
