package dev.queryarena.graders.search;

import dev.queryarena.engine.QueryFailure;
import dev.queryarena.graders.search.Original.Case;
import dev.queryarena.graders.search.generate.DatabaseGenerator;
import dev.queryarena.graders.search.generate.QuerySurvey;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks, from many generated databases, a few that between them kill the mutants of a query. */
final class Distiller {
  /** Databases in a round. Most mutants die in the first, and are not run again. */
  private static final int ROUND = 12;

  /** Further databases in a round, for mistakes that only adjust a value of the result. */
  private static final int RAGGED = 3;

  /** Further databases in a suite, with NaN and infinities. */
  private static final int NON_FINITE = 4;

  private static final int MIN_ROUNDS = 3;
  private static final int MAX_ROUNDS = 12;

  /** After so many rounds in a row without a kill, the mutants left probably change nothing. */
  private static final int PATIENCE = 2;

  /**
   * The killers are joined by others up to this size, for the mistakes that no mutant stands for.
   */
  private static final int SUITE_SIZE = 24;

  /**
   * Every submission pays for the suite's rows, so a larger database needs a threshold to cross.
   */
  private static final long MAX_ROWS = 100;

  /** What running a query on one more database costs, in rows. */
  private static final double FEE = 30;

  /** A database, with the mutants that it kills among those alive when it was tried. */
  private record Tried(Case known, int round, BitSet kills) {
    double worth() {
      return kills.cardinality() / (FEE + known.database().rowCount());
    }

    boolean hasRows() {
      return !known.expectation().expected().rows().isEmpty();
    }
  }

  private final Original original;
  private final List<Tried> kept = new ArrayList<>();
  private final List<Tried> spare = new ArrayList<>();
  private List<Query> alive;

  private Distiller(Original original, List<Query> mutants) {
    this.original = original;
    this.alive = mutants;
  }

  static List<Case> distill(Original original, List<QuerySurvey> surveys, List<Query> mutants) {
    DatabaseGenerator generator = new DatabaseGenerator(original.constraints, surveys);
    Distiller distiller = new Distiller(original, mutants);
    int fruitless = 0;
    for (int round = 0;
        round < MAX_ROUNDS && (round < MIN_ROUNDS || fruitless < PATIENCE);
        round++) {
      boolean killed =
          distiller.round(
              round,
              original.cases(pool(generator, round).stream().filter(original::isFair).toList()));
      // While the original has never returned a row, the mutants have had no test.
      fruitless = killed || distiller.kept.stream().noneMatch(Tried::hasRows) ? 0 : fruitless + 1;
    }
    List<Case> suite =
        new ArrayList<>(original.cases(List.of(Snapshot.empty(original.constraints.schema()))));
    distiller.fill().forEach(tried -> suite.add(tried.known()));
    List<Snapshot> nonFinite =
        IntStream.range(0, NON_FINITE)
            .mapToObj(generator::nonFinite)
            .filter(
                each ->
                    original.constraints.hasNonFinite(each)
                        && original.isFair(each)
                        && each.rowCount() <= MAX_ROWS)
            .toList();
    // Only those that cost no call of the engine, which the evaluator has ranked.
    original.cases(nonFinite).stream().filter(known -> known.ranks() != null).forEach(suite::add);
    // A query that runs out of work should do so on a small database first.
    suite.sort(Comparator.comparingLong(known -> known.database().rowCount()));
    return ConstantAnswer.guard(suite, original, generator);
  }

  private static List<Snapshot> pool(DatabaseGenerator generator, int round) {
    if (round == 1) {
      return generator.aimedAtAll();
    }
    long maxRows = MAX_ROWS + 3L * generator.rowsNeeded();
    Stream<Snapshot> usual =
        IntStream.range(round * ROUND, (round + 1) * ROUND)
            .mapToObj(
                round > MIN_ROUNDS && round % 2 == 0 ? generator::database : generator::dense);
    Stream<Snapshot> ragged =
        IntStream.range(round * RAGGED, (round + 1) * RAGGED).mapToObj(generator::ragged);
    return Stream.concat(usual, ragged).filter(database -> database.rowCount() <= maxRows).toList();
  }

  /** Returns whether any mutant died. */
  private boolean round(int round, List<Case> cases) {
    List<Tried> tried = new ArrayList<>();
    cases.forEach(known -> tried.add(new Tried(known, round, new BitSet())));
    BitSet done = new BitSet();
    for (int mutant = 0; mutant < alive.size(); mutant++) {
      List<Trial> seen = original.observeOn(cases, alive.get(mutant));
      for (int i = 0; i < cases.size(); i++) {
        tried.get(i).kills().set(mutant, seen.get(i).differs());
        if (seen.get(i).actual() instanceof QueryFailure failure && failure.isLasting()) {
          done.set(mutant);
        }
      }
    }
    int before = kept.size();
    cover(tried, done);
    alive =
        IntStream.range(0, alive.size()).filter(i -> !done.get(i)).mapToObj(alive::get).toList();
    return kept.size() > before;
  }

  /** Greedy set cover, by kills for the cost. */
  private void cover(List<Tried> left, BitSet done) {
    while (!left.isEmpty()) {
      left.forEach(tried -> tried.kills().andNot(done));
      Tried best = Collections.max(left, Comparator.comparingDouble(Tried::worth));
      if (best.kills().isEmpty()) {
        spare.addAll(left);
        return;
      }
      kept.add(best);
      done.or(best.kills());
      left.remove(best);
    }
  }

  /** Adds small databases, from each round in turn, since the rounds are of different kinds. */
  private List<Tried> fill() {
    Map<Integer, Integer> seenOfRound = new HashMap<>();
    IdentityHashMap<Tried, Integer> turns = new IdentityHashMap<>();
    spare.removeIf(tried -> tried.known().database().rowCount() > MAX_ROWS / 2);
    spare.forEach(
        tried ->
            turns.put(
                tried, seenOfRound.merge(tried.round(), tried.hasRows() ? 1 : 2, Integer::sum)));
    Stream<Tried> others = spare.stream().sorted(Comparator.comparing(turns::get));
    return Stream.concat(kept.stream(), others.limit(Math.max(0, SUITE_SIZE - 1 - kept.size())))
        .toList();
  }
}
