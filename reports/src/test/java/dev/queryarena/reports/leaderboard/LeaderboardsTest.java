package dev.queryarena.reports.leaderboard;

import static dev.queryarena.reports.SampleRecords.correct;
import static dev.queryarena.reports.SampleRecords.join;
import static dev.queryarena.reports.SampleRecords.timedOut;
import static dev.queryarena.reports.SampleRecords.timing;
import static dev.queryarena.reports.SampleRecords.ungradable;
import static dev.queryarena.reports.SampleRecords.unsupported;
import static dev.queryarena.reports.SampleRecords.wrong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.queryarena.reports.SampleRecords;
import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

class LeaderboardsTest {
  private static final Offset<Double> EXACTLY = within(1e-9);

  @Test
  void familiesWeighTheSameHoweverOftenTheyArePlayed() {
    RewriteStanding row =
        boards(
                List.of(
                    correct("a", "t", 0, 1, 100),
                    correct("a", "t", 0, 0.8, 100),
                    correct("a", "t", 1, 0.7, 100),
                    wrong("a", "hard")))
            .overallRewrites()
            .get(0);

    assertThat(row.meanTotal()).isCloseTo(((0.9 + 0.7) / 2 + 0) / 2, EXACTLY);
    assertThat(row.shareCorrect()).isEqualTo(0.5);
    assertThat(row.interval()).isNull();
  }

  @Test
  void aWrongOrMissingAnswerNeverBeatsASlowCorrectOne() {
    List<Attempt> attempts = new ArrayList<>();
    List.of("slower", "wrong", "missing")
        .forEach(agent -> attempts.add(correct(agent, "t", 0, 1, 25)));
    attempts.add(correct("slower", "hard", 0, 0.5, 1000));
    attempts.add(wrong("wrong", "hard"));

    List<RewriteStanding> rows = boards(attempts).overallRewrites();

    assertThat(rows).allSatisfy(row -> assertThat(row.workRatioKeepBetter()).isCloseTo(2, EXACTLY));
    assertThat(rows)
        .extracting(
            RewriteStanding::agent,
            RewriteStanding::meanTotal,
            RewriteStanding::answered,
            RewriteStanding::shareSlower)
        .containsExactly(
            tuple("slower", 0.75, 2L, 0.5),
            tuple("missing", 0.5, 1L, 0.0),
            tuple("wrong", 0.5, 2L, 0.0));
  }

  @Test
  void theWorkRatioShowsHarmThatKeepingTheBetterHides() {
    List<RewriteStanding> rows =
        boards(
                List.of(
                    correct("slower", "t", 0, 1, 50),
                    correct("slower", "hard", 0, 0.5, 800),
                    correct("stopped", "t", 0, 1, 40),
                    timedOut("stopped", "hard")))
            .overallRewrites();

    assertThat(rows.get(0).workRatio()).isCloseTo(Math.sqrt(2.0 / 8), EXACTLY);
    assertThat(rows.get(0).workRatioKeepBetter()).isCloseTo(Math.sqrt(2), EXACTLY);
    assertThat(rows.get(1).workRatio()).isCloseTo(Math.sqrt(2.5 / 10), EXACTLY);
    assertThat(rows.get(1).workRatioKeepBetter()).isCloseTo(Math.sqrt(2.5), EXACTLY);
  }

  @Test
  void aPairedIntervalSeesASmallSteadyLeadThatEachAgentsOwnHides() {
    List<Attempt> attempts = new ArrayList<>();
    for (int task = 0; task < 20; task++) {
      double total = task % 2 == 0 ? 0.5 : 0.9;
      attempts.add(correct("behind", "t" + task, total));
      attempts.add(correct("ahead", "t" + task, total + (task < 2 ? -0.01 * task : 0.02)));
    }

    Leaderboards boards = boards(attempts);
    AgentPair pair = boards.pairs().get(0);

    assertThat(List.of(pair.agent(), pair.other())).containsExactly("ahead", "behind");
    assertThat(List.of(pair.ahead(), pair.behind(), pair.level())).containsExactly(18, 1, 1);
    assertThat(pair.difference()).isCloseTo((18 * 0.02 - 0.01) / 20, EXACTLY);
    assertThat(pair.interval().low()).isStrictlyBetween(0.0, pair.difference());
    assertThat(boards.rewrites().get(0).interval().low())
        .isLessThan(boards.rewrites().get(1).meanTotal());
  }

