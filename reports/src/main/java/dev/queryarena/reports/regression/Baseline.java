package dev.queryarena.reports.regression;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.queryarena.io.StoredFormat;
import dev.queryarena.reports.leaderboard.LatencyBoard;
import dev.queryarena.reports.run.GraderVersions;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.Timing;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What {@link RunComparison} needs of a run, small enough to commit.
 *
 * @param graderVersion that of the rewrites' scores
 * @param settings the run's, with each engine's version
 */
public record Baseline(
    String format,
    int formatVersion,
    int graderVersion,
    Map<String, String> settings,
    List<Scores> scores,
    List<Timing> timings) {
  private static final StoredFormat FORMAT = GraderVersions.format("queryarena-baseline");

  /** Short enough to read in a diff, and well below any change that means something. */
  private static final MathContext DIGITS = new MathContext(10);

  /** What a score measures. */
  public enum Game {
    /** The total: higher is better. */
    REWRITE,
    /** The cost multiple: lower is better. */
    JOIN
  }

  /**
   * One agent's scores in one arena.
   *
   * @param arena an engine, or a join dataset and mode
   * @param values by task or query; the mean where there were several attempts
   */
  public record Scores(Game game, String arena, String agent, SortedMap<String, Double> values) {}

  public static Baseline of(Run run) {
    Map<Entrant, Map<String, DoubleSummaryStatistics>> sums = new TreeMap<>(Entrant.ORDER);
    SetMultimap<String, String> ungradableByEngine = HashMultimap.create();
    LatencyBoard latencies = new LatencyBoard();
    run.forEachAttempt(
        attempt -> {
          if (attempt instanceof RewriteAttempt a) {
            String item = a.instance();
            latencies.add(a);
            add(sums, new Entrant(Game.REWRITE, a.engine(), a.agent()), item, a.grade().total());
            if (a.grade().taskUngradable()) {
              ungradableByEngine.put(a.engine(), item);
            }
          } else if (attempt instanceof JoinAttempt a) {
            add(
                sums,
                new Entrant(Game.JOIN, a.dataset() + " " + a.mode(), a.agent()),
                a.queryId(),
                a.multiple());
          }
        });
    sums.forEach(
        (entrant, items) -> items.keySet().removeAll(ungradableByEngine.get(entrant.arena())));
    sums.values().removeIf(Map::isEmpty);
    List<Scores> scores =
        sums.entrySet().stream().map(e -> means(e.getKey(), e.getValue())).toList();
    Map<String, String> settings = new TreeMap<>(run.info().setup().settings());
    run.info().setup().engines().forEach((name, engine) -> settings.put(name, engine.version()));
    List<Timing> timings = new ArrayList<>(run.timings());
    timings.addAll(latencies.figures(run.timings()));
    return new Baseline(
        FORMAT.name(), FORMAT.version(), run.info().graderVersion(), settings, scores, timings);
  }

  /** Reads a run's folder or a saved baseline. */
  public static Baseline read(Path path) {
    return Files.isDirectory(path) ? of(Run.open(path)) : FORMAT.read(path, Baseline.class);
  }

  public static Baseline parse(String text, String source) {
    return FORMAT.parse(text, source, Baseline.class);
  }

  public Baseline withoutTimings() {
    return new Baseline(format, formatVersion, graderVersion, settings, scores, List.of());
  }

  /** Replaces an earlier baseline, but no other file. */
  public void write(Path file) throws IOException {
    if (Files.exists(file) && Files.size(file) > 0) {
      FORMAT.read(file, Baseline.class);
    }
    StoredFormat.write(file, this);
  }

  private static void add(
      Map<Entrant, Map<String, DoubleSummaryStatistics>> sums,
      Entrant entrant,
      String item,
      double value) {
    sums.computeIfAbsent(entrant, e -> new TreeMap<>())
        .computeIfAbsent(item, i -> new DoubleSummaryStatistics())
        .accept(value);
  }

  private static Scores means(Entrant entrant, Map<String, DoubleSummaryStatistics> sums) {
    SortedMap<String, Double> values = new TreeMap<>();
    sums.forEach(
        (item, sum) -> values.put(item, new BigDecimal(sum.getAverage(), DIGITS).doubleValue()));
    return new Scores(entrant.game(), entrant.arena(), entrant.agent(), values);
  }

  private record Entrant(Game game, String arena, String agent) {
    static final Comparator<Entrant> ORDER =
        Comparator.comparing(Entrant::game)
            .thenComparing(Entrant::arena)
            .thenComparing(Entrant::agent);
  }
}
