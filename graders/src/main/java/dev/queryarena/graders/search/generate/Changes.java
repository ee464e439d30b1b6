package dev.queryarena.graders.search.generate;

import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Streams;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The targets at which a candidate parts from the queries that are known to be right. */
final class Changes {
  /** A slip leaves a query close to a known one. A new approach loses more, and means to. */
  private static final int MOST_LOST = 6;

  private Changes() {}

  /**
   * What it brings, what it has lost of the nearest known query, and the original's final LIMIT.
   *
   * @param known the original first
   */
  static Stream<Target> of(QuerySurvey candidate, List<QuerySurvey> known) {
    Set<String> seen = new HashSet<>();
    known.forEach(survey -> seen.addAll(survey.signatures()));
    Multiset<String> kept = candidate.signatures();
    List<Target> lost =
        Collections.min(
            Lists.transform(known, survey -> lost(survey, kept)), Comparator.comparing(List::size));
    return Streams.concat(
        candidate.targets.stream().filter(target -> seen.add(target.signature())),
        lost.stream().filter(t -> lost.size() <= MOST_LOST && !t.isCostly() && !t.isFinalLimit()),
        lost(known.get(0), kept).stream().filter(Target::isFinalLimit));
  }

  /** Of a condition that the query repeats, any copy may be the one that is gone. */
  private static List<Target> lost(QuerySurvey survey, Multiset<String> kept) {
    Multiset<String> gone = Multisets.difference(survey.signatures(), kept);
    return survey.targets.stream().filter(target -> gone.contains(target.signature())).toList();
  }
}
