package dev.queryarena.reports.leaderboard;

import static dev.queryarena.reports.leaderboard.Leaderboards.ALL;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.queryarena.reports.leaderboard.JoinStanding.Slice;
import dev.queryarena.reports.run.JoinAttempt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;
import org.jspecify.annotations.Nullable;

/** Tallies join-order episodes. An agent's several episodes on one query are pooled. */
final class JoinBoard {
  private static final double ROUNDING = 1 + 1e-9;

  private final Map<Slice, List<Episode>> slices = new LinkedHashMap<>();
  private final Interner<Player> players = Interners.newStrongInterner();
  private final Interner<String> queryIds = Interners.newStrongInterner();

  void add(JoinAttempt attempt) {
    Episode episode =
        new Episode(
            players.intern(new Player(attempt.agent(), attempt.sees(), attempt.oracle())),
            queryIds.intern(attempt.queryId()),
            attempt.multiple(),
            attempt.upstreamMultiple());
    String mode = attempt.mode();
    for (String split : List.of(ALL, attempt.split())) {
      for (boolean soundOnly : attempt.sound() ? List.of(false, true) : List.of(false)) {
        for (String template : List.of(ALL, attempt.template())) {
          Slice slice = new Slice(attempt.dataset(), mode, split, soundOnly, template);
          slices.computeIfAbsent(slice, s -> new ArrayList<>()).add(episode);
        }
      }
    }
  }

  List<JoinStanding> standings() {
    List<JoinStanding> standings = new ArrayList<>();
    slices.forEach((slice, episodes) -> standings.addAll(standings(slice, episodes)));
    return standings;
  }

  private static List<JoinStanding> standings(Slice slice, List<Episode> episodes) {
    int queries = countQueries(episodes);
    List<Entrant> entrants =
        episodes.stream()
            .collect(groupingBy(episode -> episode.player().agent(), TreeMap::new, toList()))
            .values()
            .stream()
            .map(Entrant::new)
            .sorted(Comparator.comparingDouble(entrant -> entrant.geometricMean))
            .toList();
    List<Entrant> ranked =
        entrants.stream().filter(e -> !e.player.oracle() && e.planned == queries).toList();
    List<Rank> ranks = Rank.of(ranked, (a, b) -> a.geometricMean * ROUNDING < b.geometricMean);
    List<JoinStanding> standings = new ArrayList<>();
    for (int i = 0; i < ranked.size(); i++) {
      standings.add(ranked.get(i).standing(slice, ranks.get(i), queries));
    }
    entrants.stream()
        .filter(entrant -> !ranked.contains(entrant))
        .forEach(entrant -> standings.add(entrant.standing(slice, null, queries)));
    return standings;
  }

  private static int countQueries(List<Episode> episodes) {
    return (int) episodes.stream().map(Episode::queryId).distinct().count();
  }

  private record Player(String agent, String sees, boolean oracle) {}

  private record Episode(Player player, String queryId, double multiple, double upstreamMultiple) {}

  private static final class Entrant {
    final Player player;
    final int planned;
    final double[] multiples;
    final double geometricMean;
    final double upstreamMean;

    Entrant(List<Episode> episodes) {
      player = episodes.get(0).player();
      planned = countQueries(episodes);
      multiples = episodes.stream().mapToDouble(Episode::multiple).sorted().toArray();
      geometricMean = StatUtils.geometricMean(multiples);
      upstreamMean =
          episodes.stream().mapToDouble(Episode::upstreamMultiple).sum() / episodes.size();
    }

    JoinStanding standing(Slice slice, @Nullable Rank rank, int queries) {
      // R_7 interpolates linearly, as NumPy does.
      Percentile percentile = new Percentile().withEstimationType(Percentile.EstimationType.R_7);
      percentile.setData(multiples);
      return new JoinStanding(
          slice,
          rank,
          player.agent(),
          player.sees(),
          player.oracle(),
          planned,
          queries,
          percentile.evaluate(50),
          geometricMean,
          percentile.evaluate(90),
          percentile.evaluate(99),
          StatUtils.mean(multiples),
          shareWithin(1),
          upstreamMean,
          slice.template().equals(ALL)
              ? JoinStanding.PROFILE_MULTIPLES.stream().map(this::shareWithin).toList()
              : List.of());
    }

    private double shareWithin(double multiple) {
      return Arrays.stream(multiples).filter(m -> m <= multiple * ROUNDING).count()
          / (double) multiples.length;
    }
  }
}
