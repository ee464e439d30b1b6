package dev.queryarena.datasets.tasks;

import dev.queryarena.datasets.generate.TaskData;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.sql.Query;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.IntStream;

/** The tasks whose queries come from {@code datasets fetch}. They have no references. */
final class FetchedSplits {
  private FetchedSplits() {}

  static List<TaskFamily> tpcds(List<String> texts) {
    TaskData data = TaskData.tpcds();
    return IntStream.rangeClosed(1, texts.size())
        .mapToObj(
            n ->
                family(
                    Split.TPCDS,
                    String.format(Locale.ROOT, "q%02d", n),
                    "TPC-DS query " + n,
                    texts.get(n - 1),
                    data))
        .toList();
  }

  static List<TaskFamily> job(String ddl) {
    TaskData data = TaskData.loaded(ddl, "imdb.sql", schema -> Map.of(), false);
    JobQueries job =
        ServiceLoader.load(JobQueries.class, JobQueries.class.getClassLoader())
            .findFirst()
            .orElseThrow();
    return job.byName().entrySet().stream()
        .map(
            query ->
                family(
                    Split.JOB,
                    query.getKey(),
                    "JOB query " + query.getKey(),
                    query.getValue(),
                    data))
        .toList();
  }

  private static TaskFamily family(
      Split split, String suffix, String name, String sql, TaskData data) {
    return new TaskFamily(
        new TaskFamily.Template(
            split + "_" + suffix,
            name,
            name,
            Difficulty.HARD,
            split,
            TaskFamily.Template.USUAL_DESCRIPTION,
            List.of(),
            () -> Query.parse(sql).text(),
            null,
            false,
            List.of(),
            null),
        TaskVariants.NONE,
        data);
  }
}
