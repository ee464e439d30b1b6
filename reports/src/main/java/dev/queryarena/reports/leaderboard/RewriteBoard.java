package dev.queryarena.reports.leaderboard;

import com.google.common.base.Suppliers;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.reports.run.RewriteAttempt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Tallies the rewrites graded on one engine. Attempts are averaged within an instance, instances
 * within a family, and families within the board, so repeating an easy task buys nothing. An
 * instance that an agent left out counts as a failure, and one that cannot be graded counts for
 * nobody. An answer that the engine cannot run says nothing of the agent, so it lowers the agent's
 * coverage and none of its means.
 */
final class RewriteBoard {
  private static final double ROUNDING = 1e-9;

  /** The grader stops an answer once it has done ten times the original's work. */
  private static final double WORK_RATIO_OF_TIMEOUT = 0.1;

  /** Pairs grow with the square of the agents, so only the best are compared. */
  private static final int PAIRED_AGENTS = 30;

  private final String engine;
  private final Map<String, Family> families = new TreeMap<>();
  private final Map<String, Map<Difficulty, Map<Verdict, Long>>> verdictsByAgent = new TreeMap<>();
  private final List<UngradableTask> ungradable = new ArrayList<>();
  private final Supplier<List<Slice>> slices = Suppliers.memoize(this::slices);

  /** The families of one leaderboard, and its agents from the best down. */
  private record Slice(
      String label, Set<Difficulty> difficulties, List<Family> families, List<Entrant> entrants) {}

  RewriteBoard(String engine) {
    this.engine = engine;
  }

  void add(RewriteAttempt attempt) {
    Family family =
        families.computeIfAbsent(attempt.taskId(), id -> new Family(attempt.difficulty()));
    if (!attempt.grade().taskUngradable()) {
      family.add(attempt);
    } else if (family.leaveOut(attempt.seed())) {
      ungradable.add(
          new UngradableTask(engine, attempt.taskId(), attempt.seed(), attempt.grade().message()));
    }
    verdictsByAgent
        .computeIfAbsent(attempt.agent(), agent -> new EnumMap<>(Difficulty.class))
        .computeIfAbsent(family.difficulty, difficulty -> new EnumMap<>(Verdict.class))
        .merge(attempt.grade().verdict(), 1L, Long::sum);
  }

  /** No attempt may be added after this. */
  List<RewriteStanding> standings() {
    return slices.get().stream().flatMap(slice -> standings(slice).stream()).toList();
  }

  List<AgentPair> pairs() {
    List<AgentPair> pairs = new ArrayList<>();
    for (Slice slice : slices.get()) {
      List<Entrant> best = slice.entrants().stream().limit(PAIRED_AGENTS).toList();
      for (int i = 0; i < best.size(); i++) {
        for (Entrant other : best.subList(i + 1, best.size())) {
          pairs.add(pair(slice, best.get(i), other));
        }
      }
    }
    return pairs;
  }

  List<UngradableTask> ungradable() {
    return ungradable;
  }

  List<TaskScore> taskScores() {
    List<TaskScore> scores = new ArrayList<>();
    families.forEach(
        (id, family) -> {
          for (String agent : new TreeSet<>(family.byAgent.keySet())) {
            double total = family.mean(agent, tally -> tally.total);
            if (family.covered(agent) > 0) {
              scores.add(new TaskScore(engine, id, family.difficulty, agent, total));
            }
          }
        });
    return scores;
  }

  private List<Slice> slices() {
    List<Slice> all =
        new ArrayList<>(List.of(slice(Leaderboards.ALL, Set.of(Difficulty.values()))));
    for (Difficulty difficulty : Difficulty.values()) {
      all.add(slice(difficulty.toString(), Set.of(difficulty)));
    }
    return all.stream().filter(slice -> !slice.families().isEmpty()).toList();
  }

  private Slice slice(String label, Set<Difficulty> difficulties) {
    List<Family> members =
        families.values().stream()
            .filter(f -> difficulties.contains(f.difficulty) && !f.seeds.isEmpty())
            .toList();
    List<Entrant> entrants =
        verdictsByAgent.keySet().stream()
            .map(agent -> Entrant.of(agent, members))
            .sorted(Comparator.comparingDouble(Entrant::meanTotal).reversed())
            .toList();
    return new Slice(label, difficulties, members, entrants);
  }

  private AgentPair pair(Slice slice, Entrant first, Entrant second) {
    double[] leads =
        slice.families().stream()
            .filter(f -> f.covered(first.agent()) > 0 && f.covered(second.agent()) > 0)
            .mapToDouble(
                f -> f.mean(first.agent(), t -> t.total) - f.mean(second.agent(), t -> t.total))
            .toArray();
    int ahead = (int) Arrays.stream(leads).filter(lead -> lead > ROUNDING).count();
    int behind = (int) Arrays.stream(leads).filter(lead -> lead < -ROUNDING).count();
    return new AgentPair(
        engine,
        slice.label(),
        first.agent(),
        second.agent(),
        first.meanTotal() - second.meanTotal(),
        first.minus(second),
        ahead,
        behind,
        leads.length - ahead - behind);
  }

