package dev.queryarena.benchmarks.latency;

import dev.queryarena.InputException;
import dev.queryarena.benchmarks.latency.LatencyWorkload.QuerySet;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The queries of the Join Order Benchmark, on IMDb's files or on synthetic rows. */
public final class JobWorkload {
  /** Scale 1 is this many times the rewrite tasks' IMDb-shaped data. */
  private static final int BASE_SCALE = 10;

  private final JoinDataset job;
  private final @Nullable Path imdb;
  private final double scale;

  public JobWorkload(JoinDataset job, @Nullable Path imdb, double scale) {
    this.job = job;
    this.imdb = imdb;
    this.scale = scale;
  }

  /** Each query as it is written. With no ids, all of them. */
  public LatencyWorkload queries(List<String> ids) {
    List<TimedQuery> queries =
        parse(select(ids)).entrySet().stream()
            .map(e -> new TimedQuery(e.getKey(), "", e.getValue(), null, null))
            .toList();
    return new LatencyWorkload(
        "Query latency: JOB" + label(),
        List.of(() -> new QuerySet(tables(), (engine, database) -> queries)));
  }

  /**
   * Several join orders of each query, on PostgreSQL.
   *
   * @param maxRelations with no ids, larger queries are left out: the counts double with each table
   */
  public LatencyWorkload plans(
      List<String> ids, int maxRelations, List<JoinAttempt> submitted, PrintWriter err) {
    Map<String, Query> queries =
        parse(
            select(ids).stream()
                .filter(query -> !ids.isEmpty() || query.graph().size() <= maxRelations)
                .toList());
    if (queries.isEmpty()) {
      throw new InputException("no JOB query has as few as " + maxRelations + " relations");
    }
    return new LatencyWorkload(
        "Join plan latency: JOB" + label(),
        List.of(
            () ->
                new QuerySet(
                    tables(),
                    (engine, database) -> new PlanQueries(database, submitted).of(queries, err))));
  }

  /** The same whichever queries are timed. */
  Snapshot synthetic() {
    return JobData.plant(background(BASE_SCALE * scale), parse(job.queries()).values());
  }

  private TimedTables tables() {
    return imdb == null
        ? TimedTables.of(synthetic(), "synthetic IMDb-shaped data", false)
        : ImdbFiles.in(imdb, background(1).schema());
  }

  private static Snapshot background(double scale) {
    TaskLibrary library = TaskLibrary.builtIn();
    String anyImdbTask =
        library.taskIds().stream().filter(id -> id.startsWith("imdb_")).findFirst().orElseThrow();
    return library.data(anyImdbTask, scale);
  }

  private String label() {
    return imdb == null ? " on synthetic data" : " on IMDb";
  }

  private List<JoinQuery> select(List<String> ids) {
    return ids.isEmpty() ? job.queries() : ids.stream().map(job::query).toList();
  }

  private static Map<String, Query> parse(List<JoinQuery> queries) {
    Map<String, Query> parsed = new LinkedHashMap<>();
    queries.forEach(query -> parsed.put(query.id(), Query.parse(query.sql())));
    return parsed;
  }
}
