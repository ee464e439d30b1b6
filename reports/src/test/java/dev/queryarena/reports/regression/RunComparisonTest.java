package dev.queryarena.reports.regression;

import static dev.queryarena.reports.SampleRecords.correct;
import static dev.queryarena.reports.SampleRecords.join;
import static dev.queryarena.reports.SampleRecords.run;
import static dev.queryarena.reports.SampleRecords.timing;
import static dev.queryarena.reports.SampleRecords.ungradable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.queryarena.reports.regression.ComparisonLine.Outcome;
import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.Timing;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

class RunComparisonTest {
  @TempDir Path folder;

  @Test
  void everyDropIsReportedDownToTheTask() throws IOException {
    Baseline before =
        scores(
            "before",
            correct("a", "t1", 0.9),
            correct("a", "t2", 0.5),
            correct("a", "t3", 0.5),
            correct("gone", "t1", 1),
            join("a", "1", 2));
    Baseline after =
        scores("after", correct("a", "t1", 0.899999), correct("a", "t2", 1), join("a", "1", 3));

    assertThat(compare(before, after).checks())
        .extracting(ComparisonLine::outcome, ComparisonLine::subject, ComparisonLine::item)
        .containsExactly(
            tuple(Outcome.REGRESSION, "a on h2", "t1"),
            tuple(Outcome.REGRESSION, "a on h2", "t3"),
            tuple(Outcome.REGRESSION, "gone on h2", "1 score"),
            tuple(Outcome.REGRESSION, "a on job left-deep", "1"),
            tuple(Outcome.IMPROVEMENT, "a on h2", "t2"));
  }

  @Test
  void aSavedBaselineEqualsItsRunAndReplacesNoOtherFile() throws IOException {
    Baseline baseline = scores("run", correct("a", "t", 1 / 3.0), join("a", "1", 1e20 / 3));
    Path file = folder.resolve("baseline.json");
    baseline.write(file);
    Path other = Files.writeString(folder.resolve("other.json"), "{}");

    assertThat(Baseline.read(file)).isEqualTo(baseline);
    assertThat(compare(Baseline.read(file), baseline).headline()).isEqualTo("No regressions.");
    assertThatThrownBy(() -> baseline.write(other))
        .hasMessageContaining("not a queryarena-baseline");
  }

  @Test
  void aTaskThatCannotBeGradedHasNoScore() throws IOException {
    Baseline baseline =
        scores("run", correct("a", "t1", 1), correct("b", "t2", 1), ungradable("a", "t2", 0));

    assertThat(baseline.scores())
        .extracting(Baseline.Scores::agent, Baseline.Scores::values)
        .containsExactly(tuple("a", Map.of("t1", 1.0)));
  }

  @Test
  void acrossVersionsOfTheGraderOnlyJoinsAreCompared() throws IOException {
    Baseline old =
        Baseline.of(run(folder.resolve("old"), 1, correct("a", "t", 1), join("a", "1", 2)));
    RunComparison comparison =
        compare(old, scores("new", correct("a", "t", 0.5), join("a", "1", 3)));

    assertThat(comparison.gradersDiffer()).isTrue();
    assertThat(comparison.checks())
        .extracting(ComparisonLine::outcome, ComparisonLine::subject)
        .containsExactly(
            tuple(Outcome.REGRESSION, "a on job left-deep"),
            tuple(Outcome.NOT_COMPARABLE, "a on h2"));
    assertThat(compare(old, scores("joins", join("a", "1", 2))).gradersDiffer()).isFalse();
  }

