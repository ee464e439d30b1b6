package dev.queryarena.benchmarks.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.queryarena.HarnessFault;
import dev.queryarena.datasets.submissions.SubmissionRow;
import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.RunWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Grades submissions on many threads and writes their records in the input's order. Only a short
 * window of them is in memory, and the records do not depend on the number of threads.
 */
public final class ThreadedReplay {
  /** Enough to keep every thread busy behind one slow submission. */
  private static final int WINDOW_PER_THREAD = 128;

  /** Answers to one variant wait for each other's databases, so a thread takes so many at once. */
  private static final int GROUP = 16;

  private final RunWriter run;
  private final Runnable onAttempt;
  private final int window;
  private final ExecutorService pool;
  private final Queue<FutureTask<Attempt>> pending = new ArrayDeque<>();
  private final List<FutureTask<Attempt>> group = new ArrayList<>();
  private List<?> variant = List.of();

  private ThreadedReplay(RunWriter run, int threads, Runnable onAttempt) {
    this.run = run;
    this.onAttempt = onAttempt;
    this.window = WINDOW_PER_THREAD * threads;
    this.pool =
        Executors.newFixedThreadPool(
            threads, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("replay-%d").build());
  }

  /**
   * Appends every row's records, passing over those that the run already has.
   *
   * @throws HarnessFault if an engine or the disk fails; the records before that one are kept
   */
  public static void play(
      SubmissionSource source, RowGrader grader, int threads, RunWriter run, Runnable onAttempt) {
    ThreadedReplay replay = new ThreadedReplay(run, threads, onAttempt);
    try {
      source.forEach(row -> grader.records(row).forEach(record -> replay.add(row, record)));
      replay.startGroup();
      // Idle threads help with the last groups. No record is made twice.
      replay.pending.forEach(replay.pool::execute);
      while (!replay.pending.isEmpty()) {
        replay.writeFirst();
      }
    } finally {
      replay.pool.shutdownNow();
    }
  }

  private void add(SubmissionRow row, Supplier<Attempt> record) {
    if (run.skipIfDone()) {
      onAttempt.run();
      return;
    }
    List<?> own =
        row instanceof SubmissionRow.Good good
            ? List.of(good.submission().taskId(), good.submission().seed())
            : variant;
    if (!own.equals(variant) || group.size() == GROUP) {
      startGroup();
      variant = own;
    }
    FutureTask<Attempt> task = new FutureTask<>(record::get);
    group.add(task);
    pending.add(task);
    if (pending.size() >= window) {
      writeFirst();
    }
  }

  private void startGroup() {
    List<FutureTask<Attempt>> tasks = List.copyOf(group);
    group.clear();
    pool.execute(() -> tasks.stream().takeWhile(task -> !pool.isShutdown()).forEach(Runnable::run));
  }

  private void writeFirst() {
    try {
      run.append(requireNonNull(Futures.getUnchecked(pending.remove())));
    } catch (UncheckedExecutionException e) {
      throw run.interrupted(
          String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage()), e);
    }
    onAttempt.run();
  }
}
