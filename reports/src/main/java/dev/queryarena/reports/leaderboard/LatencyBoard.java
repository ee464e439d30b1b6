package dev.queryarena.reports.leaderboard;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.reports.run.InputDigest;
import dev.queryarena.reports.run.Latency;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.Timing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.correlation.SpearmansCorrelation;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;
import org.jspecify.annotations.Nullable;

/**
 * Tallies timed answers into the table that papers on query rewriting give, one for each engine and
 * data. An agent's several answers to a query count as their geometric mean, and a missing one as
 * the original.
 */
public final class LatencyBoard {
  /** The row of the queries as they were. */
  static final String ORIGINAL = "(original)";

  /** A time counts as changed if it differs by this share of the original's. */
  private static final double MARGIN = 0.1;

  private static final int MIN_RANKED = 3;

  private record Answer(double ms, List<Double> samples, boolean equivalent, boolean timeout) {}

  private record Instance(Answer original, ListMultimap<String, Answer> byAgent) {
    List<Answer> answers(String agent) {
      Answer missing =
          new Answer(original.ms, original.samples, agent.equals(ORIGINAL), original.timeout);
      return byAgent.containsKey(agent) ? byAgent.get(agent) : List.of(missing);
    }

    double mean(String agent, ToDoubleFunction<Answer> measure) {
      return answers(agent).stream().mapToDouble(measure).average().orElseThrow();
    }

    double logSpeedup(String agent) {
      return mean(agent, answer -> Math.log(original.ms / answer.ms));
    }

    double sample(String agent, int fork) {
      return Math.exp(mean(agent, a -> Math.log(a.samples.get(fork % a.samples.size()))));
    }
  }

  private record Gain(double work, double time) {}

  private record Key(String engine, String timedOn) {}

  private final Map<Key, Map<String, Instance>> tables = new LinkedHashMap<>();
  private final SetMultimap<Key, Gain> gains = LinkedHashMultimap.create();

  public void add(RewriteAttempt attempt) {
    Latency latency = attempt.latency();
    if (latency == null) {
      return;
    }
    Key key = new Key(attempt.engine(), latency.timedOn());
    Latency.Status status = latency.timingStatus();
    Answer original =
        new Answer(
            latency.originalMs(), latency.originalSamplesMs(), true, latency.originalTimeout());
    Answer answer =
        new Answer(
            latency.rewrittenMs(),
            latency.rewrittenSamplesMs(),
            attempt.grade().verdict() == Verdict.CORRECT && status != Latency.Status.FAILED,
            status == Latency.Status.TIMEOUT
                || (status != Latency.Status.TIMED && original.timeout));
    tables
        .computeIfAbsent(key, absent -> new TreeMap<>())
        .computeIfAbsent(
            attempt.instance(), absent -> new Instance(original, ArrayListMultimap.create()))
        .byAgent()
        .put(attempt.agent(), answer);
    if (status == Latency.Status.TIMED) {
      attempt.workRatio().ifPresent(work -> gains.put(key, new Gain(work, latency.speedup())));
    }
  }

  /** In each table the original comes first, and then the agents by their speedup. */
  List<LatencyStanding> standings() {
    List<LatencyStanding> standings = new ArrayList<>();
    tables.forEach(
        (key, table) -> {
          Double spearman = spearman(gains.get(key));
          standings.add(standing(key, table.values(), ORIGINAL, spearman));
          agents(table.values()).stream()
              .map(agent -> standing(key, table.values(), agent, spearman))
              .sorted(Comparator.comparingDouble(LatencyStanding::speedup).reversed())
              .forEach(standings::add);
        });
    return standings;
  }

  /**
   * Each agent's figures as each fork saw them, so that they can be compared as timings are.
   *
   * @param queries the run's timings, which tell under what conditions a table was made
   */
  public List<Timing> figures(List<Timing> queries) {
    List<Timing> figures = new ArrayList<>();
    tables.forEach(
        (key, table) -> {
          List<Timing> own =
              queries.stream()
                  .filter(
                      t -> t.suite().equals(suite(key.timedOn)) && t.engine().equals(key.engine))
                  .toList();
          for (String agent : own.isEmpty() ? Set.<String>of() : agents(table.values())) {
            figures.addAll(figures(key, table.values(), agent, own));
          }
        });
    return figures;
  }