  @Test
  void aTimingMustBeBothLargeAndSignificant() {
    Timing before = timing("q", "h2", null, 10.0, 10.1, 9.9);

    assertThat(outcome(before, timing("q", "h2", null, 15.0, 15.1, 14.9)))
        .isEqualTo(Outcome.REGRESSION);
    assertThat(outcome(before, timing("q", "h2", null, 5.0, 5.1, 4.9)))
        .isEqualTo(Outcome.IMPROVEMENT);
    assertThat(outcome(before, timing("q", "h2", null, 11.0, 11.1, 10.9)))
        .isEqualTo(Outcome.UNCHANGED);
    assertThat(outcome(before, timing("q", "h2", null, 8.0, 15.0, 40.0)))
        .isEqualTo(Outcome.UNCHANGED);
    assertThat(outcome(before, timing("q", "h2", null))).isEqualTo(Outcome.REGRESSION);
    assertThat(outcome(before, timing("q", "h2", null, 50.0, 50.1)))
        .isEqualTo(Outcome.NOT_COMPARABLE);
  }

  @Test
  void aLowerRateIsARegressionUnlessTheConditionsDiffer() {
    Timing before = rate(new Timing.Conditions("m", "e", "d", "j"), 100);

    assertThat(outcome(before, rate(before.conditions(), 50))).isEqualTo(Outcome.REGRESSION);
    assertThat(
            List.of(
                new Timing.Conditions("other", "e", "d", "j"),
                new Timing.Conditions("m", "other", "d", "j"),
                new Timing.Conditions("m", "e", "other", "j"),
                new Timing.Conditions("m", "e", "d", "other")))
        .map(conditions -> outcome(before, rate(conditions, 50)))
        .containsOnly(Outcome.NOT_COMPARABLE);
  }

  @Test
  void theCorrectionHoldsFalseAlarmsDownOverManyNoisyTimings() {
    Random random = new Random(1);

    long alarms =
        IntStream.range(0, 200)
            .filter(i -> compare(noisy(random, 0.3, 1), noisy(random, 0.3, 1)).regressed())
            .count();
    long catches =
        IntStream.range(0, 200)
            .filter(i -> compare(noisy(random, 0.06, 1), noisy(random, 0.06, 1.5)).regressed())
            .count();

    assertThat(alarms).isLessThanOrEqualTo(10);
    assertThat(catches).isGreaterThanOrEqualTo(180);
  }

  @Test
  void namesStayTextInXmlAndMarkdown() throws Exception {
    String agent = "<b>\"a|b\"&\u0001";
    RunComparison comparison =
        compare(
            scores("before", correct(agent, "t", 1)), scores("after", correct(agent, "t", 0.5)));

    Element suite =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(ComparisonFormat.JUNIT.write(comparison))))
            .getDocumentElement();

    assertThat(suite.getAttribute("failures")).isEqualTo("1");
    assertThat(((Element) suite.getElementsByTagName("testcase").item(0)).getAttribute("classname"))
        .startsWith("<b>\"a|b\"&");
    assertThat(ComparisonFormat.MARKDOWN.write(comparison))
        .contains("| regression | \\<b\\>\"a\\|b\"\\&  on h2 | t | 1 | 0.5 |");
  }

  /** Forty timings of five forks, of which the first is slowed. */
  private static Baseline noisy(Random random, double spread, double slowdown) {
    return timings(
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    timing(
                        "q" + i,
                        "h2",
                        null,
                        IntStream.range(0, 5)
                            .mapToObj(
                                fork ->
                                    (i == 0 ? slowdown : 1)
                                        * Math.exp(spread * random.nextGaussian()))
                            .toArray(Double[]::new)))
            .toList());
  }

  private static Timing rate(Timing.Conditions conditions, double value) {
    return new Timing(
        "suite",
        "rate",
        "",
        "",
        Timing.Status.OK,
        "ops/s",
        List.of(value - 1, value, value + 1),
        conditions,
        null,
        null,
        null);
  }

  private static Outcome outcome(Timing before, Timing after) {
    return compare(timings(List.of(before)), timings(List.of(after))).checks().get(0).outcome();
  }

  private static Baseline timings(List<Timing> timings) {
    return new Baseline("", 1, 1, Map.of(), List.of(), timings);
  }

  private static RunComparison compare(Baseline before, Baseline after) {
    return RunComparison.of(before, after, RunComparison.DEFAULT_MIN_RATIO);
  }

  private Baseline scores(String name, Attempt... attempts) throws IOException {
    return Baseline.of(run(folder.resolve(name), attempts));
  }
}
