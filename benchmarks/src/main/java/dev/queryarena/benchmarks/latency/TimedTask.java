package dev.queryarena.benchmarks.latency;

import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.reports.leaderboard.ConfidenceInterval;
import dev.queryarena.reports.leaderboard.LatencyBoard;
import dev.queryarena.reports.leaderboard.TimingEstimate;
import dev.queryarena.reports.run.Latency;
import dev.queryarena.reports.run.Latency.Status;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.Timing;
import dev.queryarena.reports.text.TextColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An original and its correct rewrites as one engine ran them. A line of {@code timed-tasks.jsonl}.
 *
 * @param rewrites by their text as it was submitted
 */
record TimedTask(
    Key key,
    String timedOn,
    Timing.Conditions conditions,
    double limitMs,
    Reading original,
    Map<String, Reading> rewrites) {
  /** The grader stops an answer once it has done ten times the original's work. */
  private static final int GRADERS_LIMIT = 10;

  /** Seeds that give the same query share their times. */
  record Key(String engine, String taskId, String slowQuery) {
    static Key of(RewriteAttempt attempt) {
      return new Key(attempt.engine(), attempt.taskId(), attempt.slowQuery());
    }
  }

  /**
   * What became of one text.
   *
   * @param samplesMs one from each fork, if it was timed
   */
  record Reading(
      Status status, List<Double> samplesMs, @Nullable String plan, @Nullable String message) {
    static Reading of(Status status, @Nullable String plan, @Nullable String message) {
      return new Reading(status, new ArrayList<>(), plan, message);
    }
  }

  /** The attempt with the time that counts for it. It has none if the original fails. */
  RewriteAttempt amend(RewriteAttempt attempt) {
    if (original.status == Status.FAILED) {
      return attempt;
    }
    Reading answer = answer(attempt);
    boolean originalTimeout = original.status == Status.TIMEOUT;
    List<Double> before = originalTimeout ? List.of(limitMs) : original.samplesMs;
    double originalMs = TimingEstimate.mean(before);
    List<Double> after =
        switch (answer.status) {
          case TIMED -> answer.samplesMs;
          case TIMEOUT ->
              List.of(
                  attempt.grade().verdict() == Verdict.TIMEOUT
                      ? Math.min(limitMs, GRADERS_LIMIT * originalMs)
                      : limitMs);
          default -> before;
        };
    ConfidenceInterval interval = null;
    if (answer.status == Status.UNCHANGED) {
      interval = new ConfidenceInterval(1, 1);
    } else if (answer.status == Status.TIMED && !originalTimeout) {
      interval =
          TimingEstimate.interval(
              IntStream.range(0, before.size())
                  .mapToObj(i -> before.get(i) / after.get(i))
                  .toList());
    }
    double rewrittenMs = TimingEstimate.mean(after);
    return attempt.timed(
        answer.status == Status.DIFFERENT ? wrong(String.valueOf(answer.message)) : attempt.grade(),
        new Latency(
            timedOn,
            answer.status,
            originalMs,
            rewrittenMs,
            originalMs / rewrittenMs,
            interval == null ? null : interval.low(),
            interval == null ? null : interval.high(),
            originalTimeout,
            before,
            after,
            original.plan,
            answer.plan));
  }

  /** The timing of the attempt's original, and of its answer if that was tried on the data. */
  List<Timing> timings(RewriteAttempt attempt) {
    Grade.Work work = attempt.grade().work();
    Timing slow =
        timing(
            attempt,
            "slow",
            original,
            attempt.slowQuery(),
            work == null ? null : (double) work.slow());
    Reading answer = rewrites.get(attempt.rewrittenQuery());
    return answer == null
        ? List.of(slow)
        : List.of(
            slow,
            timing(
                attempt,
                attempt.agent(),
                answer.status == Status.UNCHANGED ? original : answer,
                attempt.rewrittenQuery(),
                work == null ? null : (double) work.submission()));
  }

  private Timing timing(
      RewriteAttempt attempt, String variant, Reading reading, String sql, @Nullable Double work) {
    Timing.Status status =
        switch (reading.status) {
          case TIMED -> Timing.Status.OK;
          case TIMEOUT -> Timing.Status.TIMEOUT;
          case DIFFERENT -> Timing.Status.DIFFERENT;
          default -> Timing.Status.FAILED;
        };
    return new Timing(
        LatencyBoard.suite(timedOn),
        attempt.instance(),
        variant,
        key.engine,
        status,
        RotationJobs.UNIT,
        reading.samplesMs,
        conditions,
        work,
        sql,
        reading.message);
  }

  private Reading answer(RewriteAttempt attempt) {
    boolean stopped = attempt.grade().verdict() == Verdict.TIMEOUT;
    return rewrites.getOrDefault(
        attempt.rewrittenQuery(),
        Reading.of(stopped ? Status.TIMEOUT : Status.NOT_CORRECT, null, null));
  }

  private Grade wrong(String reason) {
    return Grade.wrongOn(
        "-- The timed data shows it: " + TextColumns.printable(conditions.data()), reason);
  }
}
