package dev.queryarena.benchmarks.latency;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.io.Closer;
import dev.queryarena.HarnessFault;
import dev.queryarena.benchmarks.jmh.ForkHandoff;
import dev.queryarena.benchmarks.jmh.JmhSession;
import dev.queryarena.commands.Progress;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.reports.run.Latency;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.RunWriter;
import dev.queryarena.reports.run.Timing;
import dev.queryarena.reports.text.NumberText;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Times a run's correct answers beside their originals, and writes the times into its records. What
 * is timed is saved batch by batch, so a run that is killed goes on from there.
 */
public final class SubmissionTimer {
  /** A batch is timed once a turn for each of its queries takes this long. */
  private static final Duration BATCH = Duration.ofSeconds(20);

  private record Wanted(RewriteAttempt first, Set<String> rewrites) {}

  private final RunWriter writer;
  private final Duration timeout;
  private final PrintWriter err;
  private final Map<TimedTask.Key, TimedTask> done = new LinkedHashMap<>();
  private final Map<TimedTask.Key, Wanted> wanted = new LinkedHashMap<>();

  /** The run holds all its attempts. */
  public SubmissionTimer(RunWriter writer, Duration timeout, PrintWriter err) {
    this.writer = writer;
    this.timeout = timeout;
    this.err = err;
    writer
        .soFar()
        .list(RunFile.TIMED_TASKS, TimedTask.class)
        .forEach(task -> done.put(task.key(), task));
    writer
        .soFar()
        .forEachAttempt(
            attempt -> {
              if (attempt instanceof RewriteAttempt rewrite
                  && !rewrite.grade().taskUngradable()
                  && !done.containsKey(TimedTask.Key.of(rewrite))) {
                Wanted task =
                    wanted.computeIfAbsent(
                        TimedTask.Key.of(rewrite),
                        key -> new Wanted(rewrite, new LinkedHashSet<>()));
                if (rewrite.grade().verdict() == Verdict.CORRECT) {
                  task.rewrites.add(rewrite.rewrittenQuery());
                }
              }
            });
  }

  public boolean hasWork() {
    return !wanted.isEmpty();
  }

  public void measure(
      Map<String, Engine> engines,
      Function<RewriteAttempt, RewriteTask> tasks,
      TimedData data,
      JmhSession jmh)
      throws IOException {
    if (!done.isEmpty()) {
      err.println("Resuming after " + NumberText.count(done.size(), "timed task") + ".");
    }
    try (Progress progress = new Progress(err, "Timing rewrites", wanted.size())) {
      for (Map.Entry<String, Engine> engine : engines.entrySet()) {
        ListMultimap<Object, Wanted> byData =
            MultimapBuilder.linkedHashKeys().arrayListValues().build();
        wanted.values().stream()
            .filter(task -> task.first.engine().equals(engine.getKey()))
            .forEach(task -> byData.put(data.of(tasks.apply(task.first)).key(), task));
        for (List<Object> keys : Iterables.partition(byData.keySet(), LatencySuite.SETS_AT_ONCE)) {
          try (Batches batches = new Batches(engine.getKey(), engine.getValue(), jmh, progress)) {
            for (Object key : keys) {
              batches.add(data.of(tasks.apply(byData.get(key).get(0).first)), byData.get(key));
            }
            batches.flush();
          }
        }
      }
    } catch (HarnessFault e) {
      throw writer.interrupted(String.valueOf(e.getMessage()), e);
    }
  }

  /** Amends the run's attempts, and gives a timing for each original and each agent's answer. */
  public List<Timing> record() throws IOException {
    Map<List<String>, Timing> timings = new LinkedHashMap<>();
    writer.amend(
        attempt -> {
          if (attempt instanceof RewriteAttempt rewrite && !rewrite.grade().taskUngradable()) {
            TimedTask task = requireNonNull(done.get(TimedTask.Key.of(rewrite)));
            // Only a correct answer's grade knows the original's work.
            task.timings(rewrite)
                .forEach(
                    timing ->
                        timings.merge(
                            List.of(timing.engine(), timing.subject()),
                            timing,
                            (old, now) -> old.cost() == null ? now : old));
            return task.amend(rewrite);
          }
          return attempt;
        });
    return List.copyOf(timings.values());
  }

  /** A sentence for each task that is in no table of latencies. */
  public List<String> untimed() {
    return done.values().stream()
        .filter(task -> task.original().status() == Latency.Status.FAILED)
        .map(
            task ->
                "%s is not timed on %s, as its original fails there: %s"
                    .formatted(task.key().taskId(), task.key().engine(), task.original().message()))
        .toList();
  }

  /** The databases that are open on one engine, and the tasks that wait for their forks. */
  private final class Batches implements AutoCloseable {
    private final String name;
    private final Engine engine;
    private final JmhSession jmh;
    private final Progress progress;
    private final Closer databases = Closer.create();
    private final ForkHandoff handoff = new ForkHandoff();
    private final List<TimedTask> waiting = new ArrayList<>();
    private TurnSchedule schedule;

    Batches(String name, Engine engine, JmhSession jmh, Progress progress) throws IOException {
      this.name = name;
      this.engine = engine;
      this.jmh = jmh;
      this.progress = progress;
      this.schedule = new TurnSchedule(jmh.settings());
    }

    void add(TimedData.Choice data, List<Wanted> tasks) throws IOException {
      TimedTables tables = data.tables().get();
      ReadableDatabase database = tables.open(engine, err);
      databases.register(database::close);
      QueryRotation.Site site = RotationJobs.site(database, handoff, timeout);
      Timing.Conditions conditions = jmh.conditions(engine.info(), tables.description());
      for (Wanted task : tasks) {
        Contest contest = new Contest(tables, database, timeout, task.first.slowQuery());
        boolean runs = contest.original().status() != Latency.Status.FAILED;
        waiting.add(
            new TimedTask(
                TimedTask.Key.of(task.first),
                data.label(),
                conditions,
                timeout.toNanos() / 1e6,
                contest.original(),
                runs ? Maps.toMap(task.rewrites, contest::enter) : Map.of()));
        schedule.add(site, task.first.taskId(), contest.finish());
        if (schedule.lap().compareTo(BATCH) >= 0) {
          flush();
        }
      }
    }

    void flush() throws IOException {
      schedule.run(name, jmh, handoff);
      schedule = new TurnSchedule(jmh.settings());
      waiting.forEach(task -> done.put(task.key(), task));
      writer.soFar().write(RunFile.TIMED_TASKS, List.copyOf(done.values()));
      waiting.forEach(task -> progress.step());
      waiting.clear();
    }

    @Override
    public void close() throws IOException {
      try (handoff) {
        databases.close();
      }
    }
  }
}
