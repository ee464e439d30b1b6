package dev.queryarena.benchmarks.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.datasets.submissions.Submission;
import dev.queryarena.datasets.submissions.SubmissionRow;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.RunInfo;
import dev.queryarena.reports.run.RunWriter;
import dev.queryarena.reports.run.UngradedRow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Order, resumption and faults, with graders that can be told when to stall and when to fail. */
class ThreadedReplayTest {
  private static final String TASK = "easy_select_optimization";
  private static final String SCHEMA = "CREATE TABLE t (a INTEGER)";
  private static final Grader ECHO = (task, sql) -> Grade.failed(Verdict.INVALID, sql);

  @TempDir Path folder;

  @Test
  void recordsDoNotDependOnTheNumberOfThreads() throws IOException {
    Grader erratic =
        (task, sql) -> {
          LockSupport.parkNanos(Math.floorMod(sql.hashCode() * 7919, 300_000));
          return ECHO.grade(task, sql);
        };
    Run one = play("one", numbered(1500), erratic, 1);
    Run many = play("many", numbered(1500), erratic, 5);

    assertThat(attempts(one)).hasSize(1500);
    assertThat(many.file(RunFile.RESULTS)).hasSameBinaryContentAs(one.file(RunFile.RESULTS));
  }

  @Test
  void aDeadEngineKeepsFinishedWorkAndTheNextStartDoesOnlyTheRest() throws IOException {
    Grader dying =
        (task, sql) -> {
          if (sql.equals("SELECT 400")) {
            throw new HarnessFault("the server went away");
          }
          return ECHO.grade(task, sql);
        };
    assertThatThrownBy(() -> play("run", numbered(700), dying, 3))
        .isInstanceOf(HarnessFault.class)
        .hasMessageContainingAll("the server went away", "400 finished attempts are kept");

    Set<String> graded = ConcurrentHashMap.newKeySet();
    Grader watched =
        (task, sql) -> {
          graded.add(sql);
          return ECHO.grade(task, sql);
        };
    Run resumed = play("run", numbered(700), watched, 2);

    assertThat(graded).hasSize(300).contains("SELECT 400");
    assertThat(attempts(resumed)).isEqualTo(attempts(play("whole", numbered(700), ECHO, 1)));
  }

  @Test
  void aRepeatedAnswerIsGradedOnce() throws IOException {
    AtomicInteger calls = new AtomicInteger();
    Grader counted =
        (task, sql) -> {
          calls.incrementAndGet();
          return ECHO.grade(task, sql);
        };
    List<Submission> same =
        List.of(
            Submission.of("a", TASK, 0, "SELECT 1"),
            Submission.of("b", TASK, 0, "SELECT 1"),
            Submission.of("a", TASK, 1, "SELECT 1"));

    assertThat(attempts(play("run", same, counted, 2))).hasSize(3);
    assertThat(calls).hasValue(2);
  }

  @Test
  void aRowThatCannotBeGradedSpoilsNoOther() throws IOException {
    Grader buggy =
        (task, sql) -> {
          if (sql.equals("bug")) {
            throw new IllegalStateException("oops");
          }
          return ECHO.grade(task, sql);
        };
    List<Submission> rows =
        List.of(
            Submission.of("a", "no_such_task", 0, "SELECT 1"),
            Submission.of("a", TASK, 0, "bug"),
            new Submission("a", "mine", 0, "SELECT 1", SCHEMA, "SELECT a FROM t", null),
            new Submission("b", "mine", 0, "SELECT 1", SCHEMA, "SELECT a + 1 FROM t", null),
            new Submission("a", TASK, 0, "SELECT 1", SCHEMA, "SELECT a FROM t", null),
            new Submission("a", "broken", 0, "SELECT 1", "CREATE TABLE (", "SELECT 1", null));

    assertThat(attempts(play("run", rows, buggy, 2)))
        .map(a -> a instanceof UngradedRow row ? row.message() : ((RewriteAttempt) a).slowQuery())
        .satisfiesExactly(
            text -> assertThat(text).contains("there is no task 'no_such_task'"),
            text -> assertThat(text).contains("internal error", "oops"),
            text -> assertThat(text).isEqualTo("SELECT a FROM t"),
            text -> assertThat(text).contains("an earlier row gives task 'mine' another"),
            text -> assertThat(text).contains("has another slow_query"),
            text -> assertThat(text).contains("schema_ddl"));
  }

  @Test
  void theSurveyRefusesInputThatHoldsNothingToGrade() {
    SubmissionSource unknown = source(List.of(Submission.of("a", "typo", 0, "SELECT 1")));

    assertThatThrownBy(() -> SubmissionScan.of(unknown, TaskLibrary.builtIn()))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("no row can be graded", "typo");
  }

  private static List<Submission> numbered(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> Submission.of("agent" + i % 3, TASK, 0, "SELECT " + i))
        .toList();
  }

  private static SubmissionSource source(List<Submission> submissions) {
    return rows -> submissions.forEach(one -> rows.accept(new SubmissionRow.Good("test", one)));
  }

  private Run play(String name, List<Submission> submissions, Grader grader, int threads)
      throws IOException {
    RunInfo info = RunInfo.starting("replay", "input", RunInfo.Setup.NONE);
    try (RunWriter run = RunWriter.open(folder.resolve(name), info, RunWriter.Existing.KEEP)) {
      RowGrader rows = new RowGrader(TaskLibrary.builtIn(), Map.of("h2", grader));
      ThreadedReplay.play(source(submissions), rows, threads, run, () -> {});
      return run.finish(List.of());
    }
  }

  private static List<Attempt> attempts(Run run) {
    List<Attempt> attempts = new ArrayList<>();
    run.forEachAttempt(attempts::add);
    return attempts;
  }
}
