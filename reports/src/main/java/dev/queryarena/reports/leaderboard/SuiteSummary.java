package dev.queryarena.reports.leaderboard;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.queryarena.reports.run.Timing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.math3.stat.correlation.SpearmansCorrelation;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * How one engine did on one suite of timings.
 *
 * @param relative null for the suite's first engine, and where the two have no timing in common
 * @param prediction null where the suite has no costs
 */
record SuiteSummary(
    String suite,
    String engine,
    Map<Timing.Status, Long> statuses,
    @Nullable Relative relative,
    @Nullable Prediction prediction,
    List<Variant> variants) {

  /** The geometric mean of this engine's time over another's, where both were timed. */
  record Relative(String engine, double ratio, int queries) {}

  /**
   * The geometric mean of a variant's time over that of its query's first, where both were timed.
   */
  record Variant(String name, String base, double ratio, int queries) {}

  /**
   * How well cost predicts time.
   *
   * @param spearman the rank correlation over all the timings
   * @param pairs variants of one query whose costs differ by a tenth or more
   * @param pairsInOrder those in which the cheaper was the faster
   */
  record Prediction(double spearman, int timings, int pairs, int pairsInOrder) {}

  static List<SuiteSummary> of(List<Timing> timings) {
    List<SuiteSummary> summaries = new ArrayList<>();
    timings.stream()
        .filter(timing -> !timing.higherIsBetter() && !timing.engine().isEmpty())
        .collect(
            groupingBy(
                Timing::suite,
                LinkedHashMap::new,
                groupingBy(Timing::engine, LinkedHashMap::new, toList())))
        .forEach(
            (suite, byEngine) -> {
              List<Timing> first = byEngine.values().iterator().next();
              byEngine.forEach(
                  (engine, own) ->
                      summaries.add(
                          new SuiteSummary(
                              suite,
                              engine,
                              own.stream()
                                  .collect(groupingBy(Timing::status, TreeMap::new, counting())),
                              own.equals(first) ? null : relative(own, first),
                              prediction(own),
                              variants(own))));
            });
    return summaries;
  }

  private static @Nullable Relative relative(List<Timing> own, List<Timing> others) {
    Map<String, Double> otherLogs = new HashMap<>();
    timed(others).forEach(timing -> otherLogs.put(timing.subject(), logTime(timing)));
    double sum = 0;
    int shared = 0;
    for (Timing timing : timed(own)) {
      Double other = otherLogs.get(timing.subject());
      if (other != null) {
        sum += logTime(timing) - other;
        shared++;
      }
    }
    return shared == 0
        ? null
        : new Relative(others.get(0).engine(), Math.exp(sum / shared), shared);
  }

  private static List<Variant> variants(List<Timing> timings) {
    Map<String, Timing> firstByName = new HashMap<>();
    timings.forEach(timing -> firstByName.putIfAbsent(timing.name(), timing));
    Map<List<String>, SummaryStatistics> logRatios = new LinkedHashMap<>();
    for (Timing timing : timed(timings)) {
      Timing first = firstByName.getOrDefault(timing.name(), timing);
      if (!first.variant().equals(timing.variant()) && !first.forks().isEmpty()) {
        logRatios
            .computeIfAbsent(
                List.of(timing.variant(), first.variant()), pair -> new SummaryStatistics())
            .addValue(logTime(timing) - logTime(first));
      }
    }
    List<Variant> variants = new ArrayList<>();
    logRatios.forEach(
        (pair, logs) ->
            variants.add(
                new Variant(
                    pair.get(0), pair.get(1), Math.exp(logs.getMean()), (int) logs.getN())));
    return variants;
  }

  private static @Nullable Prediction prediction(List<Timing> timings) {
    List<Sample> samples = new ArrayList<>();
    for (Timing timing : timed(timings)) {
      if (timing.cost() != null) {
        samples.add(new Sample(timing.name(), Math.max(timing.cost(), 1), logTime(timing)));
      }
    }
    if (samples.size() < 3) {
      return null;
    }
    double spearman =
        new SpearmansCorrelation()
            .correlation(
                samples.stream().mapToDouble(Sample::cost).toArray(),
                samples.stream().mapToDouble(Sample::logTime).toArray());
    int pairs = 0;
    int inOrder = 0;
    for (Sample cheap : samples) {
      for (Sample dear : samples) {
        if (cheap.name.equals(dear.name) && dear.cost >= 1.1 * cheap.cost) {
          pairs++;
          inOrder += cheap.logTime < dear.logTime ? 1 : 0;
        }
      }
    }
    return Double.isNaN(spearman) ? null : new Prediction(spearman, samples.size(), pairs, inOrder);
  }

  private static List<Timing> timed(List<Timing> timings) {
    return timings.stream().filter(timing -> !timing.forks().isEmpty()).toList();
  }

  private static double logTime(Timing timing) {
    return TimingEstimate.logs(timing).getMean();
  }

  private record Sample(String name, double cost, double logTime) {}
}
