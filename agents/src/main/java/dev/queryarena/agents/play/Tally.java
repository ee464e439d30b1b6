package dev.queryarena.agents.play;

import static java.util.stream.Collectors.groupingBy;

import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * How a run went on the tasks of one difficulty, or on {@code all}. In each mean, every instance of
 * a task counts the same, however many samples it has, and one that cannot be graded does not
 * count.
 *
 * @param failed episodes that were neither correct nor wrong, on tasks that can be graded
 * @param bestTotal the mean of each instance's best sample
 */
public record Tally(
    String difficulty,
    long tasks,
    int episodes,
    long correct,
    long wrong,
    long failed,
    double meanTotal,
    double bestTotal,
    double unchangedTotal,
    long inputTokens,
    long outputTokens) {

  /** A row for each difficulty that was played, and one for all. */
  public static List<Tally> byDifficulty(List<Episode> episodes) {
    List<Tally> rows = new ArrayList<>();
    for (Difficulty difficulty : Difficulty.values()) {
      List<Episode> part = episodes.stream().filter(e -> e.difficulty() == difficulty).toList();
      if (!part.isEmpty()) {
        rows.add(of(difficulty.toString(), part));
      }
    }
    if (!episodes.isEmpty()) {
      rows.add(of("all", episodes));
    }
    return rows;
  }

  private static Tally of(String label, List<Episode> episodes) {
    List<Episode> graded =
        episodes.stream()
            .filter(e -> !e.taskUngradable() && e.verdict() != Verdict.UNSUPPORTED)
            .toList();
    Collection<List<Episode>> instances =
        graded.stream().collect(groupingBy(e -> List.of(e.taskId(), e.seed()))).values();
    long correct = episodes.stream().filter(e -> e.verdict() == Verdict.CORRECT).count();
    long wrong = episodes.stream().filter(e -> e.verdict() == Verdict.WRONG).count();
    return new Tally(
        label,
        episodes.stream().map(Episode::taskId).distinct().count(),
        episodes.size(),
        correct,
        wrong,
        graded.size() - correct - wrong,
        mean(instances, samples -> mean(samples, Episode::total)),
        mean(
            instances, samples -> samples.stream().mapToDouble(Episode::total).max().orElseThrow()),
        mean(instances, samples -> mean(samples, Episode::unchangedTotal)),
        episodes.stream().mapToLong(Episode::inputTokens).sum(),
        episodes.stream().mapToLong(Episode::outputTokens).sum());
  }

  private static <T> double mean(Collection<T> items, ToDoubleFunction<T> value) {
    return items.stream().mapToDouble(value).average().orElse(0);
  }
}
