package dev.queryarena.server.grading;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.ImmutableMap;
import dev.queryarena.InputException;
import dev.queryarena.agents.llm.RewritePrompt;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteObservation;
import dev.queryarena.env.rewrite.RewriteTool;
import dev.queryarena.env.rewrite.TaskProfile;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.api.Routes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rewrite game without episodes: any replica of the server can answer these. */
record GradingRoutes(Sandbox sandbox, int workers) {
  private record Submission(Request request, Function<Grader, Grade> grading) {}

  void register(Routes routes) {
    routes.later(
        "GET",
        "/tasks/{task_id}",
        call -> sandbox.observe(call.parameters(), RewriteTool.USUAL_BUDGET));
    routes.later("GET", "/tasks/{task_id}/prompt", call -> prompt(call.parameters()));
    routes.now(
        "GET",
        "/tools",
        call ->
            Map.of("tools", Stream.of(RewriteTool.values()).map(GradingRoutes::function).toList()));
    routes.now(
        "GET",
        "/tasks/{task_id}/tables",
        call -> Map.of("tables", TaskTable.of(sandbox.task(call.parameters()))));
    routes.later("POST", "/grade", call -> grade(call.body()));
    routes.later("POST", "/check", call -> sandbox.check(call.body().text("ddl"), call.body()));
    routes.later("POST", "/explain", call -> explain(call.body()));
  }

  private static Map<String, Object> function(RewriteTool tool) {
    Object query =
        ImmutableMap.of("type", "string", "description", RewriteTool.ARGUMENT_DESCRIPTION);
    Object parameters =
        ImmutableMap.of(
            "type", "object",
            "properties", Map.of(RewriteTool.ARGUMENT, query),
            "required", List.of(RewriteTool.ARGUMENT));
    return ImmutableMap.of(
        "name", tool.toString(), "description", tool.description(), "parameters", parameters);
  }

  private CompletableFuture<?> prompt(Request options) {
    RewritePrompt prompt =
        new RewritePrompt(
            options.has("version") ? options.integer("version") : RewritePrompt.NEWEST_VERSION);
    int toolCalls = options.has("max_tool_calls") ? options.integer("max_tool_calls") : 0;
    CompletableFuture<RewriteObservation> seen =
        prompt.showsPlan()
            ? sandbox.observe(options, toolCalls)
            : completedFuture(
                RewriteObservation.of(sandbox.task(options), TaskProfile.NONE, 1, toolCalls, null));
    return seen.thenApply(
        task -> Map.of("prompt", prompt.messages(task), "prompt_version", prompt.version()));
  }

  private CompletableFuture<?> explain(Request body) {
    return sandbox.explain(sandbox.engine(body), sandbox.task(body), body);
  }

  private CompletableFuture<?> grade(Request body) {
    List<Submission> submissions = new ArrayList<>();
    for (Request item : body.items("submissions")) {
      try {
        submissions.add(new Submission(item, sandbox.gradingOf(item)));
      } catch (InputException e) {
        throw new InputException("submissions[" + submissions.size() + "]: " + e.getMessage(), e);
      }
    }
    Batch batch = new Batch(submissions, sandbox.engine(body), workers, body.nanosLeft());
    return CompletableFuture.allOf(
            Stream.generate(() -> batch.gradeRest(sandbox.newCaller()))
                .limit(workers)
                .toArray(CompletableFuture<?>[]::new))
        .thenApply(finished -> Map.of("grades", List.of(batch.grades)));
  }

  /**
   * Queues only a few submissions at a time, so that other clients' steps get in between. Each has
   * the whole reply time, so a batch is late only if one of its grades is.
   */
  private static final class Batch {
    final Grade[] grades;
    private final List<Submission> submissions;
    private final EngineKind engine;
    private final long nanosEach;
    private final Queue<Integer> waiting;

    Batch(List<Submission> submissions, EngineKind engine, int workers, long nanosEach) {
      this.grades = new Grade[submissions.size()];
      this.submissions = submissions;
      this.engine = engine;
      this.nanosEach = nanosEach;
      // Neighbours answer the same variant, and would all wait for the one that prepares it.
      int stretch = (grades.length + workers - 1) / workers;
      this.waiting =
          IntStream.range(0, grades.length)
              .boxed()
              .sorted(Comparator.comparingInt(index -> index % stretch))
              .collect(Collectors.toCollection(ConcurrentLinkedQueue::new));
    }

    CompletableFuture<Boolean> gradeRest(Sandbox.Caller caller) {
      Integer index = waiting.poll();
      if (index == null) {
        return completedFuture(true);
      }
      Submission submission = submissions.get(index);
      return caller
          .run(engine, submission.request().dueIn(nanosEach), submission.grading())
          .whenComplete(
              (grade, failure) -> {
                if (failure == null) {
                  grades[index] = grade;
                } else {
                  waiting.clear();
                }
              })
          .thenCompose(grade -> gradeRest(caller));
    }
  }
}
