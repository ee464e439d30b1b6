package dev.queryarena.benchmarks.replay;

import dev.queryarena.InputException;
import dev.queryarena.datasets.submissions.Submission;
import dev.queryarena.datasets.submissions.SubmissionRow;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.reports.run.InputDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * A first, quick pass over the submissions, so that a broken file is refused before any grading.
 *
 * @param seeds the lowest of those used
 * @param digest of the submissions and their tasks, however the files spell them
 */
record SubmissionScan(long good, long bad, List<Long> seeds, String digest) {
  private static final int MAX_AGENTS = 2000;
  private static final int SEEDS_KEPT = 100;
  private static final int CAUSES_SHOWN = 5;

  /** Refuses input with no row that can be graded. */
  static SubmissionScan of(SubmissionSource source, TaskLibrary library) {
    Counter counter = new Counter(library);
    TaskFinder finder = new TaskFinder(library);
    source.forEach(row -> counter.add(finder.check(row)));
    if (counter.good == 0) {
      throw new InputException(
          counter.bad == 0
              ? "the input holds no submissions"
              : "no row can be graded:\n  " + String.join("\n  ", counter.causes));
    }
    return new SubmissionScan(
        counter.good, counter.bad, List.copyOf(counter.seeds), counter.digest.finish());
  }

  /** How many records a replay on so many engines writes. */
  long attempts(int engines) {
    return good * engines + bad;
  }

  private static final class Counter {
    final TaskLibrary library;
    final InputDigest digest = new InputDigest();
    final Set<String> agents = new HashSet<>();
    final Set<String> tasks = new HashSet<>();
    final SortedSet<Long> seeds = new TreeSet<>();
    final List<String> causes = new ArrayList<>();
    long good;
    long bad;

    Counter(TaskLibrary library) {
      this.library = library;
    }

    void add(SubmissionRow row) {
      if (row instanceof SubmissionRow.Good accepted) {
        add(accepted.submission(), row.source());
      } else if (row instanceof SubmissionRow.Bad rejected) {
        digest.add(rejected.cause());
        if (++bad <= CAUSES_SHOWN) {
          causes.add(row.source() + ": " + rejected.cause());
        }
      }
    }

    private void add(Submission submission, String source) {
      good++;
      digest.add(submission);
      if (library.contains(submission.taskId()) && tasks.add(submission.taskId())) {
        RewriteTask task = library.task(submission.taskId(), submission.seed());
        digest.add(
            Arrays.asList(
                task.schemaDdl(),
                task.slowQuery(),
                task.referenceQuery(),
                task.sampleData(),
                library.loadedRowsDigest(task.taskId())));
      }
      if (seeds.add(submission.seed()) && seeds.size() > SEEDS_KEPT) {
        seeds.remove(seeds.last());
      }
      if (agents.add(submission.agent()) && agents.size() > MAX_AGENTS) {
        throw new InputException(
            source
                + ": a run holds at most "
                + MAX_AGENTS
                + " agents; give all of one agent's attempts the same name");
      }
    }
  }
}
