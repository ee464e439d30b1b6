package dev.queryarena.sql.eval;

import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.value.CannotTell;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of one program on one database. */
final class Execution {
  final Snapshot database;

  /** For each slot, the row at hand; null stands for a row of NULLs. */
  final @Nullable List<?>[] rows;

  private final List<@Nullable IdentityHashMap<@Nullable List<?>, Answer.Rows>> results;

  /** By the codes of their keys. */
  final IdentityHashMap<List<Code>, Lookups.Index> indexes = new IdentityHashMap<>(0);

  /** Only constants are known, as when PostgreSQL plans. */
  boolean planning;

  /** The error that ends the run is one that no plan avoids. */
  boolean failsForCertain;

  private final boolean exact;
  private long stepsLeft;

  Execution(Snapshot database, int slots, boolean exact, long steps) {
    this.stepsLeft = steps;
    this.database = database;
    this.rows = new List<?>[slots];
    this.results = new ArrayList<>(Collections.nCopies(slots, null));
    this.exact = exact;
  }

  /** The results of the query that has this slot, by the outer row for which it ran. */
  IdentityHashMap<@Nullable List<?>, Answer.Rows> results(int slot) {
    IdentityHashMap<@Nullable List<?>, Answer.Rows> known = results.get(slot);
    if (known == null) {
      known = new IdentityHashMap<>(2);
      results.set(slot, known);
    }
    return known;
  }

  void spend(long count) {
    stepsLeft -= count;
    CannotTell.unless(stepsLeft >= 0, "too much work");
  }

  /** PostgreSQL has a choice, which an exact run must not make for it. */
  void requireNoChoice(boolean determined, String choice) {
    CannotTell.unless(determined || !exact, choice);
  }

  /** Which of several equal values stands for them all depends on the order of rows. */
  void requireAlike(@Nullable Object kept, @Nullable Object dropped) {
    requireNoChoice(
        kept == null || kept.equals(dropped), "equal values that look different, as 1.0 and 1.00");
  }

  /** The rows at hand in the slots from one up to another. */
  @Nullable List<?>[] save(int from, int to) {
    spend(1 + (to - from) / 8);
    return Arrays.copyOfRange(rows, from, to);
  }

  void restore(int from, @Nullable List<?>[] saved) {
    System.arraycopy(saved, 0, rows, from, saved.length);
  }
}