  @Test
  void aTaskThatCannotBeGradedCountsForNoAgent() {
    Leaderboards boards =
        boards(
            List.of(
                correct("tried", "t", 0.8),
                correct("skipped", "t", 0.8),
                correct("before", "t", 0.8),
                correct("after", "t", 0.8),
                wrong("before", "hard"),
                ungradable("tried", "hard", 0),
                wrong("after", "hard"),
                ungradable("tried", "t", 1),
                ungradable("after", "t", 1)));

    assertThat(boards.rewrites())
        .hasSize(8)
        .extracting(
            RewriteStanding::meanTotal, RewriteStanding::shareCorrect, RewriteStanding::instances)
        .containsOnly(tuple(0.8, 1.0, 1L));
    assertThat(boards.tasks()).extracting(TaskScore::taskId).containsOnly("t");
    assertThat(boards.ungradable())
        .extracting(UngradableTask::taskId, UngradableTask::seed)
        .containsExactly(tuple("hard", 0L), tuple("t", 1L));
  }

  @Test
  void anAnswerThatTheEngineCannotRunLowersCoverageAndNoMean() {
    Leaderboards boards =
        boards(
            List.of(
                correct("lateral", "t", 0.9),
                unsupported("lateral", "u"),
                correct("silent", "t", 0.9),
                unsupported("none", "t"),
                unsupported("none", "u")));

    assertThat(boards.overallRewrites())
        .extracting(RewriteStanding::agent, RewriteStanding::meanTotal, RewriteStanding::coverage)
        .containsExactly(
            tuple("lateral", 0.9, 0.5), tuple("silent", 0.45, 1.0), tuple("none", 0.0, 0.0));
    assertThat(boards.tasks()).extracting(TaskScore::taskId).containsOnly("t");
  }

  @Test
  void theIntervalIsCloseToTheNormalOneOnManyFamilies() {
    ConfidenceInterval interval =
        boards(IntStream.range(0, 400).mapToObj(i -> correct("a", "t" + i, i % 2)).toList())
            .overallRewrites()
            .get(0)
            .interval();

    double error = 1.96 * 0.5 / Math.sqrt(400);
    assertThat(interval.low()).isCloseTo(0.5 - error, within(0.006));
    assertThat(interval.high()).isCloseTo(0.5 + error, within(0.006));
  }

  @Test
  void aSmallSteadyLeadSeparatesWhereAnErraticOneDoesNot() {
    List<Attempt> attempts = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      double total = i % 2 == 0 ? 0.9 : 0.5;
      attempts.add(correct("leader", "t" + i, total));
      attempts.add(correct("erratic", "t" + i, 1.39 - total));
      attempts.add(correct("steadily behind", "t" + i, total - 0.02));
    }

