package dev.queryarena.graders.search;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.compare.Mismatch;
import dev.queryarena.graders.prove.Prover;
import dev.queryarena.graders.search.Original.Case;
import dev.queryarena.graders.search.generate.DatabaseGenerator;
import dev.queryarena.graders.search.generate.QuerySurvey;
import dev.queryarena.graders.search.mutate.Mutants;
import dev.queryarena.schema.Restriction;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The fast way to judge many candidates against one query: about sixty databases aimed at it and at
 * its known rewrites, and a few more aimed at whatever a candidate brings. Thread-safe.
 */
public final class HiddenSuite {
  /** Less than a search spends, since most steps in training are wrong. */
  private static final long SHRINKING_WORK = 2_500;

  /** About a dozen databases that are aimed at the candidate too. */
  private static final Budget SHORT_SEARCH = new Budget(800);

  private static final Budget OWN_SEARCH = Budget.DEFAULT.times(1.0 / 16);

  /** So many of the databases are run on the engine too, in a deep judgement. */
  private static final int RECHECKED = 24;

  /** A large database, with the original's result on it. Thread-safe. */
  public final class Workload {
    private final Case known;

    private Workload(Case known) {
      this.known = known;
    }

    /** Whether the original's result here is another than on the suite's smallest database. */
    public boolean refutesConstantAnswer() {
      return SuiteRounds.refuteConstantAnswer(Iterables.concat(rounds, List.of(List.of(known))));
    }

    /** Judges what a candidate gave here: a difference, or that it is undecided; else empty. */
    public Optional<CheckResult> judge(Query candidate, Outcome outcome) {
      return Optional.of(original.observe(known, candidate, outcome))
          .filter(Trial::differs)
          // The clock has moved on since the original ran.
          .map(seen -> original.readsClock ? original.replay(known.database(), candidate) : seen)
          .filter(Trial::differs)
          .flatMap(seen -> explained(seen, candidate));
    }
  }

  private final Original original;
  private final List<Query> queries;
  private final List<QuerySurvey> surveys = new ArrayList<>();
  private final SuiteRounds rounds;

  /**
   * The suite is the same every time.
   *
   * @param equivalents known rewrites of the original, whose slips are the likeliest mistakes
   */
  public HiddenSuite(Engine engine, Schema schema, Query query, List<Query> equivalents) {
    this.original = new Original(engine, schema, query);
    this.queries = Stream.concat(Stream.of(query), equivalents.stream()).distinct().toList();
    surveys.add(original.survey);
    queries.stream().skip(1).map(original::survey).forEach(surveys::add);
    this.rounds = new SuiteRounds(original, surveys);
  }

  public List<Snapshot> databases() {
    return Streams.stream(Iterables.concat(rounds)).map(Case::database).toList();
  }

  /** Whether the original's result changes at all from one of these databases to another. */
  public boolean refutesConstantAnswer() {
    return SuiteRounds.refuteConstantAnswer(rounds);
  }

  /** The database must obey the constraints of the schema's tables. */
  public Workload on(Snapshot database, ResultTable ofOriginal) {
    return new Workload(original.caseOf(database, ofOriginal));
  }

  /** The small databases have been tried; larger ones follow on demand. For one thread. */
  public final class Examination {
    private final Query candidate;
    private final SearchFindings findings;
    private final Supplier<QuerySurvey> survey;
    private final Supplier<DatabaseGenerator> generator;
    private final BooleanSupplier isProved;

    private Examination(Query candidate, long shrinkingWork, BooleanSupplier isProved) {
      this.isProved = isProved;
      this.candidate = candidate;
      this.findings = new SearchFindings(original, candidate, shrinkingWork);
      this.survey = Suppliers.memoize(() -> original.survey(candidate));
      this.generator =
          Suppliers.memoize(
              () ->
                  new DatabaseGenerator(
                      original.constraints, List.of(original.survey, survey.get())));
      // The first round refutes most wrong answers, which so do not pay for an attempt at a proof.
      runOn(Iterables.limit(rounds, 1), candidate, findings);
      if (!findings.isSettled() && !(findings.isOpen() && isProved.getAsBoolean())) {
        runOn(Iterables.skip(rounds, 1), candidate, findings);
      }
      if (Iterables.all(rounds, List::isEmpty)) {
        // To report how the original fails.
        Snapshot empty = Snapshot.empty(original.constraints.schema());
        findings.add(original.observeOnEngine(List.of(empty), candidate));
      }
      if (isUnscathed()) {
        List<Snapshot> aimed = generator.get().aimedAtChanges(surveys);
        findings.add(original.observe(aimed.stream().filter(original::isFair).toList(), candidate));
      }
      if (isUnscathed()) {
        CounterexampleSearch.search(
            original, candidate, generator.get(), 0, SHORT_SEARCH, findings);
      }
    }

    public CheckResult soFar() {
      return findings.result();
    }

