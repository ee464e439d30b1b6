package dev.queryarena.graders.search;

import com.google.common.base.Ascii;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.eval.Answer;
import dev.queryarena.sql.eval.Evaluator;
import dev.queryarena.sql.model.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Runs queries on the databases of one schema, in process or on an engine. Thread-safe. */
final class QueryRunner {
  /** Past this size a database is run alone, and with its indexes. */
  private static final long SMALL_DATABASE_ROWS = 1_000;

  private static final long LARGE_DATABASE_WORK = 50_000_000;

  /**
   * What PostgreSQL does whatever its plan.
   *
   * @param ranks equal for the rows whose order is left open
   */
  record Certain(Outcome outcome, List<Integer> ranks) {}

  private final Engine engine;
  private final LoadingCache<Query, Function<Snapshot, Optional<Certain>>> programs;

  QueryRunner(Engine engine, Schema schema) {
    this.engine = engine;
    this.programs =
        CacheBuilder.newBuilder()
            .weakKeys()
            .build(CacheLoader.from(query -> compile(query, schema)));
  }

  static boolean isSmall(Snapshot database) {
    return database.rowCount() <= SMALL_DATABASE_ROWS;
  }

  /** Empty if only an engine can tell. */
  Optional<Certain> inProcess(Snapshot database, Query query) {
    return programs.getUnchecked(query).apply(database);
  }

  Outcome anywhere(Snapshot database, Query query) {
    return inProcess(database, query)
        .map(Certain::outcome)
        .orElseGet(() -> onEngine(List.of(database), List.of(query)).get(0).get(0));
  }

  /** For each database, the outcome of each query. */
  List<List<Outcome>> onEngine(List<Snapshot> databases, List<Query> queries) {
    List<Snapshot> small = databases.stream().filter(QueryRunner::isSmall).toList();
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

  private static Function<Snapshot, Optional<Certain>> compile(Query query, Schema schema) {
    Relation model;
    try {
      model = query.model(schema);
    } catch (QueryRejected forTheEngineToReport) {
      return database -> Optional.empty();
    }
    Evaluator.Program program = Evaluator.exact(schema).compile(model);
    List<ResultTable.Column> columns =
        model.columns().stream()
            .map(column -> new ResultTable.Column(column.name(), column.type().kind()))
            .toList();
    return database -> {
      Answer answer = program.run(database);
      if (answer instanceof Answer.Failure failure) {
        String cause = Ascii.toLowerCase(failure.state().name()).replace('_', ' ');
        return Optional.of(
            new Certain(new QueryFailure(QueryFailure.Kind.RUNTIME_ERROR, cause), List.of()));
      }
      return answer instanceof Answer.Rows rows
          ? Optional.of(new Certain(new ResultTable(columns, rows.rows()), rows.ranks()))
          : Optional.empty();
    };
  }
}
