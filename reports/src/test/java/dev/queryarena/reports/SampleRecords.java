package dev.queryarena.reports;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.io.Json;
import dev.queryarena.reports.run.Attempt;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.Run;
import dev.queryarena.reports.run.RunInfo;
import dev.queryarena.reports.run.RunWriter;
import dev.queryarena.reports.run.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Records with only what a test cares about filled in. */
public final class SampleRecords {
  public static final Timing.Conditions HERE =
      new Timing.Conditions("machine", "1.0", "data", "method");

  private SampleRecords() {}

  public static RewriteAttempt correct(String agent, String task, double total) {
    return correct(agent, task, 0, total, 100);
  }

  /** The slow query's work is 100. */
  public static RewriteAttempt correct(
      String agent, String task, long seed, double total, long work) {
    return graded(
        agent,
        task,
        seed,
        new Grade(
            Verdict.CORRECT,
            total,
            1,
            0,
            0,
            "Fine.",
            null,
            null,
            new Grade.Work(work, 100, 10),
            List.of(),
            false));
  }

  public static RewriteAttempt wrong(String agent, String task) {
    return graded(agent, task, 0, Grade.failed(Verdict.WRONG, "A row is missing."));
  }

  public static RewriteAttempt timedOut(String agent, String task) {
    return graded(agent, task, 0, Grade.failed(Verdict.TIMEOUT, "Too many rows."));
  }

  public static RewriteAttempt unsupported(String agent, String task) {
    return graded(agent, task, 0, Grade.failed(Verdict.UNSUPPORTED, "H2 cannot run this."));
  }

  public static RewriteAttempt ungradable(String agent, String task, long seed) {
    return graded(agent, task, seed, Grade.ungradable(Verdict.UNGRADED, "No evidence."));
  }

  public static JoinAttempt join(String agent, String query, double multiple) {
    return new JoinAttempt(
        agent,
        "the graph",
        agent.equals("oracle"),
        "job",
        query,
        "t" + query.length(),
        "test",
        false,
        false,
        10 * multiple,
        10,
        multiple,
        multiple / 2,
        "(a join b)",
        "(b join a)",
        false,
        query.equals("empty"));
  }

  public static Timing timing(String name, String engine, Double cost, Double... forks) {
    Timing.Status status = forks.length == 0 ? Timing.Status.TIMEOUT : Timing.Status.OK;
    return new Timing(
        "suite", name, "", engine, status, "ms/op", List.of(forks), HERE, cost, "SELECT 1", null);
  }

  public static RunInfo info(String input) {
    return RunInfo.starting("test", input, RunInfo.Setup.NONE);
  }

  public static RunInfo info(String input, int graderVersion) {
    ObjectNode info = Json.MAPPER.valueToTree(info(input));
    return Json.parse(info.put("grader_version", graderVersion).toString(), RunInfo.class);
  }

  public static Run run(Path folder, Attempt... attempts) throws IOException {
    return run(folder, Grader.VERSION, attempts);
  }

  public static Run run(Path folder, int graderVersion, Attempt... attempts) throws IOException {
    RunInfo info = info(List.of(attempts).toString(), graderVersion);
    try (RunWriter writer = RunWriter.open(folder, info, RunWriter.Existing.ARCHIVE)) {
      List.of(attempts).forEach(writer::append);
      return writer.finish(List.of());
    }
  }

  private static RewriteAttempt graded(String agent, String task, long seed, Grade grade) {
    Difficulty difficulty = task.startsWith("hard") ? Difficulty.HARD : Difficulty.EASY;
    return new RewriteAttempt(agent, task, seed, "h2", difficulty, grade, "SELECT 2", "SELECT 1");
  }
}
