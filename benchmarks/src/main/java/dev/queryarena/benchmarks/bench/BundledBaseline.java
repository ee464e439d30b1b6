package dev.queryarena.benchmarks.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.queryarena.reports.regression.Baseline;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The committed scores of the default {@code bench}. docs/regressions.md tells how to renew them.
 */
final class BundledBaseline {
  private static final String FILE = "baseline.json";

  private BundledBaseline() {}

  /**
   * The part that a run of these tasks and rewriters must match.
   *
   * @param engines those whose build is the baseline's; another server may count work differently
   */
  static Baseline of(List<String> taskIds, Set<String> agents, List<String> engines)
      throws IOException {
    Baseline all =
        Baseline.parse(
            Resources.toString(Resources.getResource(BundledBaseline.class, FILE), UTF_8), FILE);
    List<Baseline.Scores> scores =
        all.scores().stream()
            .filter(
                s ->
                    s.game() == Baseline.Game.JOIN
                        || (engines.contains(s.arena()) && agents.contains(s.agent())))
            .map(s -> s.game() == Baseline.Game.JOIN ? s : only(taskIds, s))
            .filter(s -> !s.values().isEmpty())
            .toList();
    return new Baseline(
        all.format(), all.formatVersion(), all.graderVersion(), Map.of(), scores, List.of());
  }

  private static Baseline.Scores only(List<String> taskIds, Baseline.Scores scores) {
    SortedMap<String, Double> values = new TreeMap<>(scores.values());
    values.keySet().retainAll(taskIds);
    return new Baseline.Scores(scores.game(), scores.arena(), scores.agent(), values);
  }
}