  private List<RewriteStanding> standings(Slice board) {
    List<Family> slice = board.families();
    List<Entrant> entrants = board.entrants();
    List<Rank> ranks = Rank.of(entrants, Entrant::beats);
    List<RewriteStanding> standings = new ArrayList<>();
    for (int i = 0; i < entrants.size(); i++) {
      String agent = entrants.get(i).agent();
      Bootstrap bootstrap = entrants.get(i).bootstrap();
      standings.add(
          new RewriteStanding(
              engine,
              board.label(),
              ranks.get(i),
              agent,
              entrants.get(i).meanTotal(),
              bootstrap == null ? null : bootstrap.interval(),
              mean(slice, agent, tally -> tally.correct),
              mean(slice, agent, tally -> tally.proved),
              Math.exp(mean(slice, agent, tally -> tally.logRatio)),
              Math.exp(mean(slice, agent, tally -> tally.logRatioKeepBetter)),
              mean(slice, agent, tally -> tally.slower),
              slice.stream().mapToDouble(family -> family.covered(agent)).sum()
                  / slice.stream().mapToLong(family -> family.seeds.size()).sum(),
              slice.size(),
              slice.stream().mapToLong(family -> family.instances(agent).size()).sum(),
              slice.stream().mapToLong(family -> family.seeds.size()).sum(),
              verdicts(agent, board.difficulties())));
    }
    return standings;
  }

  private Map<Verdict, Long> verdicts(String agent, Set<Difficulty> difficulties) {
    Map<Verdict, Long> counts = new EnumMap<>(Verdict.class);
    Map<Difficulty, Map<Verdict, Long>> byDifficulty =
        verdictsByAgent.getOrDefault(agent, Map.of());
    for (Difficulty difficulty : difficulties) {
      byDifficulty
          .getOrDefault(difficulty, Map.of())
          .forEach((verdict, count) -> counts.merge(verdict, count, Long::sum));
    }
    return counts;
  }

  private static double mean(List<Family> slice, String agent, ToDoubleFunction<Tally> measure) {
    return slice.stream()
        .filter(family -> family.covered(agent) > 0)
        .mapToDouble(family -> family.mean(agent, measure))
        .average()
        .orElse(0);
  }

  private record Entrant(String agent, double meanTotal, @Nullable Bootstrap bootstrap) {
    static Entrant of(String agent, List<Family> slice) {
      double mean = mean(slice, agent, tally -> tally.total);
      // Agents are compared family by family, so one that is not covered stands at the mean.
      double[] totals =
          slice.stream()
              .mapToDouble(f -> f.covered(agent) > 0 ? f.mean(agent, t -> t.total) : mean)
              .toArray();
      return new Entrant(
          agent, mean, totals.length < Bootstrap.MIN_ITEMS ? null : new Bootstrap(totals));
    }

    boolean beats(Entrant other) {
      ConfidenceInterval lead = minus(other);
      return (lead == null ? meanTotal - other.meanTotal : lead.low()) > ROUNDING;
    }

    @Nullable ConfidenceInterval minus(Entrant other) {
      return bootstrap == null || other.bootstrap == null ? null : bootstrap.minus(other.bootstrap);
    }
  }

  private static final class Family {
    final Difficulty difficulty;
    final Set<Long> seeds = new HashSet<>(2);
    final Set<Long> leftOut = new HashSet<>(2);
    final Map<String, Map<Long, Tally>> byAgent = new HashMap<>(2);

    Family(Difficulty difficulty) {
      this.difficulty = difficulty;
    }

    void add(RewriteAttempt attempt) {
      if (leftOut.contains(attempt.seed())) {
        return;
      }
      seeds.add(attempt.seed());
      byAgent
          .computeIfAbsent(attempt.agent(), agent -> new TreeMap<>())
          .computeIfAbsent(attempt.seed(), seed -> new Tally())
          .add(attempt);
    }

    /** Returns whether the instance still counted. */
    boolean leaveOut(long seed) {
      if (seeds.remove(seed)) {
        byAgent.values().forEach(instances -> instances.remove(seed));
        byAgent.values().removeIf(Map::isEmpty);
      }
      return leftOut.add(seed);
    }

    Map<Long, Tally> instances(String agent) {
      return byAgent.getOrDefault(agent, Map.of());
    }

    /** The instances other than those where the engine could run none of the agent's answers. */
    long covered(String agent) {
      return seeds.size() - instances(agent).values().stream().filter(t -> t.attempts == 0).count();
    }

    double mean(String agent, ToDoubleFunction<Tally> measure) {
      double sum = 0;
      for (Tally tally : instances(agent).values()) {
        sum += measure.applyAsDouble(tally) / Math.max(tally.attempts, 1);
      }
      return sum / covered(agent);
    }
  }

  /** Sums over one agent's attempts at one instance. */
  private static final class Tally {
    int attempts;
    int correct;
    int proved;
    int slower;
    double total;
    double logRatio;
    double logRatioKeepBetter;

    void add(RewriteAttempt attempt) {
      Verdict verdict = attempt.grade().verdict();
      if (verdict == Verdict.UNSUPPORTED) {
        return;
      }
      double ratio =
          attempt.workRatio().orElse(verdict == Verdict.TIMEOUT ? WORK_RATIO_OF_TIMEOUT : 1);
      attempts++;
      correct += verdict == Verdict.CORRECT ? 1 : 0;
      proved += attempt.grade().proved() ? 1 : 0;
      slower += verdict == Verdict.CORRECT && ratio < 1 ? 1 : 0;
      total += attempt.grade().total();
      logRatio += Math.log(ratio);
      logRatioKeepBetter += Math.log(Math.max(ratio, 1));
    }
  }
}
