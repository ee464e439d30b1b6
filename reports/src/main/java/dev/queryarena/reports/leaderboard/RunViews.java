package dev.queryarena.reports.leaderboard;

import dev.queryarena.reports.run.Curve;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Makes a run's tables and page from its records alone. */
public final class RunViews {
  private RunViews() {}

  /** Charts trends over the runs that the folder held before. */
  public static RunSummary write(Run run) throws IOException {
    return write(run, run.history());
  }

  /** Charts trends over the given runs, whose own views must have been written. */
  public static RunSummary write(Run run, List<Run> earlier) throws IOException {
    Leaderboards.Tally tally = new Leaderboards.Tally();
    Page page = new Page();
    run.forEachAttempt(
        attempt -> {
          tally.add(attempt);
          page.add(attempt);
        });
    Leaderboards boards = tally.finish(run.timings());
    run.write(RunFile.HEADLINES, Trends.headlines(boards, run.info().graderVersion()));
    List<Run> history = new ArrayList<>(earlier);
    history.add(run);
    List<Curve> curves = new ArrayList<>(run.curves());
    curves.addAll(Trends.of(history));
    CsvViews.write(run, boards);
    LatencyViews.write(run, boards.latencies());
    page.write(run, boards, curves);
    return RunSummary.of(boards);
  }
}
