package dev.queryarena.benchmarks.latency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.queryarena.benchmarks.jmh.JmhSettings;
import dev.queryarena.benchmarks.latency.TimedTask.Reading;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.reports.run.Latency;
import dev.queryarena.reports.run.Latency.Status;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.Timing;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.testing.Shared;
import java.io.PrintWriter;
import java.io.Writer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What happens to an original and its rewrites before and after JMH has them. */
class ContestTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Schema NOTES =
      SchemaReader.read("CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)");
  private static final String ORIGINAL = "SELECT COUNT(*) FROM notes";
  private static TimedTables tables;
  private static ReadableDatabase database;

  @BeforeAll
  static void load() {
    List<List<Object>> rows =
        LongStream.range(0, 2000).mapToObj(id -> List.<Object>of(id, "secret " + id)).toList();
    tables = TimedTables.of(new Snapshot(NOTES, Map.of("notes", rows)), "notes", true);
    database =
        tables.open(Shared.postgres(Engines::postgres), new PrintWriter(Writer.nullWriter()));
  }

  @AfterAll
  static void drop() {
    database.close();
  }

  @Test
  void eachDistinctTextThatGivesTheOriginalsResultIsTimedOnceWithItsHints() {
    String hinted = "/*+ SeqScan(notes) */ SELECT COUNT(id) FROM public.notes";
    Contest contest = new Contest(tables, database, PATIENCE, ORIGINAL);

    assertThat(contest.enter(ORIGINAL + ";").status()).isEqualTo(Status.UNCHANGED);
    assertThat(contest.enter(hinted)).isSameAs(contest.enter(hinted + ";"));
    assertThat(contest.enter(hinted).plan()).contains("Aggregate");
    assertThat(contest.enter(ORIGINAL + " WHERE id < 1999").status()).isEqualTo(Status.DIFFERENT);
    assertThat(contest.finish())
        .map(Contest.Runner::sql)
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo(ORIGINAL),
            second -> assertThat(second).startsWith("/*+ SeqScan(notes) */ SELECT"));
  }

  @Test
  void anErrorOnPrivateRowsIsWrongAndDoesNotQuoteThem() {
    Reading reading =
        new Contest(tables, database, PATIENCE, ORIGINAL)
            .enter("SELECT COUNT(CAST(body AS INT)) FROM notes");

    assertThat(reading.status()).isEqualTo(Status.DIFFERENT);
    assertThat(reading.toString()).doesNotContain("secret");
  }

  @Test
  void anOriginalPastItsLimitStillHasItsPlan() {
    String endless =
        "SELECT MAX(a.id + b.id + c.id + d.id) FROM notes a, notes b, notes c, notes d";
    Contest contest = new Contest(tables, database, Duration.ofMillis(20), endless);

    assertThat(contest.original().status()).isEqualTo(Status.TIMEOUT);
    assertThat(contest.original().plan()).contains("Nested Loop");
    assertThat(contest.finish()).isEmpty();
  }

  @Test
  void theSessionCanOnlyRead() throws SQLException {
    assertThatThrownBy(() -> Jdbc.execute(database.connection(), "DELETE FROM notes"))
        .hasMessageContaining("read-only");
    assertThat(Jdbc.text(database.connection(), "SHOW is_superuser")).isEqualTo("off");
  }

  @Test
  void eachKindOfAnswerGetsTheTimeThatCountsForIt() {
    TimedTask task =
        new TimedTask(
            new TimedTask.Key("h2", "q", ORIGINAL),
            "tasks",
            new Timing.Conditions("", "", "notes", ""),
            5000,
            new Reading(Status.TIMED, List.of(50.0, 100.0, 200.0), null, null),
            Map.of(
                "fast", new Reading(Status.TIMED, List.of(10.0, 20.0, 40.0), null, null),
                "endless", Reading.of(Status.TIMEOUT, null, null),
                "different", Reading.of(Status.DIFFERENT, null, "A row is missing.")));

    Latency fast = task.amend(attempt("fast", Verdict.CORRECT)).latency();
    // The forks differ, but in each the ratio is 5.
    assertThat(new double[] {fast.originalMs(), fast.speedupLow(), fast.speedupHigh()})
        .containsExactly(new double[] {100, 5, 5}, within(1e-6));
    assertThat(task.amend(attempt("endless", Verdict.CORRECT)).latency().rewrittenMs())
        .isEqualTo(5000);
    assertThat(task.amend(attempt("stopped", Verdict.TIMEOUT)).latency().rewrittenMs())
        .isCloseTo(1000, within(1e-6));
    assertThat(task.amend(attempt("wrong", Verdict.WRONG)).latency().speedup()).isEqualTo(1);
    RewriteAttempt different = task.amend(attempt("different", Verdict.CORRECT));
    assertThat(different.grade().verdict()).isEqualTo(Verdict.WRONG);
    assertThat(different.latency().speedup()).isEqualTo(1);
    assertThat(task.amend(different)).isEqualTo(different);
  }

  @Test
  void slowQueriesGetFewerTurnsAndForksAndTheOrderAlternates() {
    Duration turn = Duration.ofMillis(50);
    TurnSchedule schedule = new TurnSchedule(new JmhSettings(5, turn, turn, turn));
    QueryRotation.Site site = new QueryRotation.Site(null, List.of());
    schedule.add(site, "quick", List.of(runner(2), runner(1)));
    schedule.add(site, "slow", List.of(runner(3000), runner(1)));

    assertThat(schedule.labels(0))
        .containsExactly("quick/0", "quick/1", "slow/0", "slow/1", "quick/0", "quick/1", "slow/1");
    assertThat(schedule.labels(3)).containsExactly("quick/1", "quick/0", "quick/1", "quick/0");
  }

  private static Contest.Runner runner(double ms) {
    return new Contest.Runner("SELECT 1", ms, Reading.of(Status.TIMED, null, null));
  }

  private static RewriteAttempt attempt(String sql, Verdict verdict) {
    return new RewriteAttempt(
        "a", "q", 0, "h2", Difficulty.EASY, Grade.failed(verdict, ""), sql, ORIGINAL);
  }
}
