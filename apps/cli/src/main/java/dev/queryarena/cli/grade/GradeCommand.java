package dev.queryarena.cli.grade;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.auto.service.AutoService;
import com.google.common.util.concurrent.Futures;
import dev.queryarena.cli.Subcommand;
import dev.queryarena.commands.EngineOptions;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.commands.TaskOptions;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.rewrite.Difference;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.graders.rewrite.RewriteGrader;
import dev.queryarena.graders.rewrite.RewriteGrader.Depth;
import dev.queryarena.io.UserFiles;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Grades one submission. Any verdict is a result, so the exit status is 0. */
@AutoService(Subcommand.class)
@Command(
    name = "grade",
    description = "Grade one rewrite of a task, on PostgreSQL unless --engine says otherwise.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  queryarena grade --task easy_select_optimization --sql 'SELECT 1'",
      "  queryarena grade --task medium_join_optimization --file mine.sql --deep --json"
    })
public final class GradeCommand implements Subcommand, Callable<Integer> {
  static final class Source {
    @Option(names = "--sql", paramLabel = "TEXT", description = "The rewritten query.")
    String sql;

    @Option(names = "--file", paramLabel = "FILE", description = "A file that holds it.")
    @Nullable Path file;
  }

  record Graded(String taskId, long seed, EngineKind engine, @JsonUnwrapped Grade grade) {}

  @Option(
      names = "--task",
      required = true,
      paramLabel = "ID",
      description = "The task; 'queryarena tasks' lists them.")
  private String taskId;

  @Option(names = "--seed", paramLabel = "N", description = "The task's variant (default: 0).")
  private long seed;

  @Option(
      names = "--deep",
      description = "Search for a counterexample as deeply as a leaderboard does.")
  private boolean deep;

  @ArgGroup(multiplicity = "1")
  private Source source;

  @Mixin private TaskOptions tasks;
  @Mixin private EngineOptions engines;
  @Mixin private OutputOptions output;

  @Override
  public Integer call() {
    String sql = source.file == null ? source.sql : UserFiles.read(source.file);
    // Making the task's rows takes about as long as starting an engine.
    Future<RewriteTask> made = CompletableFuture.supplyAsync(this::taskWithRows);
    for (EngineKind kind : engines.kinds(EngineKind.POSTGRES)) {
      try (Engine engine = engines.open(kind)) {
        RewriteTask task = Objects.requireNonNull(Futures.getUnchecked(made));
        Grade grade = new RewriteGrader(engine, deep ? Depth.DEEP : Depth.FAST).grade(task, sql);
        output.result(new Graded(taskId, seed, kind, grade), () -> describe(kind, grade));
      }
    }
    return ExitStatus.OK;
  }

  private RewriteTask taskWithRows() {
    RewriteTask task = tasks.library().task(taskId, seed);
    var unused = task.workload().get();
    return task;
  }

  private static String describe(EngineKind engine, Grade grade) {
    StringJoiner lines = new StringJoiner("\n");
    lines.add(
        String.format(
            Locale.ROOT,
            "%s on %s: total %.3f (correctness %.2f, efficiency %.2f, style %.2f)",
            grade.verdict(),
            engine,
            grade.total(),
            grade.correctness(),
            grade.efficiency(),
            grade.style()));
    Difference difference = grade.difference();
    String inserts = grade.counterexample();
    lines.add(
        difference == null || inserts == null ? grade.message() : difference.describe(inserts));
    Grade.Work work = grade.work();
    if (work != null) {
      lines.add(
          String.format(
              Locale.ROOT,
              "Rows visited: %,d (slow query %,d, best known %,d)",
              work.submission(),
              work.slow(),
              work.best()));
    }
    for (Grade.Finding finding : grade.findings()) {
      lines.add("  " + finding.score() + ", " + finding.rule() + ": " + finding.message());
    }
    return lines.toString();
  }
}
