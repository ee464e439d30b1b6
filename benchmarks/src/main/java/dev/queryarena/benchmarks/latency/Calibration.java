package dev.queryarena.benchmarks.latency;

import dev.queryarena.benchmarks.jmh.ForkHandoff;
import dev.queryarena.benchmarks.jmh.JmhSession;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Database;
import dev.queryarena.engine.Engine;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.reports.regression.ComparisonLine;
import dev.queryarena.reports.regression.RunComparison;
import dev.queryarena.reports.run.Timing;
import dev.queryarena.schema.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.openjdk.jmh.results.RunResult;

/**
 * Finds by experiment how well {@code compare} tells a slowdown from noise on this machine. Each
 * trial times six queries anew and compares them with the trial before: once as they are, and once
 * with one of them made to do half as much work again, by running three times for the others' two.
 */
public final class Calibration {
  private static final List<String> TASKS =
      List.of("easy_select_optimization", "medium_join_optimization", "hard_complex_optimization");
  private static final String SUITE = "Calibration";

  private final Engine engine;
  private final JmhSession jmh;
  private final double minRatio;

  /** The outcome of one trial, counted from 1. */
  public record Trial(int trial, boolean falseAlarm, boolean caught, String planted) {}

  public Calibration(Engine engine, JmhSession jmh, double minRatio) {
    this.engine = engine;
    this.jmh = jmh;
    this.minRatio = minRatio;
  }

  public void run(int trials, Consumer<Trial> results) throws IOException {
    List<QueryRotation.Turn> turns = new ArrayList<>();
    for (String id : TASKS) {
      RewriteTask task = TaskLibrary.builtIn().task(id, 0);
      turns.add(new QueryRotation.Turn(0, id + "/slow", task.slowQuery(), 2));
      turns.add(
          new QueryRotation.Turn(
              0, id + "/reference", Objects.requireNonNull(task.referenceQuery()), 2));
    }
    Snapshot data = TaskLibrary.builtIn().task(TASKS.get(0), 0).workload().get();
    try (ForkHandoff handoff = new ForkHandoff();
        Database database = engine.open(data.schema())) {
      database.load(data);
      QueryRotation.Site site = RotationJobs.site(database, handoff, Duration.ofMinutes(1));
      List<Timing> before = List.of();
      for (int trial = 0; trial <= trials; trial++) {
        int victim = trial % turns.size();
        List<Timing> timings = time(site, turns, victim, handoff);
        List<Timing> same = timings.subList(0, turns.size());
        if (trial > 0) {
          List<Timing> slowed = new ArrayList<>(same);
          slowed.set(victim, timings.get(turns.size()));
          results.accept(judge(trial, before, same, slowed, turns.get(victim).label()));
        }
        before = same;
      }
    }
  }

  /** The slowed copy of the victim comes last. */
  private List<Timing> time(
      QueryRotation.Site site, List<QueryRotation.Turn> turns, int victim, ForkHandoff handoff)
      throws IOException {
    List<QueryRotation.Turn> all = new ArrayList<>(turns);
    all.add(new QueryRotation.Turn(0, turns.get(victim).label(), turns.get(victim).sql(), 3));
    String name = engine.kind().toString();
    QueryRotation rotation = new QueryRotation(List.of(site), all);
    RunResult result =
        jmh.run("Timing", List.of(RotationJobs.job(SUITE, name, rotation, jmh.settings(), handoff)))
            .get(0);
    return IntStream.range(0, all.size())
        .mapToObj(
            i ->
                new Timing(
                    SUITE,
                    all.get(i).label(),
                    "",
                    name,
                    Timing.Status.OK,
                    RotationJobs.UNIT,
                    RotationJobs.forkSamples(result, i, all.size()),
                    jmh.conditions(engine.info(), ""),
                    null,
                    null,
                    null))
        .toList();
  }

  private Trial judge(
      int trial, List<Timing> before, List<Timing> same, List<Timing> slowed, String victim) {
    ComparisonLine planted =
        RunComparison.ofTimings(before, slowed, minRatio).checks().stream()
            .filter(check -> check.item().equals(victim))
            .findFirst()
            .orElseThrow();
    return new Trial(
        trial,
        RunComparison.ofTimings(before, same, minRatio).regressed(),
        planted.outcome() == ComparisonLine.Outcome.REGRESSION,
        victim + ": " + planted.detail());
  }
}
