package dev.queryarena.reports.leaderboard;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;

/** A place on a leaderboard, counted from 1. */
record Rank(int place, boolean tied) {
  /** Each entry shares the place of the last one that led a group, unless that one beats it. */
  static <T> List<Rank> of(List<T> bestFirst, BiPredicate<T, T> beats) {
    List<Rank> ranks = new ArrayList<>();
    int leader = 0;
    for (int i = 1; i <= bestFirst.size(); i++) {
      if (i == bestFirst.size() || beats.test(bestFirst.get(leader), bestFirst.get(i))) {
        ranks.addAll(Collections.nCopies(i - leader, new Rank(leader + 1, i - leader > 1)));
        leader = i;
      }
    }
    return ranks;
  }
}
