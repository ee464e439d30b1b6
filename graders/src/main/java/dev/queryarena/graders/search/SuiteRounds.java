package dev.queryarena.graders.search;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.queryarena.graders.search.Original.Case;
import dev.queryarena.graders.search.generate.DatabaseGenerator;
import dev.queryarena.graders.search.generate.QuerySurvey;
import dev.queryarena.schema.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The databases of a hidden suite, in rounds. A round is made when a candidate first gets that far,
 * which most wrong ones do not. Choosing among the databases would cost more than the few answers
 * to one variant spend on all of them. Thread-safe.
 */
final class SuiteRounds implements Iterable<List<Case>> {
  private static final int ROUND = 12;

  /** Further databases in a round, for mistakes that only adjust a value of the result. */
  private static final int RAGGED = 3;

  private static final int NON_FINITE = 4;

  /** Of a round's databases that only the engine can run. Each costs what fifty others do. */
  private static final int ON_ENGINE = 6;

  /** Every answer pays for the suite's rows, so a larger database needs a threshold to cross. */
  private static final long MAX_ROWS = 100;

  private static final int SEARCH_BATCH = 32;
  private static final int SEARCH_BATCHES = 32;

  private final Original original;
  private final DatabaseGenerator generator;
  private final List<Supplier<List<Case>>> rounds = new ArrayList<>();

  SuiteRounds(Original original, List<QuerySurvey> surveys) {
    this.original = original;
    this.generator = new DatabaseGenerator(original.constraints, surveys);
    Snapshot empty = Snapshot.empty(original.constraints.schema());
    List<Supplier<List<Case>>> planned =
        List.of(
            round(() -> Stream.concat(Stream.of(empty), usual(0)), ON_ENGINE),
            round(() -> generator.aimedAtAll().stream(), Integer.MAX_VALUE),
            round(() -> usual(1), ON_ENGINE),
            round(() -> small(0, NON_FINITE, generator::nonFinite), 0));
    rounds.addAll(planned);
    rounds.add(Suppliers.memoize(() -> againstConstantAnswer(made(planned))));
  }

  @Override
  public Iterator<List<Case>> iterator() {
    return made(rounds).iterator();
  }

  /**
   * The cheapest cheat is to give on every database what the original gives on the smallest, be
   * that no rows, a count of 0 or a NULL. Cases that do not refute it are no evidence for anything.
   */
  static boolean refuteConstantAnswer(Iterable<List<Case>> rounds) {
    Case smallest = Iterables.getFirst(Iterables.concat(rounds), null);
    return smallest != null
        && Iterables.any(Iterables.concat(rounds), known -> differs(known, smallest));
  }

  private static Iterable<List<Case>> made(List<Supplier<List<Case>>> rounds) {
    return Lists.transform(rounds, Supplier::get);
  }

  /** A query that runs out of work should do so on a small database first. */
  private Supplier<List<Case>> round(Supplier<Stream<Snapshot>> databases, int mostOnEngine) {
    return Suppliers.memoize(
        () ->
            original.cases(databases.get().filter(original::isFair).toList(), mostOnEngine).stream()
                .sorted(Comparator.comparingLong(known -> known.database().rowCount()))
                .toList());
  }

  private Stream<Snapshot> usual(int round) {
    return Stream.concat(
        small(round, RAGGED, generator::ragged), small(round, ROUND, generator::dense));
  }

  private Stream<Snapshot> small(int round, int count, IntFunction<Snapshot> series) {
    long maxRows = MAX_ROWS + 3L * generator.rowsNeeded();
    return IntStream.range(round * count, (round + 1) * count)
        .mapToObj(series)
        .filter(database -> database.rowCount() <= maxRows);
  }

  /** The databases that a full search would try, in batches that are made when first needed. */
  Iterable<List<Case>> ofFullSearch() {
    return made(
        IntStream.range(0, SEARCH_BATCHES)
            .mapToObj(
                batch -> round(() -> small(batch, SEARCH_BATCH, generator::database), ON_ENGINE))
            .toList());
  }

  /** What a full search finds against a constant answer, if the other rounds let it pass. */
  private List<Case> againstConstantAnswer(Iterable<List<Case>> others) {
    Case smallest = Iterables.getFirst(Iterables.concat(others), null);
    if (smallest == null || refuteConstantAnswer(others)) {
      return List.of();
    }
    return Streams.stream(ofFullSearch())
        .map(batch -> batch.stream().filter(known -> differs(known, smallest)).toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static boolean differs(Case known, Case smallest) {
    return known.expectation().mismatch(smallest.expectation().expected()).isPresent();
  }
}
