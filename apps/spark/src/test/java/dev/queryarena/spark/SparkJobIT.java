package dev.queryarena.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.benchmarks.replay.RowGrader;
import dev.queryarena.benchmarks.replay.SubmissionSource;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.datasets.pairs.PairChecker;
import dev.queryarena.datasets.pairs.PairFile;
import dev.queryarena.datasets.submissions.Submission;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.graders.rewrite.RewriteGrader.Depth;
import dev.queryarena.graders.search.Budget;
import dev.queryarena.io.Json;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkJobIT {
  @TempDir Path scratch;

  @Test
  void replayLosesAnExecutorAndStillWritesTheRecordsOfOneProcess() throws Exception {
    List<String> rows = new ArrayList<>();
    for (String id : List.of("medium_join_optimization", "easy_select_optimization")) {
      RewriteTask task = TaskLibrary.builtIn().task(id, 0);
      rows.add(Json.line(Submission.of("reference", id, 0, task.referenceQuery())));
      rows.add(Json.line(Submission.of("constant", id, 0, "SELECT 1")));
      rows.add(Json.line(Submission.of("lost", "no_such_task", 0, "SELECT 1")));
      rows.add(Json.line(Submission.of("unchanged", id, 0, task.slowQuery())));
    }
    Path file = Files.write(scratch.resolve("submissions.jsonl"), rows);
    Path out = scratch.resolve("run");

    try (var cluster =
        new LocalCluster(
            scratch,
            "replay",
            file,
            "--out",
            out,
            "--depth",
            "fast",
            "--engine=h2",
            "--wave",
            6,
            "--partitions",
            2)) {
      cluster.killABusyExecutor();
      cluster.awaitStatus(ExitStatus.OK);
      assertThat(cluster.log()).contains("ExecutorLostFailure");
    }

    List<String> expected = new ArrayList<>();
    try (Engine engine = Engines.h2()) {
      RowGrader grader = RowGrader.on(Map.of("h2", engine), Depth.FAST, TaskLibrary.builtIn());
      SubmissionSource.of(List.of(file))
          .forEach(
              row -> grader.records(row).forEach(record -> expected.add(Json.line(record.get()))));
    }
    assertThat(Files.readAllLines(RunFile.RESULTS.in(out)))
        .hasSize(rows.size())
        .isEqualTo(expected);
    assertThat(Run.open(out).info().complete()).isTrue();
    assertThat(RunFile.PAGE.in(out)).exists();
  }

  @Test
  void checkPrintsTheVerdictsOfOneProcessFromPostgres() throws Exception {
    List<String> rows = new ArrayList<>();
    for (String right : List.of("SELECT n FROM t WHERE n >= 5", "SELECT n FROM t WHERE 5 < n")) {
      rows.add(
          Json.line(
              Map.of(
                  "ddl",
                  "CREATE TABLE t (n INT)",
                  "left",
                  "SELECT n FROM t WHERE n > 5",
                  "right",
                  right)));
    }
    Path file = Files.write(scratch.resolve("pairs.jsonl"), rows);

    try (var cluster =
            new LocalCluster(
                scratch, "check", "--pairs", file, "--json", "--effort", 0.25, "--partitions", 1);
        Engine engine = Engines.postgres()) {
      PairChecker checker = new PairChecker(engine, Budget.DEFAULT.times(0.25));
      List<String> expected =
          PairFile.read(file).stream().map(checker::check).map(Json::line).toList();
      assertThat(cluster.awaitStatus(ExitStatus.FINDING)).isEqualTo(expected);
    }
  }
}
