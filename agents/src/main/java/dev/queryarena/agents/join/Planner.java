package dev.queryarena.agents.join;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.graders.join.DynamicProgramming;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The classical enumerators. Each works on any cardinalities, true or estimated. */
public enum Planner {
  /** Dynamic programming: the cheapest plan, if the cardinalities are right. */
  DP,
  /** Fegaras's greedy operator ordering: always the join with the smallest result. */
  GREEDY,
  /** The left-deep ordering of Ibaraki and Kameda, and of Krishnamurthy, Boral and Zaniolo. */
  IKKBZ,
  /** Waas and Pellenkoft's sampling: the cheapest of many random plans without products. */
  QUICKPICK;

  private static final int QUICKPICK_SAMPLES = 100;

  /** QuickPick's samples do not depend on cardinalities, so entrants in a contest share them. */
  private static final LoadingCache<Sampling, List<JoinPlan>> RECENT_SAMPLES =
      CacheBuilder.newBuilder().maximumSize(64).build(CacheLoader.from(Sampling::plans));

  private record Sampling(JoinGraph graph, boolean bushy, long seed) {
    List<JoinPlan> plans() {
      SplittableRandom random = new SplittableRandom(seed);
      return Stream.generate(() -> Forest.randomPlan(graph, new JoinMode(bushy, false), random))
          .limit(QUICKPICK_SAMPLES)
          .toList();
    }
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Only QuickPick uses the seed. */
  public JoinPlan plan(Cardinalities sizes, JoinMode mode, long seed) {
    return switch (this) {
      case DP -> DynamicProgramming.cheapestPlan(sizes, mode);
      case GREEDY -> Forest.greedyPlan(sizes, mode);
      case IKKBZ -> new Ikkbz(sizes).plan();
      case QUICKPICK ->
          Collections.min(
              RECENT_SAMPLES.getUnchecked(new Sampling(sizes.graph(), mode.bushy(), seed)),
              Comparator.comparingDouble(sizes::cost));
    };
  }
}
