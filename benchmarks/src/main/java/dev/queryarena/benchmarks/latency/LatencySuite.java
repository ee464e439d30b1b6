package dev.queryarena.benchmarks.latency;

import com.google.common.collect.Lists;
import dev.queryarena.InputException;
import dev.queryarena.benchmarks.jmh.ForkHandoff;
import dev.queryarena.benchmarks.jmh.JmhSession;
import dev.queryarena.benchmarks.latency.LatencyWorkload.QuerySet;
import dev.queryarena.commands.Progress;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.reports.run.Timing;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;

/** Times a workload on several engines: the same rows, results checked first, forks in turns. */
public final class LatencySuite {
  /** Each set holds connections in this process and in the fork. */
  static final int SETS_AT_ONCE = 16;

  private final Map<String, Engine> engines;
  private final JmhSession jmh;
  private final Duration timeout;
  private final PrintWriter err;

  public LatencySuite(
      Map<String, Engine> engines, JmhSession jmh, Duration timeout, PrintWriter err) {
    this.engines = engines;
    this.jmh = jmh;
    this.timeout = timeout;
    this.err = err;
  }

  /** Reads the option {@code --timeout}. */
  public static Duration timeout(double seconds) {
    if (!(seconds >= 0.001 && seconds <= 86_400)) {
      throw new InputException("--timeout must be from 0.001 to 86400 seconds");
    }
    return Duration.ofMillis((long) (1000 * seconds));
  }

  /** A timing for every query on every engine, those that could not be timed included. */
  public List<Timing> run(LatencyWorkload workload) throws IOException {
    List<Timing> timings = new ArrayList<>();
    for (List<Supplier<QuerySet>> sets : Lists.partition(workload.sets(), SETS_AT_ONCE)) {
      List<Target> targets =
          engines.entrySet().stream().map(e -> new Target(e.getKey(), e.getValue())).toList();
      try (ForkHandoff handoff = new ForkHandoff()) {
        prepare(sets, targets);
        timings.addAll(measure(workload.suite(), targets, handoff));
      } finally {
        targets.forEach(target -> target.databases.forEach(ReadableDatabase::close));
      }
    }
    return timings;
  }

  private void prepare(List<Supplier<QuerySet>> sets, List<Target> targets) {
    // Queries are in PostgreSQL's dialect, so its result is the one that H2 must match.
    List<Target> postgresFirst =
        targets.stream()
            .sorted(Comparator.comparing(target -> target.engine.kind() != EngineKind.POSTGRES))
            .toList();
    for (Supplier<QuerySet> supplier : sets) {
      QuerySet set = supplier.get();
      ResultCheck results = new ResultCheck(set.tables(), timeout);
      for (Target target : postgresFirst) {
        ReadableDatabase database = set.tables().open(target.engine, err);
        target.databases.add(database);
        List<TimedQuery> queries = set.queries().apply(target.engine, database);
        try (Progress progress = new Progress(err, "Checking on " + target.name, queries.size())) {
          for (TimedQuery query : queries) {
            TimedQuery checked = results.check(query, target.name, database);
            target.entries.add(
                new Entry(
                    target.databases.size() - 1,
                    set.tables().description(),
                    checked,
                    database.text(checked.query())));
            progress.step();
          }
        }
      }
    }
  }

  private List<Timing> measure(String suite, List<Target> targets, ForkHandoff handoff)
      throws IOException {
    List<ChainedOptionsBuilder> jobs = new ArrayList<>();
    for (Target target : targets) {
      if (!target.runnable().isEmpty()) {
        jobs.add(
            RotationJobs.job(
                suite, target.name, rotation(target, handoff), jmh.settings(), handoff));
      }
    }
    Iterator<RunResult> results = jmh.run("Timing queries", jobs).iterator();
    List<Timing> timings = new ArrayList<>();
    for (Target target : targets) {
      int queries = target.runnable().size();
      RunResult result = queries == 0 ? null : results.next();
      int position = 0;
      for (Entry entry : target.entries) {
        List<Double> forks =
            result == null || entry.query.obstacle() != null
                ? List.of()
                : RotationJobs.forkSamples(result, position++, queries);
        timings.add(timing(suite, target, entry, forks));
      }
    }
    return timings;
  }

  private QueryRotation rotation(Target target, ForkHandoff handoff) {
    return new QueryRotation(
        target.databases.stream()
            .map(database -> RotationJobs.site(database, handoff, timeout))
            .toList(),
        target.runnable().stream()
            .map(entry -> new QueryRotation.Turn(entry.site, entry.query.label(), entry.sql, 1))
            .toList());
  }

  private Timing timing(String suite, Target target, Entry entry, List<Double> forks) {
    TimedQuery query = entry.query;
    TimedQuery.Obstacle obstacle = query.obstacle();
    return new Timing(
        suite,
        query.name(),
        query.variant(),
        target.name,
        obstacle == null ? Timing.Status.OK : obstacle.status(),
        RotationJobs.UNIT,
        forks,
        jmh.conditions(target.engine.info(), entry.data),
        query.cost(),
        query.query().text(),
        obstacle == null ? null : obstacle.message());
  }

  private record Entry(int site, String data, TimedQuery query, String sql) {}

  private static final class Target {
    final String name;
    final Engine engine;
    final List<ReadableDatabase> databases = new ArrayList<>();
    final List<Entry> entries = new ArrayList<>();

    Target(String name, Engine engine) {
      this.name = name;
      this.engine = engine;
    }

    List<Entry> runnable() {
      return entries.stream().filter(entry -> entry.query.obstacle() == null).toList();
    }
  }
}