    assertThat(boards(attempts).overallRewrites())
        .extracting(RewriteStanding::rank)
        .containsExactly(new Rank(1, true), new Rank(1, true), new Rank(3, false));
  }

  @Test
  void eachDifficultyHasItsOwnBoard() {
    assertThat(boards(List.of(correct("a", "t", 1), wrong("a", "hard"))).rewrites())
        .extracting(RewriteStanding::difficulty, RewriteStanding::meanTotal)
        .containsExactly(tuple("all", 0.5), tuple("easy", 1.0), tuple("hard", 0.0));
  }

  @Test
  void joinStatisticsInterpolateLinearly() {
    Leaderboards boards =
        boards(List.of(join("a", "1", 1), join("a", "2", 4), join("a", "empty", 16)));
    JoinStanding row = boards.overallJoins().get(0);

    assertThat(row.median()).isEqualTo(4);
    assertThat(row.geometricMean()).isCloseTo(4, EXACTLY);
    assertThat(row.p90()).isCloseTo(4 + 0.8 * 12, EXACTLY);
    assertThat(row.mean()).isEqualTo(7);
    assertThat(row.upstreamMean()).isEqualTo(3.5);
    assertThat(row.shareOptimal()).isEqualTo(1 / 3.0);
    assertThat(row.profile().get(JoinStanding.PROFILE_MULTIPLES.indexOf(5.0))).isEqualTo(2 / 3.0);
    assertThat(boards.joins())
        .filteredOn(each -> each.slice().soundOnly())
        .isNotEmpty()
        .allSatisfy(each -> assertThat(each.mean()).isEqualTo(2.5));
  }

  @Test
  void oraclesAndAgentsThatSkipQueriesAreNotRanked() {
    List<Attempt> attempts =
        List.of(
            join("oracle", "1", 1),
            join("oracle", "2", 1),
            join("picky", "1", 1),
            join("whole", "1", 9),
            join("whole", "2", 9));

    assertThat(boards(attempts).overallJoins())
        .extracting(JoinStanding::agent, JoinStanding::rank)
        .containsExactly(
            tuple("whole", new Rank(1, false)), tuple("oracle", null), tuple("picky", null));
  }

  @Test
  void enginesAreComparedOnlyOnQueriesThatBothFinished() {
    List<SuiteSummary> summaries =
        SuiteSummary.of(
            List.of(
                timing("a", "h2", 1.0, 1.0),
                timing("b", "h2", 2.0, 3.0),
                timing("c", "h2", 3.0, 2.0),
                timing("d", "h2", 4.0),
                timing("a", "postgres", null, 2.0),
                timing("b", "postgres", null, 24.0),
                timing("c", "postgres", null),
                timing("d", "postgres", null, 1e6)));

    assertThat(summaries.get(0).statuses())
        .isEqualTo(Map.of(Timing.Status.OK, 3L, Timing.Status.TIMEOUT, 1L));
    assertThat(summaries.get(0).prediction().spearman()).isCloseTo(0.5, EXACTLY);
    assertThat(summaries.get(1).relative().queries()).isEqualTo(2);
    assertThat(summaries.get(1).relative().ratio()).isCloseTo(4, EXACTLY);
  }

  @Test
  void aVariantIsSetAgainstTheFirstOfItsQueryWhereBothWereTimed() {
    List<Timing> timings =
        List.of(
            variant("a", "slow", 8.0), variant("a", "reference", 1.0),
            variant("b", "slow", 2.0), variant("b", "reference", 4.0),
            variant("c", "slow"), variant("c", "reference", 1.0));

    assertThat(SuiteSummary.of(timings).get(0).variants())
        .singleElement()
        .satisfies(
            variant -> {
              assertThat(variant.base()).isEqualTo("slow");
              assertThat(variant.queries()).isEqualTo(2);
              assertThat(variant.ratio()).isCloseTo(0.5, within(1e-9));
            });
  }

  private static Timing variant(String name, String variant, Double... forks) {
    Timing.Status status = forks.length == 0 ? Timing.Status.TIMEOUT : Timing.Status.OK;
    return new Timing(
        "suite",
        name,
        variant,
        "h2",
        status,
        "ms/op",
        List.of(forks),
        SampleRecords.HERE,
        null,
        null,
        null);
  }

  @Test
  void aTimingHasStudentsIntervalFromThreeForksOn() {
    TimingEstimate estimate = TimingEstimate.of(timing("a", "h2", null, 1 / Math.E, 1.0, Math.E));

    assertThat(Math.log(estimate.interval().high())).isCloseTo(4.3027 / Math.sqrt(3), within(1e-3));
    assertThat(TimingEstimate.of(timing("a", "h2", null, 1.0, 2.0)).interval()).isNull();
  }

  private static Leaderboards boards(List<? extends Attempt> attempts) {
    Leaderboards.Tally tally = new Leaderboards.Tally();
    attempts.forEach(tally::add);
    return tally.finish(List.of());
  }
}
