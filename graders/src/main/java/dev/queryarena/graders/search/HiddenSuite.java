package dev.queryarena.graders.search;

import com.google.common.cache.CacheBuilder;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Outcome;
import dev.queryarena.graders.compare.Mismatch;
import dev.queryarena.graders.search.Original.Case;
import dev.queryarena.graders.search.generate.DatabaseGenerator;
import dev.queryarena.graders.search.generate.QuerySurvey;
import dev.queryarena.graders.search.mutate.Mutants;
import dev.queryarena.schema.Restriction;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The fast way to judge many candidates against one query: a few databases that kill the query's
 * mutants, and a few more aimed at whatever conditions and limits a candidate brings. Thread-safe.
 */
public final class HiddenSuite {
  /** Less than a search spends, since most steps in training are wrong. */
  private static final long SHRINKING_WORK = 2_500;

  private static final int LARGE_DATABASES_KEPT = 3;

  private final Original original;
  private final List<Query> queries;
  private final List<QuerySurvey> surveys = new ArrayList<>();
  private final Set<String> signatures = new HashSet<>();
  private final List<Case> cases;
  private final List<Snapshot> databases;
  private final Map<Snapshot, List<Case>> workloads =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(LARGE_DATABASES_KEPT)
          .<Snapshot, List<Case>>build()
          .asMap();

  private HiddenSuite(Original original, List<Query> equivalents) {
    this.original = original;
    this.queries =
        Stream.concat(Stream.of(original.query), equivalents.stream()).distinct().toList();
    surveys.add(original.survey);
    queries.stream().skip(1).map(original::survey).forEach(surveys::add);
    surveys.forEach(survey -> signatures.addAll(survey.signatures()));
    this.cases = Distiller.distill(original, surveys, mutants(Mutants::subtle));
    this.databases = cases.stream().map(Case::database).toList();
  }

  /**
   * Builds the suite, which is the same every time.
   *
   * @param equivalents known rewrites of the original, whose mutants are the likeliest mistakes
   */
  public static HiddenSuite distill(
      Engine engine, Schema schema, Query original, List<Query> equivalents) {
    return new HiddenSuite(new Original(engine, schema, original), equivalents);
  }

  public List<Snapshot> databases() {
    return databases;
  }

  /** Whether the original's result changes at all from one of these databases to another. */
  public boolean refutesConstantAnswer() {
    return ConstantAnswer.isRefutedBy(cases);
  }

  /** Likewise, with a large database added to them. */
  public boolean refutesConstantAnswerWith(Snapshot workload) {
    return ConstantAnswer.isRefutedBy(
        Stream.concat(cases.stream(), casesOn(workload).stream()).toList());
  }

  public CheckResult judge(Query candidate) {
    return examine(candidate, SHRINKING_WORK).result();
  }

  /**
   * Like {@link #judge}; a candidate that passes then faces the engine itself, and a full search.
   */
  public CheckResult judgeDeeply(Query candidate) {
    SearchFindings findings = examine(candidate, SHRINKING_WORK);
    if (findings.isOpen()) {
      findings.recheck(original.observeOnEngine(databases, candidate));
    }
    return deepen(findings, candidate);
  }

  private CheckResult deepen(SearchFindings findings, Query candidate) {
    // No database tells the original from itself.
    if (findings.isOpen() && !candidate.equals(original.query)) {
      CounterexampleSearch.search(original, candidate, Budget.DEFAULT, findings);
    }
    return findings.result();
  }

  /**
   * Judges what a candidate gave on a large database. The original runs there only once.
   *
   * @param workload must obey the constraints of the schema's tables
   * @return a difference, or that it is undecided; empty if there is none
   */
  public Optional<CheckResult> judgeOn(Snapshot workload, Query candidate, Outcome outcome) {
    return casesOn(workload).stream()
        .map(known -> original.observe(known, candidate, outcome))
        .filter(Trial::differs)
        // The clock has moved on since the original ran.
        .map(seen -> original.readsClock ? original.replay(workload, candidate) : seen)
        .filter(Trial::differs)
        .flatMap(seen -> explained(seen, candidate).stream())
        .findFirst();
  }

  /** Runs the deep search on each mutant that {@link #judge} lets pass, which takes seconds. */
  public KillRate killRate() {
    List<Query> mutants = mutants(Mutants::all);
    List<Query> missed = new ArrayList<>();
    int killed = 0;
    for (Query mutant : mutants) {
      SearchFindings findings = examine(mutant, 0);
      CheckResult fast = findings.result();
      if (fast instanceof CheckResult.Different) {
        killed++;
      } else if (deepen(findings, mutant) instanceof CheckResult.Different) {
        missed.add(mutant);
      }
    }
    return new KillRate(mutants.size(), killed, missed);
  }

  private List<Case> casesOn(Snapshot workload) {
    return workloads.computeIfAbsent(workload, key -> original.cases(List.of(key)));
  }

  private List<Query> mutants(BiFunction<Query, Schema, List<Query>> kind) {
    Schema schema = original.constraints.schema();
    return queries.stream()
        .flatMap(query -> kind.apply(query, schema).stream())
        .distinct()
        .toList();
  }

  private SearchFindings examine(Query candidate, long shrinkingWork) {
    SearchFindings findings = new SearchFindings(original, candidate, shrinkingWork);
    findings.add(onSuite(candidate));
    if (!findings.isSettled() && findings.evidence() == Trial.Evidence.NONE) {
      QuerySurvey survey = original.survey(candidate);
      DatabaseGenerator generator =
          new DatabaseGenerator(original.constraints, List.of(original.survey, survey));
      findings.add(original.observe(generator.aimedAtChanges(signatures), candidate));
      findings.tryHugeSizes(survey);
    }
    return findings;
  }

  private List<Trial> onSuite(Query candidate) {
    if (cases.isEmpty()) {
      return original.observeOnEngine(
          List.of(Snapshot.empty(original.constraints.schema())), candidate);
    }
    return original.readsClock
        ? original.observeOnEngine(databases, candidate)
        : original.observeOn(cases, candidate);
  }

  private Optional<CheckResult> explained(Trial onWorkload, Query candidate) {
    Snapshot shrunk =
        Shrinker.shrink(original, candidate, onWorkload, 2 * SHRINKING_WORK).database();
    Trial replayed = original.replay(shrunk, candidate);
    Trial shown = replayed.differs() ? replayed : onWorkload;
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
