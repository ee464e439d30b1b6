package dev.queryarena.reports.leaderboard;

import static dev.queryarena.reports.SampleRecords.correct;
import static dev.queryarena.reports.SampleRecords.wrong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.io.Json;
import dev.queryarena.reports.SampleRecords;
import dev.queryarena.reports.regression.Baseline;
import dev.queryarena.reports.regression.ComparisonLine;
import dev.queryarena.reports.regression.RunComparison;
import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.Latency;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LatencyBoardTest {
  @TempDir Path folder;

  @Test
  void wrongAndMissingAnswersCountAsTheOriginalAndSlowerOnesAsSlower() {
    LatencyBoard board = new LatencyBoard();
    board.add(timed(correct("a", "q1", 1), 100, 25));
    board.add(timed(correct("a", "q2", 1), 200, 400));
    board.add(timed(wrong("a", "q3"), 300, 300));
    board.add(timed(correct("b", "q4", 1), 400, 380));

    assertThat(board.standings())
        .map(LatencyStanding::agent)
        .containsExactly("(original)", "a", "b");
    assertThat(board.standings().get(0).meanMs()).isCloseTo(250, within(1e-9));
    LatencyStanding a = board.standings().get(1);
    // Its times are 25, 300, 400 and 400.
    assertThat(new double[] {a.meanMs(), a.medianMs(), a.p75Ms(), a.speedup()})
        .containsExactly(new double[] {281.25, 350, 400, Math.pow(4 * 0.5, 0.25)}, within(1e-9));
    assertThat(List.of(a.shareEquivalent(), a.shareImproved(), a.shareSlower()))
        .containsExactly(0.5, 0.25, 0.25);
    assertThat(a.interval().low()).isLessThan(1);
    assertThat(board.standings().get(2).shareImproved()).isZero();
  }

  @Test
  void exportsKeepAnAgentsNameAsText() throws IOException {
    Run run = SampleRecords.run(folder, timed(correct("=a_b|\\input{x}%", "q1", 1), 100, 25));

    assertThat(RunViews.write(run).text()).contains("Latency in ms on h2: tasks, 1 query", "4.00x");
    assertThat(run.file(RunFile.LATENCY_LEADERBOARD)).content().contains("\n'=a_b|");
    assertThat(run.file(RunFile.LATENCY_MARKDOWN))
        .content()
        .contains("| =a\\_b\\|\\\\input{x}% | 25.0 |");
    assertThat(run.file(RunFile.LATENCY_LATEX))
        .content()
        .contains("=a\\_b\\textbar{}\\textbackslash{}input\\{x\\}\\% & 25.0 &", "100\\%");
  }

  @Test
  void onlyATimedRecordHasTimes() {
    RewriteAttempt plain = correct("a", "q1", 1);
    RewriteAttempt timed = timed(plain, 100, 25);

    assertThat(Json.line(plain)).doesNotContain("original_ms");
    assertThat(Json.line(timed)).contains("\"original_ms\":100.0", "\"speedup\":4.0");
    for (RewriteAttempt attempt : List.of(plain, timed)) {
      assertThat(Json.parse(Json.line(attempt), Attempt.class)).isEqualTo(attempt);
    }
  }

  @Test
  void compareGuardsTheTablesFigures() throws IOException {
    Baseline before = baseline("before", 25);

    assertThat(RunComparison.of(before, baseline("same", 25.5), 1.2).regressed()).isFalse();
    assertThat(RunComparison.of(before, baseline("worse", 75), 1.2).checks())
        .filteredOn(check -> check.outcome() == ComparisonLine.Outcome.REGRESSION)
        .map(ComparisonLine::item)
        .containsExactlyInAnyOrder("mean (a)", "median (a)", "p75 (a)", "p95 (a)", "speedup (a)");
  }

  private Baseline baseline(String name, double rewrittenMs) throws IOException {
    Run run =
        SampleRecords.run(folder.resolve(name), timed(correct("a", "q1", 1), 100, rewrittenMs));
    run.write(
        RunFile.TIMINGS,
        List.of(
            new Timing(
                LatencyBoard.suite("tasks"),
                "q1",
                "slow",
                "h2",
                Timing.Status.OK,
                "ms/op",
                List.of(99.0, 100.0, 101.0),
                SampleRecords.HERE,
                null,
                null,
                null)));
    return Baseline.of(run);
  }

  private static RewriteAttempt timed(RewriteAttempt attempt, double before, double after) {
    boolean isCorrect = attempt.grade().verdict() == Verdict.CORRECT;
    return attempt.timed(
        attempt.grade(),
        new Latency(
            "tasks",
            isCorrect ? Latency.Status.TIMED : Latency.Status.NOT_CORRECT,
            before,
            after,
            before / after,
            null,
            null,
            false,
            List.of(before * 0.99, before, before * 1.01),
            List.of(after * 1.01, after, after * 0.99),
            "Seq Scan",
            "Index Scan"));
  }
}
