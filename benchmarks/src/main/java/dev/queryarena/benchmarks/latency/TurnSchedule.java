package dev.queryarena.benchmarks.latency;

import com.google.common.collect.Lists;
import dev.queryarena.benchmarks.jmh.ForkHandoff;
import dev.queryarena.benchmarks.jmh.JmhSession;
import dev.queryarena.benchmarks.jmh.JmhSettings;
import dev.queryarena.reports.leaderboard.TimingEstimate;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * Shares a fork's time among originals and their rewrites. A slow query gets fewer turns and forks,
 * so that none costs much more than a few of its own runs.
 */
final class TurnSchedule {
  /** A query may take this many times its even share before it loses turns. */
  private static final int SHARES = 4;

  /** Its check has warmed the data, and beside this a cold JVM is nothing. */
  private static final double SLOW_MS = 1000;

  /** The fastest of more turns is faster, so times within this ratio get as many as each other. */
  private static final int RIVALS = 10;

  private record Entry(QueryRotation.Turn turn, Contest.Runner runner, double paceMs, int forks) {}

  private final JmhSettings settings;
  private final List<QueryRotation.Site> sites = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();

  TurnSchedule(JmhSettings settings) {
    this.settings = settings;
  }

  void add(QueryRotation.Site site, String taskId, List<Contest.Runner> runners) {
    if (!sites.contains(site)) {
      sites.add(site);
    }
    boolean slow = runners.stream().anyMatch(runner -> runner.roughMs() > SLOW_MS);
    int forks =
        Math.min(
            settings.forks(),
            slow ? Math.max(TimingEstimate.MIN_FORKS, settings.forks() / 2) : Integer.MAX_VALUE);
    for (int i = 0; i < runners.size(); i++) {
      Contest.Runner runner = runners.get(i);
      double pace =
          runners.stream()
              .mapToDouble(Contest.Runner::roughMs)
              .filter(ms -> ms <= RIVALS * runner.roughMs())
              .max()
              .orElseThrow();
      entries.add(
          new Entry(
              new QueryRotation.Turn(sites.indexOf(site), taskId + "/" + i, runner.sql(), 1),
              runner,
              pace,
              forks));
    }
  }

  /** About how long it takes to give each query one turn. */
  Duration lap() {
    return Duration.ofMillis(
        entries.stream()
            .mapToLong(e -> Math.max((long) e.runner.roughMs(), settings.turn().toMillis()))
            .sum());
  }

  /** Runs the forks, and adds each one's sample to the runners' readings. */
  void run(String engine, JmhSession jmh, ForkHandoff handoff) throws IOException {
    for (int fork = 0; fork < entries.stream().mapToInt(Entry::forks).max().orElse(0); fork++) {
      List<Entry> warmUp = warmUp(fork);
      List<Entry> measured = measured(fork);
      QueryRotation rotation =
          new QueryRotation(
              sites, Stream.concat(warmUp.stream(), measured.stream()).map(Entry::turn).toList());
      List<Double> times =
          jmh.iterations(
              RotationJobs.job(
                      "Rewrites",
                      engine,
                      rotation,
                      Lists.transform(measured, Entry::turn),
                      settings,
                      handoff)
                  .warmupIterations(warmUp.size())
                  .measurementIterations(measured.size()));
      IdentityHashMap<Entry, Double> fastest = new IdentityHashMap<>();
      for (int i = 0; i < times.size(); i++) {
        fastest.merge(measured.get(i), times.get(i), Math::min);
      }
      fastest.forEach((entry, ms) -> entry.runner.reading().samplesMs().add(ms));
    }
  }

  /** The labels of a fork's measured turns, in their order. */
  List<String> labels(int fork) {
    return measured(fork).stream().map(entry -> entry.turn.label()).toList();
  }

  private List<Entry> warmUp(int fork) {
    return firstTurns(fork).filter(entry -> !outlastsTurn(entry)).toList();
  }

  /** A query with few turns is easily caught in a busy spell, so its first ones may count too. */
  private List<Entry> measured(int fork) {
    return Stream.concat(
            firstTurns(fork).filter(this::outlastsTurn),
            turns(fork, RotationJobs.measuredLaps(settings, entries.size())).stream())
        .toList();
  }

  private Stream<Entry> firstTurns(int fork) {
    return turns(fork, RotationJobs.warmUpLaps(settings, entries.size())).stream()
        .filter(entry -> entry.paceMs <= SLOW_MS);
  }

  private boolean outlastsTurn(Entry entry) {
    return entry.paceMs > settings.turn().toMillis();
  }

  /** Every other fork goes backwards, so that coming second is no lasting advantage. */
  private List<Entry> turns(int fork, int laps) {
    List<Entry> turns = new ArrayList<>();
    double allowedMs = (double) SHARES * laps * settings.turn().toMillis();
    for (int lap = 0; lap < laps; lap++) {
      for (Entry entry : fork % 2 == 0 ? entries : Lists.reverse(entries)) {
        if (fork < entry.forks && (lap == 0 || (lap + 1) * entry.paceMs <= allowedMs)) {
          turns.add(entry);
        }
      }
    }
    return turns;
  }
}