    /** Goes on to databases that cross the candidate's thresholds of many hundred rows or more. */
    public CheckResult finish() {
      if (isUnscathed()) {
        for (Supplier<Snapshot> large : generator.get().largeAimedAtChanges(surveys)) {
          List<Trial> seen = original.observe(List.of(large.get()), candidate);
          findings.add(seen);
          if (!isUnscathed() || SearchFindings.timedOut(seen.get(0))) {
            break;
          }
        }
        findings.tryHugeSizes(survey.get());
      }
      return findings.result();
    }

    /** Goes on as {@link #judgeDeeply} does. */
    public CheckResult finishDeeply() {
      if (finish() instanceof CheckResult.NoDifference same && isProved.getAsBoolean()) {
        return same;
      } else if (findings.isOpen()) {
        List<Snapshot> all = databases();
        List<Snapshot> spread =
            Lists.partition(all, all.size() / RECHECKED + 1).stream()
                .map(Iterables::getLast)
                .toList();
        findings.recheck(original.observeOnEngine(spread, candidate));
      }
      return search(Budget.DEFAULT);
    }

    private CheckResult search(Budget budget) {
      if (findings.isOpen() && !candidate.equals(original.query)) {
        CounterexampleSearch.search(original, candidate, budget, findings);
      }
      return findings.result();
    }

    /** No database tells the original from itself, or from what is proved equivalent. */
    private boolean isUnscathed() {
      return !findings.isSettled()
          && findings.evidence() == Trial.Evidence.NONE
          && !candidate.equals(original.query)
          && !isProved.getAsBoolean();
    }
  }

  /**
   * Tries the small databases.
   *
   * @param isProved is asked once the first round is passed, and spares all other databases
   */
  public Examination examine(Query candidate, BooleanSupplier isProved) {
    return new Examination(candidate, SHRINKING_WORK, isProved);
  }

  public CheckResult judge(Query candidate) {
    return examine(candidate, () -> false).finish();
  }

  /**
   * Like {@link #judge}; a candidate that passes then faces the engine itself, and a full search.
   */
  public CheckResult judgeDeeply(Query candidate) {
    return examine(candidate, () -> false).finishDeeply();
  }

  /**
   * Searches on for each mutant that {@link #judge} lets pass. Making databases costs the most, so
   * all mutants share those of one full search, and each has a shorter search of its own.
   */
  public KillRate killRate() {
    Schema schema = original.constraints.schema();
    List<Query> mutants =
        queries.stream().flatMap(query -> Mutants.of(query, schema).stream()).distinct().toList();
    Iterable<List<Case>> shared = rounds.ofFullSearch();
    List<Query> missed = new ArrayList<>();
    int killed = 0;
    for (Query mutant : mutants) {
      Supplier<Boolean> isProved =
          Suppliers.memoize(() -> Prover.QUICK.provesCompletely(schema, original.query, mutant));
      Examination exam = new Examination(mutant, 0, isProved::get);
      if (exam.finish() instanceof CheckResult.Different) {
        killed++;
      } else if (exam.findings.isOpen() && !isProved.get()) {
        runOn(shared, mutant, exam.findings);
        if (exam.search(OWN_SEARCH) instanceof CheckResult.Different) {
          missed.add(mutant);
        }
      }
    }
    return new KillRate(mutants.size(), killed, missed);
  }

  private void runOn(Iterable<List<Case>> batches, Query candidate, SearchFindings findings) {
    for (List<Case> batch : batches) {
      findings.add(
          original.readsClock
              ? original.observeOnEngine(Lists.transform(batch, Case::database), candidate)
              : original.observeOn(batch, candidate));
      if (findings.isSettled()) {
        return;
      }
    }
  }

  private Optional<CheckResult> explained(Trial onWorkload, Query candidate) {
    Trial shrunk = Shrinker.shrink(original, candidate, onWorkload, 2 * SHRINKING_WORK);
    Trial shown =
        Stream.of(original.tidy(shrunk, candidate), shrunk.database())
            .distinct()
            .filter(database -> database.rowCount() <= Counterexample.MAX_LISTED_ROWS)
            .map(database -> original.replay(database, candidate))
            .filter(Trial::differs)
            .findFirst()
            .orElse(onWorkload);
    Restriction breach = original.breaches.of(shown.database(), candidate).orElse(null);
    if (breach != null) {
      // A difference that takes many rows may have another cause than those at fault.
      boolean excused = breach.certain() && shown.database().rowCount() <= SearchFindings.FEW_ROWS;
      return excused ? Optional.empty() : Optional.of(new CheckResult.Undecided(breach.what()));
    }
    Mismatch mismatch = onWorkload.mismatch();
    return Optional.of(
        new CheckResult.Different(
            Counterexample.of(shown), mismatch == null ? 0 : mismatch.overlap(), false));
  }
}
