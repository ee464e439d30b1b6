package dev.queryarena.graders.search;

import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.graders.compare.Expectation;
import dev.queryarena.graders.compare.Mismatch;
import dev.queryarena.graders.compare.Question;
import dev.queryarena.graders.search.Observation.Evidence;
import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.graders.search.generate.Survey;
import dev.queryarena.graders.search.model.PlanCompiler;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The query that defines the right answer, on one engine. Thread-safe. */
final class Original {
  /** Past this size a database is run alone, and with its indexes. */
  private static final long SMALL_DATABASE_ROWS = 1_000;

  private static final long LARGE_DATABASE_WORK = 50_000_000;

  /** A database on which the original has run. */
  record Case(Snapshot database, Expectation expectation) {}

  final Engine engine;
  final Query query;
  final Constraints constraints;
  final Survey survey;
  final boolean readsClock;
  private final Question question;

  Original(Engine engine, Schema schema, Query query) {
    this.engine = engine;
    this.query = query;
    this.constraints = new Constraints(schema);
    this.survey = survey(query);
    this.readsClock = QueryGate.readsClock(query);
    this.question = new Question(schema, query);
  }

  Survey survey(Query other) {
    return new Survey(PlanCompiler.compile(constraints.schema(), other));
  }

  /** Leaves out the databases on which it fails. */
  List<Case> cases(List<Snapshot> databases) {
    List<List<Outcome>> outcomes = run(databases, List.of(query));
    List<Case> cases = new ArrayList<>();
    for (int i = 0; i < databases.size(); i++) {
      if (outcomes.get(i).get(0) instanceof ResultTable expected) {
        cases.add(new Case(databases.get(i), question.on(engine, databases.get(i), expected)));
      }
    }
    return cases;
  }

  /** Runs both queries on each database. */
  List<Observation> observe(List<Snapshot> databases, Query candidate) {
    List<Query> queries = together(candidate);
    List<List<Outcome>> outcomes = run(databases, queries);
    return IntStream.range(0, databases.size())
        .mapToObj(i -> observe(databases.get(i), queries, outcomes.get(i)))
        .toList();
  }

  /** Runs both queries as a user would, with every constraint in force. */
  Observation replay(Snapshot database, Query candidate) {
    List<Query> queries = together(candidate);
    return observe(database, queries, engine.replay(database, queries));
  }

  Observation observe(Case known, Query candidate, Outcome actual) {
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
      return new Observation(known.database(), expected, unsupported, null, evidence);
    } else if (isMistake((QueryFailure) actual, known.database())) {
      evidence = Evidence.INDIRECT;
    }
    return new Observation(known.database(), expected, actual, mismatch, evidence);
  }

  /** For each database, the outcome of each query. */
  List<List<Outcome>> run(List<Snapshot> databases, List<Query> queries) {
    List<Snapshot> small = databases.stream().filter(Original::isSmall).toList();
    Iterator<List<Outcome>> ofSmall =
        small.isEmpty() ? Collections.emptyIterator() : engine.run(small, queries).iterator();
    List<List<Outcome>> outcomes = new ArrayList<>(databases.size());
    for (Snapshot database : databases) {
      outcomes.add(
          isSmall(database)
              ? ofSmall.next()
              : queries.stream()
                  .map(each -> engine.measure(database, each, LARGE_DATABASE_WORK).outcome())
                  .toList());
    }
    return outcomes;
  }

  private Observation observe(Snapshot database, List<Query> queries, List<Outcome> outcomes) {
    if (!(outcomes.get(0) instanceof ResultTable expected)) {
      return new Observation(database, outcomes.get(0), outcomes.get(1), null, Evidence.NONE);
    }
    Function<Query, Outcome> earlier = probe -> outcomes.get(queries.indexOf(probe));
    Expectation expectation =
        readsClock
            ? question.on(database, expected, earlier)
            : question.on(engine, database, expected);
    return observe(new Case(database, expectation), queries.get(1), outcomes.get(1));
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

  private static boolean isSmall(Snapshot database) {
    return database.rowCount() <= SMALL_DATABASE_ROWS;
  }
}
