package dev.queryarena.reports.leaderboard;

import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.text.CsvTable;
import java.io.IOException;
import java.util.function.Consumer;

/** A run's CSV tables. The leaderboard is always written, the others if they have rows. */
final class CsvViews {
  private CsvViews() {}

  static void write(Run run, Leaderboards boards) throws IOException {
    leaderboard().write(run.file(RunFile.LEADERBOARD), boards.rewrites()::forEach);
    if (!boards.rewrites().isEmpty() || !boards.ungradable().isEmpty()) {
      tasks().write(run.file(RunFile.TASK_TABLE), boards.tasks()::forEach);
      attempts().write(run.file(RunFile.ATTEMPT_TABLE), each(run, RewriteAttempt.class));
    }
    if (!boards.pairs().isEmpty()) {
      pairs().write(run.file(RunFile.PAIR_TABLE), boards.pairs()::forEach);
    }
    if (!boards.joins().isEmpty()) {
      joinLeaderboard().write(run.file(RunFile.JOIN_LEADERBOARD), boards.joins()::forEach);
      joinAttempts().write(run.file(RunFile.JOIN_ATTEMPT_TABLE), each(run, JoinAttempt.class));
    }
    if (!boards.timings().isEmpty()) {
      timings().write(run.file(RunFile.TIMING_TABLE), boards.timings()::forEach);
    }
  }

  private static <T> Consumer<Consumer<T>> each(Run run, Class<T> kind) {
    return action ->
        run.forEachAttempt(
            attempt -> {
              if (kind.isInstance(attempt)) {
                action.accept(kind.cast(attempt));
              }
            });
  }

  private static CsvTable<RewriteStanding> leaderboard() {
    CsvTable<RewriteStanding> table =
        new CsvTable<RewriteStanding>()
            .column("agent", RewriteStanding::agent)
            .column("engine", RewriteStanding::engine)
            .column("difficulty", RewriteStanding::difficulty)
            .column("rank", row -> row.rank().place())
            .column("tied", row -> row.rank().tied())
            .column("mean_total", RewriteStanding::meanTotal)
            .column("interval_low", row -> row.interval() == null ? null : row.interval().low())
            .column("interval_high", row -> row.interval() == null ? null : row.interval().high())
            .column("share_correct", RewriteStanding::shareCorrect)
            .column("share_proved", RewriteStanding::shareProved)
            .column("work_ratio", RewriteStanding::workRatio)
            .column("work_ratio_keep_better", RewriteStanding::workRatioKeepBetter)
            .column("share_slower", RewriteStanding::shareSlower)
            .column("coverage", RewriteStanding::coverage)
            .column("families", RewriteStanding::families)
            .column("answered", RewriteStanding::answered)
            .column("instances", RewriteStanding::instances);
    for (Verdict verdict : Verdict.values()) {
      table.column(verdict.toString(), row -> row.verdicts().getOrDefault(verdict, 0L));
    }
    return table;
  }

  private static CsvTable<TaskScore> tasks() {
    return new CsvTable<TaskScore>()
        .column("agent", TaskScore::agent)
        .column("task_id", TaskScore::taskId)
        .column("engine", TaskScore::engine)
        .column("difficulty", TaskScore::difficulty)
        .column("mean_total", TaskScore::meanTotal);
  }

  private static CsvTable<AgentPair> pairs() {
    return new CsvTable<AgentPair>()
        .column("agent", AgentPair::agent)
        .column("other", AgentPair::other)
        .column("engine", AgentPair::engine)
        .column("difficulty", AgentPair::difficulty)
        .column("difference", AgentPair::difference)
        .column("interval_low", row -> row.interval() == null ? null : row.interval().low())
        .column("interval_high", row -> row.interval() == null ? null : row.interval().high())
        .column("ahead", AgentPair::ahead)
        .column("behind", AgentPair::behind)
        .column("level", AgentPair::level);
  }

  private static CsvTable<RewriteAttempt> attempts() {
    return new CsvTable<RewriteAttempt>()
        .column("agent", RewriteAttempt::agent)
        .column("task_id", RewriteAttempt::taskId)
        .column("seed", RewriteAttempt::seed)
        .column("engine", RewriteAttempt::engine)
        .column("difficulty", RewriteAttempt::difficulty)
        .column("verdict", row -> row.grade().verdict())
        .column("total", row -> row.grade().total())
        .column("correctness", row -> row.grade().correctness())
        .column("efficiency", row -> row.grade().efficiency())
        .column("style", row -> row.grade().style())
        .column(
            "work_ratio", row -> row.workRatio().isPresent() ? row.workRatio().getAsDouble() : null)
        .column("message", row -> row.grade().message())
        .column("original_ms", row -> row.latency() == null ? null : row.latency().originalMs())
        .column("rewritten_ms", row -> row.latency() == null ? null : row.latency().rewrittenMs());
  }

  private static CsvTable<JoinStanding> joinLeaderboard() {
    return new CsvTable<JoinStanding>()
        .column("agent", JoinStanding::agent)
        .column("dataset", row -> row.slice().dataset())
        .column("mode", row -> row.slice().mode())
        .column("split", row -> row.slice().split())
        .column("sound_only", row -> row.slice().soundOnly())
        .column("template", row -> row.slice().template())
        .column("rank", row -> row.rank() == null ? null : row.rank().place())
        .column("oracle", JoinStanding::oracle)
        .column("sees", JoinStanding::sees)
        .column("planned", JoinStanding::planned)
        .column("queries", JoinStanding::queries)
        .column("median", JoinStanding::median)
        .column("geometric_mean", JoinStanding::geometricMean)
        .column("p90", JoinStanding::p90)
        .column("p99", JoinStanding::p99)
        .column("mean", JoinStanding::mean)
        .column("share_optimal", JoinStanding::shareOptimal)
        .column("upstream_mean", JoinStanding::upstreamMean);
  }

  private static CsvTable<JoinAttempt> joinAttempts() {
    return new CsvTable<JoinAttempt>()
        .column("agent", JoinAttempt::agent)
        .column("dataset", JoinAttempt::dataset)
        .column("mode", JoinAttempt::mode)
        .column("split", JoinAttempt::split)
        .column("template", JoinAttempt::template)
        .column("query_id", JoinAttempt::queryId)
        .column("cost", JoinAttempt::cost)
        .column("optimum", JoinAttempt::optimum)
        .column("multiple", JoinAttempt::multiple)
        .column("upstream_multiple", JoinAttempt::upstreamMultiple);
  }

  private static CsvTable<TimingEstimate> timings() {
    return new CsvTable<TimingEstimate>()
        .column("suite", row -> row.timing().suite())
        .column("name", row -> row.timing().name())
        .column("variant", row -> row.timing().variant())
        .column("engine", row -> row.timing().engine())
        .column("status", row -> row.timing().status())
        .column("value", TimingEstimate::value)
        .column("interval_low", row -> row.interval() == null ? null : row.interval().low())
        .column("interval_high", row -> row.interval() == null ? null : row.interval().high())
        .column("unit", row -> row.timing().unit())
        .column("forks", row -> row.timing().forks().size())
        .column("cost", row -> row.timing().cost())
        .column("message", row -> row.timing().message());
  }
}
