package dev.queryarena.graders.search;

import com.google.common.base.Suppliers;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.graders.prove.Proof;
import dev.queryarena.graders.prove.Prover;
import dev.queryarena.graders.search.generate.DatabaseGenerator;
import dev.queryarena.graders.search.generate.QuerySurvey;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.sql.QueryRejected;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Proves two queries equivalent, or looks for a database that obeys a schema and on which they
 * differ. The same input gives the same result. Thread-safe.
 *
 * <pre>{@code
 * try (Engine engine = Engines.postgres()) {
 *   CheckResult result = new CounterexampleSearch(engine).check(schema, original, candidate);
 * }
 * }</pre>
 *
 * <p>Pass untrusted text through {@link QueryGate#admit} first.
 */
public final class CounterexampleSearch {
  private static final int FIRST_BATCH = 4;
  private static final int LARGEST_BATCH = 32;
  private static final long SHRINKING_WORK = 20_000;
  private static final long FEE = 30;
  private static final long CHARACTERS_PER_WORK = 30;
  private static final long FEE_FOR_TIMEOUT = Budget.DEFAULT.work() / 2;

  /** With a lesser counterexample in hand, the search for a plainer one gets less of the budget. */
  private static final int HASTE = 4;

  private final Engine engine;

  public CounterexampleSearch(Engine engine) {
    this.engine = engine;
  }

  public CheckResult check(Schema schema, Query original, Query candidate) {
    return check(schema, original, candidate, Budget.DEFAULT);
  }

  /**
   * Searches until it finds a difference, a proof settles the matter, or the budget is spent. A
   * counterexample overrules a proof.
   *
   * @param original defines the right answer
   * @throws dev.queryarena.InputException if the engine cannot create the schema
   */
  public CheckResult check(Schema schema, Query original, Query candidate, Budget budget) {
    Supplier<Optional<Proof>> proof =
        Suppliers.memoize(() -> Prover.THOROUGH.prove(schema, original, candidate));
    CheckResult result =
        check(
            schema,
            original,
            candidate,
            budget,
            () -> proof.get().filter(Proof::isComplete).isPresent());
    return result instanceof CheckResult.NoDifference same
        ? new CheckResult.NoDifference(
            same.databases(), same.withRows(), same.largest(), proof.get().orElse(null))
        : result;
  }

  /** Searches, and tries for no proof. */
  public CheckResult searchOnly(Schema schema, Query original, Query candidate, Budget budget) {
    return check(schema, original, candidate, budget, () -> false);
  }

  private CheckResult check(
      Schema schema, Query original, Query candidate, Budget budget, BooleanSupplier isProved) {
    for (Query query : List.of(original, candidate)) {
      try {
        query.model(schema);
      } catch (QueryRejected e) {
        QueryFailure.Kind kind =
            e.isRefused() ? QueryFailure.Kind.REFUSED : QueryFailure.Kind.INVALID;
        return new CheckResult.Failed(
            query.equals(original), new QueryFailure(kind, String.valueOf(e.getMessage()), ""));
      }
    }
    Original reference = new Original(engine, schema, original);
    SearchFindings findings = new SearchFindings(reference, candidate, SHRINKING_WORK);
    search(reference, candidate, budget, findings, isProved);
    return findings.result();
  }

  static void search(Original original, Query candidate, Budget budget, SearchFindings findings) {
    search(original, candidate, budget, findings, () -> false);
  }

  private static void search(
      Original original,
      Query candidate,
      Budget budget,
      SearchFindings findings,
      BooleanSupplier isProved) {
    QuerySurvey survey = original.survey(candidate);
    DatabaseGenerator generator =
        new DatabaseGenerator(original.constraints, List.of(original.survey, survey));
    // The engine has to accept both queries, whatever the evaluator makes of them.
    List<Snapshot> first =
        IntStream.range(0, FIRST_BATCH)
            .mapToObj(generator::database)
            .filter(original::isFair)
            .toList();
    findings.add(original.observeOnEngine(first, candidate));
    if (findings.result() instanceof CheckResult.NoDifference && isProved.getAsBoolean()) {
      return;
    }
    search(original, candidate, generator, FIRST_BATCH, budget, findings);
    findings.tryHugeSizes(survey);
  }

  /** Tries the generator's series from one index on. */
  static void search(
      Original original,
      Query candidate,
      DatabaseGenerator generator,
      int from,
      Budget budget,
      SearchFindings findings) {
    long fee =
        FEE + (original.query.text().length() + candidate.text().length()) / CHARACTERS_PER_WORK;
    long left = budget.work();
    int index = from;
    while (left > 0 && !findings.isSettled()) {
      int haste = findings.evidence() == Trial.Evidence.NONE ? 1 : HASTE;
      int size = Math.min(Math.max(FIRST_BATCH, index), LARGEST_BATCH);
      List<Snapshot> batch = new ArrayList<>();
      while (batch.size() < size && left > 0) {
        Snapshot database = generator.database(index++);
        if (original.isFair(database)) {
          batch.add(database);
        }
        left -= haste * (fee + database.rowCount());
      }
      List<Trial> seen = original.observe(batch, candidate);
      left -= seen.stream().anyMatch(SearchFindings::timedOut) ? FEE_FOR_TIMEOUT : 0;
      findings.add(seen);
    }
  }
}
