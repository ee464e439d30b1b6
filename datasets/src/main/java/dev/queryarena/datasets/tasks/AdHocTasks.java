package dev.queryarena.datasets.tasks;

import com.google.common.cache.CacheBuilder;
import dev.queryarena.datasets.generate.TaskData;
import dev.queryarena.env.rewrite.RewriteTask;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;

/** Tasks made on the spot from a schema and a slow query, as a submission may carry them. */
public final class AdHocTasks {
  private static final ConcurrentMap<List<String>, RewriteTask> RECENT =
      CacheBuilder.newBuilder().maximumSize(128).<List<String>, RewriteTask>build().asMap();

  private AdHocTasks() {}

  /**
   * The task, with generated data. The same arguments give an equal task.
   *
   * @throws dev.queryarena.InputException if the schema or the query has a mistake
   */
  public static RewriteTask of(String taskId, String schemaDdl, String slowQuery) {
    return RECENT.computeIfAbsent(
        List.of(taskId, schemaDdl, slowQuery),
        absent -> {
          TaskData data = TaskData.loaded(schemaDdl, "schema_ddl", schema -> Map.of(), false);
          data.vet();
          TaskFamily family =
              new TaskFamily(
                  TaskFamily.Template.bare(taskId, "task " + taskId, slowQuery, null),
                  TaskVariants.NONE,
                  data);
          family.vet();
          return family.instance(0);
        });
  }
}
