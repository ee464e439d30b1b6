package dev.queryarena.server.grading;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.queryarena.InputException;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteObservation;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.api.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rewrite game without episodes: any replica of the server can answer these. */
record GradingRoutes(Sandbox sandbox, int workers) {
  private record Submission(Request request, Function<Grader, Grade> grading) {}

  void register(Routes routes) {
    routes.now(
        "GET",
        "/tasks/{task_id}",
        call -> RewriteObservation.of(sandbox.task(call.parameters()), 1, null));
    routes.later("POST", "/grade", call -> grade(call.body()));
    routes.later("POST", "/check", call -> sandbox.check(call.body().text("ddl"), call.body()));
    routes.later("POST", "/explain", call -> explain(call.body()));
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
    Batch batch = new Batch(submissions, sandbox.engine(body));
    return CompletableFuture.allOf(
            Stream.generate(() -> batch.gradeRest(sandbox.newCaller()))
                .limit(workers)
                .toArray(CompletableFuture<?>[]::new))
        .thenApply(finished -> Map.of("grades", List.of(batch.grades)));
  }

  /** Queues only a few submissions at a time, so that other clients' steps get in between. */
  private static final class Batch {
    final Grade[] grades;
    private final List<Submission> submissions;
    private final EngineKind engine;
    private final AtomicInteger next = new AtomicInteger();

    Batch(List<Submission> submissions, EngineKind engine) {
      this.grades = new Grade[submissions.size()];
      this.submissions = submissions;
      this.engine = engine;
    }

    CompletableFuture<Boolean> gradeRest(Sandbox.Caller caller) {
      int index = next.getAndIncrement();
      if (index >= grades.length) {
        return completedFuture(true);
      }
      Submission submission = submissions.get(index);
      return caller
          .run(engine, submission.request(), submission.grading())
          .whenComplete(
              (grade, failure) -> {
                if (failure == null) {
                  grades[index] = grade;
                } else {
                  next.set(grades.length);
                }
              })
          .thenCompose(grade -> gradeRest(caller));
    }
  }
}
