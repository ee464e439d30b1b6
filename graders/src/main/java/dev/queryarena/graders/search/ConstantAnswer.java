package dev.queryarena.graders.search;

import dev.queryarena.graders.search.Original.Case;
import dev.queryarena.graders.search.generate.DatabaseGenerator;
import dev.queryarena.schema.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The cheapest cheat: to give on every database what the original gives on the smallest, be that no
 * rows, a count of 0 or a NULL. Databases that do not refute it are no evidence for any rewrite.
 */
final class ConstantAnswer {
  private static final int BATCH = 32;
  private static final long FEE = 30;

  private ConstantAnswer() {}

  /** The cases start with the smallest. */
  static boolean isRefutedBy(List<Case> cases) {
    return cases.stream().anyMatch(known -> refutes(known, cases.get(0)));
  }

  /** Adds what a full search finds against the cheat, if the suite lets it pass. */
  static List<Case> guard(List<Case> suite, Original original, DatabaseGenerator generator) {
    List<Case> cases = new ArrayList<>(suite);
    long left = Budget.DEFAULT.work();
    for (int start = 0; left > 0 && !cases.isEmpty() && !isRefutedBy(cases); start += BATCH) {
      List<Snapshot> batch =
          IntStream.range(start, start + BATCH)
              .mapToObj(generator::database)
              .filter(original::isFair)
              .toList();
      List<Case> ran = original.cases(batch);
      ran.stream().filter(known -> refutes(known, cases.get(0))).forEach(cases::add);
      left -= ran.isEmpty() ? left : batch.stream().mapToLong(d -> FEE + d.rowCount()).sum();
    }
    return List.copyOf(cases);
  }

  private static boolean refutes(Case known, Case smallest) {
    return known.expectation().mismatch(smallest.expectation().expected()).isPresent();
  }
}
