package dev.queryarena.benchmarks.latency;

import dev.queryarena.benchmarks.latency.LatencyWorkload.QuerySet;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Rewrite tasks' slow and reference queries, each with the work that the grader counts for it. */
public final class TaskWorkload {
  private static final long WORK_LIMIT = 50_000_000;

  private TaskWorkload() {}

  public static LatencyWorkload of(
      String suite, TaskLibrary library, List<String> taskIds, TimedData data) {
    Map<Object, List<RewriteTask>> byData = new LinkedHashMap<>();
    for (String id : taskIds) {
      RewriteTask task = library.task(id, 0);
      byData.computeIfAbsent(data.of(task).key(), key -> new ArrayList<>()).add(task);
    }
    List<Supplier<QuerySet>> sets = new ArrayList<>();
    byData
        .values()
        .forEach(tasks -> sets.add(() -> set(data.of(tasks.get(0)).tables().get(), tasks)));
    return new LatencyWorkload(suite, sets);
  }

  private static QuerySet set(TimedTables tables, List<RewriteTask> tasks) {
    return new QuerySet(
        tables,
        (engine, database) -> {
          List<TimedQuery> queries = new ArrayList<>();
          for (RewriteTask task : tasks) {
            String reference = task.referenceQuery();
            queries.add(counted(task, reference == null ? "" : "slow", task.slowQuery(), engine));
            if (reference != null) {
              queries.add(counted(task, "reference", reference, engine));
            }
          }
          return queries;
        });
  }

  private static TimedQuery counted(RewriteTask task, String variant, String sql, Engine engine) {
    Snapshot data = task.workload().get();
    Query query = QueryGate.admit(sql, data.schema());
    Measurement measurement = engine.measure(data, query, WORK_LIMIT);
    Double work = measurement.outcome() instanceof ResultTable ? (double) measurement.work() : null;
    return new TimedQuery(task.taskId(), variant, query, work, null);
  }
}
