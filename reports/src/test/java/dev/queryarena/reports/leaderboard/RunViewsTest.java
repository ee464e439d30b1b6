package dev.queryarena.reports.leaderboard;

import static dev.queryarena.reports.SampleRecords.correct;
import static dev.queryarena.reports.SampleRecords.run;
import static dev.queryarena.reports.SampleRecords.timing;
import static dev.queryarena.reports.SampleRecords.ungradable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.reports.run.Curve;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.Timing;
import dev.queryarena.reports.run.UngradedRow;
import dev.queryarena.reports.text.NumberText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunViewsTest {
  @TempDir Path folder;

  @Test
  void namesStayTextInTablesAndOnThePage() throws IOException {
    Run run =
        run(
            folder,
            correct("=1+1", "@t", 1),
            correct("<script>x</script>", "@t", 0.5),
            new UngradedRow("<img>", null, "f:1", "<b>"));

    RunViews.write(run);

    assertThat(Files.readAllLines(run.file(RunFile.LEADERBOARD)).get(1))
        .startsWith("'=1+1,h2,all,1,false,1.0,");
    assertThat(Files.readAllLines(run.file(RunFile.ATTEMPT_TABLE)).get(1))
        .startsWith("'=1+1,'@t,0,h2,easy,correct,");
    assertThat(run.file(RunFile.PAGE))
        .content()
        .contains("&lt;script&gt;x", "&lt;img&gt;")
        .doesNotContain("<script>x", "<img>");
  }

  @Test
  void trendsFollowTheRunsInOrderOfTime() throws IOException {
    Run first = run(folder.resolve("first"), correct("a", "t", 0.6));
    RunViews.write(first);
    Run second = run(folder.resolve("second"), correct("a", "t", 0.9));
    RunViews.write(second);

    assertThat(Trends.of(List.of(first))).isEmpty();
    assertThat(Trends.of(List.of(second, first)).get(0).series().get(0).points())
        .extracting(Curve.Point::y)
        .containsExactly(0.6, 0.9);
  }

  @Test
  void noTrendJoinsTwoVersionsOfTheGrader() throws IOException {
    Run old = run(folder.resolve("old"), 1, correct("a", "t", 0.6));
    RunViews.write(old);
    Run today = run(folder.resolve("today"), correct("a", "t", 0.9));
    RunViews.write(today);

    assertThat(Trends.of(List.of(old, today))).isEmpty();
  }

  @Test
  void aRunWithNothingGradableRanksNobodyAndSaysWhy() throws IOException {
    Run run = run(folder, ungradable("a", "t", 0));

    assertThat(RunViews.write(run).text()).contains("no agent", "t, seed 0: No evidence.");
    assertThat(run.file(RunFile.LEADERBOARD)).content().hasLineCount(1);
    assertThat(run.file(RunFile.ATTEMPT_TABLE)).content().contains("ungraded");
    assertThat(run.file(RunFile.PAGE))
        .content()
        .contains("No evidence.")
        .doesNotContain("id=\"rewrites\"");
  }

  @Test
  void timingsOnOtherDataGetAnotherTrend() {
    Timing.Conditions larger = new Timing.Conditions("machine", "1.0", "more data", "method");
    Timing scaled =
        new Timing(
            "suite",
            "q",
            "",
            "h2",
            Timing.Status.OK,
            "ms/op",
            List.of(9.0),
            larger,
            null,
            null,
            null);

    assertThat(chartOf(timing("q", "h2", null, 1.0)))
        .isEqualTo(chartOf(timing("q", "h2", null, 2.0)))
        .isNotEqualTo(chartOf(scaled));
  }

  private static Trends.Chart chartOf(Timing timing) {
    return Trends.headlines(new Leaderboards.Tally().finish(List.of(timing)), 1).get(0).chart();
  }

  @Test
  void figuresKeepThreeDigits() {
    assertThat(List.of(0.0, 0.012345, 1.0, 9.999, 123.4, 12345.0, 4.6e12))
        .map(NumberText::rounded)
        .containsExactly("0.00", "0.0123", "1.00", "10.0", "123", "12,300", "4.60e+12");
  }
}
