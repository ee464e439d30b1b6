package dev.queryarena.advisor;

import com.google.common.base.Stopwatch;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.advisor.live.DatabaseFailure;
import dev.queryarena.advisor.live.LiveDatabase;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.live.QueryRun;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.advisor.rewrite.PrivateSearch;
import dev.queryarena.advisor.validation.Validation;
import dev.queryarena.advisor.validation.Validator;
import dev.queryarena.advisor.workload.StatementStatistics;
import dev.queryarena.advisor.workload.Workload;
import dev.queryarena.engine.ConnectionUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Diagnoses and tunes queries on a PostgreSQL server. Not thread-safe. Each call opens a connection
 * of its own, so a lost one costs only that call.
 *
 * <p>A query at fault is an {@link InputException}; a lost connection, a missing privilege or a
 * lock that is not released in time is a {@link HarnessFault}.
 */
public final class Advisor implements AutoCloseable {
  /** A backstop for results whose rows are far wider than the planner thinks. */
  private static final String RESULT_BUFFER = "256M";

  /** The validation of each query that could be planned. */
  public record Validations(List<Validated> queries, List<Advice.Skipped> skipped) {}

  /** One query's validation. */
  public record Validated(String name, String query, boolean success, Validation validation) {}

  private final ConnectionUrl url;
  private final AdvisorSettings settings;
  private final PrivateSearch search = new PrivateSearch();

  public Advisor(ConnectionUrl url, AdvisorSettings settings) {
    this.url = url.with("maxResultBuffer", RESULT_BUFFER);
    this.settings = settings;
  }

  public QueryAdvice advise(String sql, String... parameters) {
    return advise(Workload.of(sql, parameters)).queries().get(0);
  }

  /** In a workload of several queries, one that is at fault is skipped. */
  public Advice advise(Workload workload) {
    return connected(
        database -> {
          Stopwatch clock = Stopwatch.createStarted();
          List<Advice.Skipped> skipped = new ArrayList<>();
          List<TunedQuery> queries = forEach(database, workload, skipped, this::observe);
          Tuning tuning = new Tuning(database, settings, queries);
          TuningLoop.Outcome outcome = new TuningLoop(tuning, search).run();
          return new Conclusion(tuning, outcome).advice(skipped, clock.elapsed());
        });
  }

  public Validation validate(String sql, String... parameters) {
    return validate(Workload.of(sql, parameters)).queries().get(0).validation();
  }

  public Validations validate(Workload workload) {
    List<Advice.Skipped> skipped = new ArrayList<>();
    return new Validations(
        connected(database -> forEach(database, workload, skipped, this::validate)), skipped);
  }

  /** The queries of pg_stat_statements that took the most time in all. */
  public Workload slowestStatements(int count) {
    return inSession(session -> StatementStatistics.slowest(session, count, settings.progress()));
  }

  /** Such as "shop (3 tables) on PostgreSQL 15.4 with HypoPG". */
  public String describeDatabase() {
    return text(
            """
            SELECT format('%s (%s tables) on ', current_database(), count(*))
            FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')""")
        + describeServer();
  }

  /** Such as "PostgreSQL 15.4 with HypoPG". */
  public String describeServer() {
    return text(
        """
        SELECT format('PostgreSQL %s %s HypoPG', split_part(current_setting('server_version'), ' ', 1),
          CASE WHEN count(*) = 0 THEN 'without' ELSE 'with' END)
        FROM pg_extension WHERE extname = 'hypopg'""");
  }

  private String text(String sql) {
    return inSession(session -> session.lookup(sql, row -> row.getString(1)).get(0));
  }

  private TunedQuery observe(LiveSession session, Workload.Entry entry) {
    Subject subject = Subject.of(session, entry.sql(), entry.parameters());
    Validation validation = settings.validate() ? validation(session, entry, subject) : null;
    settings.progress().accept("Measuring " + entry.name());
    return new TunedQuery(entry, subject, validation, QueryRun.of(session, subject));
  }

  private Validated validate(LiveSession session, Workload.Entry entry) {
    Subject subject = Subject.of(session, entry.sql(), entry.parameters());
    Validation validation = validation(session, entry, subject);
    return new Validated(entry.name(), subject.text(), validation.passed(), validation);
  }

  private Validation validation(LiveSession session, Workload.Entry entry, Subject subject) {
    settings.progress().accept("Validating " + entry.name());
    return Validator.validate(session, subject);
  }

  private static <T> List<T> forEach(
      LiveDatabase database,
      Workload workload,
      List<Advice.Skipped> skipped,
      BiFunction<LiveSession, Workload.Entry, T> step) {
    List<T> done = new ArrayList<>();
    for (Workload.Entry entry : workload.entries()) {
      try (LiveSession session = database.read()) {
        done.add(step.apply(session, entry));
      } catch (InputException | DatabaseFailure e) {
        RuntimeException failure = e instanceof DatabaseFailure server ? server.forUser() : e;
        if (workload.entries().size() > 1) {
          skipped.add(
              new Advice.Skipped(
                  entry.name(),
                  String.valueOf(failure.getMessage()),
                  failure instanceof InputException));
        } else if (failure instanceof InputException) {
          throw new InputException(entry.name() + ": " + failure.getMessage(), failure);
        } else {
          throw failure;
        }
      }
    }
    return done;
  }

  private <T> T inSession(Function<LiveSession, T> work) {
    return connected(
        database -> {
          try (LiveSession session = database.read()) {
            return work.apply(session);
          }
        });
  }

  private <T> T connected(Function<LiveDatabase, T> work) {
    try (LiveDatabase database = LiveDatabase.connect(url, settings.guards())) {
      return work.apply(database);
    } catch (DatabaseFailure e) {
      throw e.forUser();
    }
  }

  /** Stops the private engine, if a rewrite needed it. */
  @Override
  public void close() {
    search.close();
  }
}