  /** The title of the timings of single queries on this data. */
  public static String suite(String timedOn) {
    return "Query latency: " + timedOn;
  }

  private static List<Timing> figures(
      Key key, Collection<Instance> table, String agent, List<Timing> queries) {
    int forks = queries.stream().mapToInt(t -> t.forks().size()).filter(n -> n > 0).min().orElse(1);
    ListMultimap<String, Double> samples = LinkedListMultimap.create();
    for (int fork : IntStream.range(0, forks).toArray()) {
      DescriptiveStatistics times = statistics(table, instance -> instance.sample(agent, fork));
      samples.put("mean", times.getMean());
      samples.put("median", times.getPercentile(50));
      samples.put("p75", times.getPercentile(75));
      samples.put("p95", times.getPercentile(95));
      samples.put(
          "speedup",
          statistics(table, i -> i.sample(ORIGINAL, fork) / i.sample(agent, fork))
              .getGeometricMean());
    }
    // A figure stands for the same thing only over the same queries and rows.
    InputDigest data = new InputDigest();
    queries.stream()
        .map(t -> t.name() + " " + t.conditions().data())
        .distinct()
        .sorted()
        .forEach(data::add);
    Timing.Conditions first = queries.get(0).conditions();
    Timing.Conditions conditions =
        new Timing.Conditions(first.machine(), first.engine(), data.finish(), first.method());
    return samples.keySet().stream()
        .map(
            name ->
                new Timing(
                    "Latency leaderboard: " + key.timedOn,
                    name,
                    agent,
                    key.engine,
                    Timing.Status.OK,
                    name.equals("speedup") ? Timing.SPEEDUP : "ms/op",
                    List.copyOf(samples.get(name)),
                    conditions,
                    null,
                    null,
                    null))
        .toList();
  }

  private static LatencyStanding standing(
      Key key, Collection<Instance> table, String agent, @Nullable Double spearman) {
    DescriptiveStatistics times =
        statistics(table, i -> i.original.ms / Math.exp(i.logSpeedup(agent)));
    DescriptiveStatistics logSpeedups = statistics(table, i -> i.logSpeedup(agent));
    ConfidenceInterval logs =
        table.size() < Bootstrap.MIN_ITEMS
            ? null
            : new Bootstrap(logSpeedups.getValues()).interval();
    return new LatencyStanding(
        key.engine,
        key.timedOn,
        agent,
        table.size(),
        times.getMean(),
        times.getPercentile(50),
        times.getPercentile(75),
        times.getPercentile(95),
        share(table, agent, (answer, original) -> answer.equivalent),
        share(table, agent, (answer, original) -> answer.ms <= (1 - MARGIN) * original.ms),
        share(table, agent, (answer, original) -> answer.ms >= (1 + MARGIN) * original.ms),
        table.stream().filter(i -> i.answers(agent).stream().anyMatch(Answer::timeout)).count(),
        Math.exp(logSpeedups.getMean()),
        logs == null ? null : new ConfidenceInterval(Math.exp(logs.low()), Math.exp(logs.high())),
        spearman);
  }

  private static double share(
      Collection<Instance> table, String agent, BiPredicate<Answer, Answer> test) {
    return statistics(table, i -> i.mean(agent, a -> test.test(a, i.original) ? 1 : 0)).getMean();
  }

  private static DescriptiveStatistics statistics(
      Collection<Instance> table, ToDoubleFunction<Instance> measure) {
    DescriptiveStatistics statistics =
        new DescriptiveStatistics(table.stream().mapToDouble(measure).toArray());
    // R_7 interpolates linearly, as NumPy does.
    statistics.setPercentileImpl(
        new Percentile().withEstimationType(Percentile.EstimationType.R_7));
    return statistics;
  }

  private static Set<String> agents(Collection<Instance> table) {
    Set<String> agents = new TreeSet<>();
    table.forEach(instance -> agents.addAll(instance.byAgent.keySet()));
    return agents;
  }

  private static @Nullable Double spearman(Set<Gain> gains) {
    if (gains.size() < MIN_RANKED) {
      return null;
    }
    double rho =
        new SpearmansCorrelation()
            .correlation(
                gains.stream().mapToDouble(Gain::work).toArray(),
                gains.stream().mapToDouble(Gain::time).toArray());
    return Double.isNaN(rho) ? null : rho;
  }
}
