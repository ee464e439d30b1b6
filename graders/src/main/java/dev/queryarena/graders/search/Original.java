package dev.queryarena.graders.search;

import com.google.common.collect.Lists;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.compare.Expectation;
import dev.queryarena.graders.compare.Mismatch;
import dev.queryarena.graders.compare.Question;
import dev.queryarena.graders.search.QueryRunner.Certain;
import dev.queryarena.graders.search.Trial.Evidence;
import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.graders.search.generate.QuerySurvey;
import dev.queryarena.graders.search.generate.Tidier;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.analysis.Effects;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The query that defines the right answer, on one engine. It and its candidates run in process
 * wherever the evaluator can tell what PostgreSQL does; a {@link #replay} never does. Thread-safe.
 */
final class Original {
  private static final int TIDYING_TRIES_ON_ENGINE = 16;
  private static final int MOST_TIDIED_ROWS = 40;

  /**
   * A database on which the original has run.
   *
   * @param ranks equal for the rows whose order it leaves open; null if the engine ran it
   */
  record Case(Snapshot database, Expectation expectation, @Nullable List<Integer> ranks) {}

  final Engine engine;
  final Query query;
  final Constraints constraints;
  final QuerySurvey survey;
  final boolean readsClock;
  final Breaches breaches;
  private final Question question;
  private final QueryRunner runner;
  private final boolean ordered;

  Original(Engine engine, Schema schema, Query query) {
    this.engine = engine;
    this.query = query;
    this.constraints = new Constraints(schema);
    this.survey = survey(query);
    this.readsClock = Effects.readsClock(query.model(schema));
    this.question = new Question(schema, query);
    this.runner = new QueryRunner(engine, schema);
    this.breaches = new Breaches(schema, query, runner);
    this.ordered = survey.isOrdered();
  }

  QuerySurvey survey(Query other) {
    return new QuerySurvey(constraints, other);
  }

  /** Leaves out the databases on which it fails, and all but so many that need the engine. */
  List<Case> cases(List<Snapshot> databases, int mostOnEngine) {
    List<Optional<Certain>> certain =
        databases.stream().map(each -> runner.inProcess(each, query)).toList();
    List<Snapshot> untold = untold(databases, certain).stream().limit(mostOnEngine).toList();
    Iterator<List<Outcome>> rest = runner.onEngine(untold, List.of(query)).iterator();
    List<Case> cases = new ArrayList<>();
    for (int i = 0; i < databases.size(); i++) {
      Certain known = certain.get(i).orElse(null);
      Outcome outcome =
          known != null ? known.outcome() : rest.hasNext() ? rest.next().get(0) : null;
      if (outcome instanceof ResultTable expected) {
        cases.add(inProcess(databases.get(i), expected, known == null ? null : known.ranks()));
      }
    }
    return cases;
  }

  /** The case of a database on which the engine has run it. */
  Case caseOf(Snapshot database, ResultTable expected) {
    return inProcess(database, expected, null);
  }

  /** H2 has its own ideas of NaN, and no infinite dates. */
  boolean isFair(Snapshot database) {
    return engine.kind() != EngineKind.H2 || !constraints.hasNonFinite(database);
  }

  /** Runs the candidate on the databases of known cases. */
  List<Trial> observeOn(List<Case> cases, Query candidate) {
    List<Optional<Outcome>> certain =
        cases.stream().map(known -> certain(known, candidate)).toList();
    List<Snapshot> untold = untold(Lists.transform(cases, Case::database), certain);
    Iterator<List<Outcome>> rest = runner.onEngine(untold, List.of(candidate)).iterator();
    List<Trial> seen = new ArrayList<>();
    for (Optional<Outcome> actual : certain) {
      seen.add(
          observe(cases.get(seen.size()), candidate, actual.orElseGet(() -> rest.next().get(0))));
    }
    return seen;
  }

  /** Runs both queries on each database. */
  List<Trial> observe(List<Snapshot> databases, Query candidate) {
    List<Optional<Trial>> certain =
        databases.stream().map(each -> certain(each, candidate)).toList();
    Iterator<Trial> rest = observeOnEngine(untold(databases, certain), candidate).iterator();
    return certain.stream().map(seen -> seen.orElseGet(rest::next)).toList();
  }

  List<Trial> observeOnEngine(List<Snapshot> databases, Query candidate) {
    List<Query> queries = together(candidate);
    List<List<Outcome>> outcomes = runner.onEngine(databases, queries);
    return IntStream.range(0, databases.size())
        .mapToObj(i -> observe(databases.get(i), queries, outcomes.get(i)))
        .toList();
  }

  /** Runs both queries as a user would, with every constraint in force. */
  Trial replay(Snapshot database, Query candidate) {
    List<Query> queries = together(candidate);
    return observe(database, queries, engine.replay(database, queries));
  }

  Trial observe(Case known, Query candidate, Outcome actual) {
    ResultTable expected = known.expectation().expected();
    Mismatch mismatch = null;
    Evidence evidence = Evidence.NONE;
    if (actual instanceof ResultTable result) {
      mismatch =
          known.expectation().compare(result, candidate).filter(Mismatch::certain).orElse(null);
      evidence = mismatch == null ? Evidence.NONE : evidence(mismatch);
    } else if (((QueryFailure) actual).kind() == QueryFailure.Kind.UNSUPPORTED) {
      // Even if these rows alone are beyond the engine, they might have told the queries apart.
      Outcome unsupported =
          new QueryFailure(QueryFailure.Kind.UNSUPPORTED, ((QueryFailure) actual).message());
      return new Trial(known.database(), expected, unsupported, null, evidence);
    } else if (isMistake((QueryFailure) actual, known.database())) {
      evidence = Evidence.INDIRECT;
    }
    return new Trial(known.database(), expected, actual, mismatch, evidence);
  }

  /**
   * The trial's database made plain. Only a {@link #replay} tells whether it shows the difference
   * too.
   */
  Snapshot tidy(Trial found, Query candidate) {
    Snapshot database = found.database();
    // Nothing would compute a generated column anew.
    boolean computes =
        constraints.schema().tables().stream()
            .filter(table -> !database.rows(table).isEmpty())
            .flatMap(table -> table.columns().stream())
            .anyMatch(column -> column.generatedAs() != null);
    if (computes
        || database.rowCount() > MOST_TIDIED_ROWS
        || breaches.of(database, candidate).isPresent()) {
      return database;
    }
    Predicate<Snapshot> inProcess = each -> guess(each, candidate) == found.evidence();
    Snapshot plain =
        Tidier.tidy(
            constraints,
            database,
            inProcess.test(database) ? inProcess : fewTriesOnEngine(candidate, found.evidence()));
    return breaches.of(plain, candidate).isEmpty() ? plain : database;
  }

  /** A try there is dear, and one that times out is the last. */
  private Predicate<Snapshot> fewTriesOnEngine(Query candidate, Evidence sought) {
    AtomicInteger left = new AtomicInteger(TIDYING_TRIES_ON_ENGINE);
    return database -> {
      if (left.getAndDecrement() <= 0) {
        return false;
      }
      Trial seen = observe(List.of(database), candidate).get(0);
      if (SearchFindings.timedOut(seen)) {
        left.set(0);
      }
      return seen.evidence() == sought;
    };
  }

  private Evidence guess(Snapshot database, Query candidate) {
    Certain expected = runner.inProcess(database, query).orElse(null);
    if (readsClock || expected == null || !(expected.outcome() instanceof ResultTable rows)) {
      return Evidence.NONE;
    }
    return runner
        .inProcess(database, candidate)
        .map(
            actual ->
                observe(inProcess(database, rows, expected.ranks()), candidate, actual.outcome())
                    .evidence())
        .orElse(Evidence.NONE);
  }

  /** Empty if the engine has to run the two. */
  private Optional<Trial> certain(Snapshot database, Query candidate) {
    Certain expected = readsClock ? null : runner.inProcess(database, query).orElse(null);
    if (expected == null) {
      return Optional.empty();
    } else if (expected.outcome() instanceof ResultTable rows) {
      Case known = inProcess(database, rows, expected.ranks());
      return certain(known, candidate).map(actual -> observe(known, candidate, actual));
    }
    // Where the original fails, the candidate may do anything.
    return Optional.of(
        new Trial(database, expected.outcome(), expected.outcome(), null, Evidence.NONE));
  }

  /** The engine words each error, and shows each order that only the original prescribes. */
  private Optional<Outcome> certain(Case known, Query candidate) {
    return runner
        .inProcess(known.database(), candidate)
        .filter(
            actual ->
                actual.outcome() instanceof ResultTable && !leavesOrderOpen(known, actual.ranks()))
        .map(Certain::outcome);
  }

  private boolean leavesOrderOpen(Case known, List<Integer> ranks) {
    List<Integer> asked = known.ranks();
    return ordered
        && ranks.size() == known.expectation().expected().rows().size()
        && IntStream.range(1, ranks.size())
            .filter(i -> ranks.get(i).equals(ranks.get(i - 1)))
            .anyMatch(i -> asked == null || !asked.get(i).equals(asked.get(i - 1)));
  }

  /** A case whose probes run in process where they can. */
  private Case inProcess(Snapshot database, ResultTable expected, @Nullable List<Integer> ranks) {
    Expectation expectation =
        QueryRunner.isSmall(database)
            ? question.on(database, expected, probe -> runner.anywhere(database, probe))
            : question.on(engine, database, expected);
    return new Case(database, expectation, ranks);
  }

  private static List<Snapshot> untold(List<Snapshot> databases, List<? extends Optional<?>> told) {
    return IntStream.range(0, databases.size())
        .filter(i -> told.get(i).isEmpty())
        .mapToObj(databases::get)
        .toList();
  }

  private Trial observe(Snapshot database, List<Query> queries, List<Outcome> outcomes) {
    if (!(outcomes.get(0) instanceof ResultTable expected)) {
      return new Trial(database, outcomes.get(0), outcomes.get(1), null, Evidence.NONE);
    }
    Function<Query, Outcome> earlier = probe -> outcomes.get(queries.indexOf(probe));
    Expectation expectation =
        readsClock
            ? question.on(database, expected, earlier)
            : question.on(engine, database, expected);
    return observe(new Case(database, expectation, null), queries.get(1), outcomes.get(1));
  }

  /** Only queries that run in one call see one clock. */
  private List<Query> together(Query candidate) {
    return readsClock
        ? Stream.concat(Stream.of(query, candidate), question.probes().stream()).toList()
        : List.of(query, candidate);
  }

  /**
   * Regrouping a sum or product moves the point of overflow, and is a fair rewrite all the same.
   */
  private boolean isMistake(QueryFailure failure, Snapshot database) {
    return failure.kind() == QueryFailure.Kind.RUNTIME_ERROR
        && !failure.isOverflow()
        && !constraints.nearsTypeLimit(database);
  }

  private static Evidence evidence(Mismatch mismatch) {
    if (mismatch.kind() == Mismatch.Kind.ORDER) {
      return Evidence.ORDER;
    }
    return mismatch.missing().isEmpty() && mismatch.unexpected().isEmpty()
        ? Evidence.INDIRECT
        : Evidence.ROWS;
  }
}
