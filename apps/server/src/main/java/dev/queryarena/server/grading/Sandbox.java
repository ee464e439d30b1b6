package dev.queryarena.server.grading;

import dev.queryarena.InputException;
import dev.queryarena.agents.tools.EngineWorkbench;
import dev.queryarena.datasets.pairs.Pair;
import dev.queryarena.datasets.pairs.PairResult;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteObservation;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.RewriteTool;
import dev.queryarena.env.rewrite.TaskProfile;
import dev.queryarena.env.rewrite.ToolOutput;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.server.api.Metrics;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.api.Routes;
import dev.queryarena.sql.QueryGate;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Runs clients' SQL. Work that is likely to take seconds has a slow lane of its own, so that it
 * cannot occupy the workers that everyone else is waiting for.
 */
public final class Sandbox implements AutoCloseable {
  public static final String ANSWER = "rewritten_query";

  private record Plan(EngineKind engine, String plan) {}

  /** One client's run of submissions. After a runaway query, its next goes in the slow lane. */
  public final class Caller {
    private volatile boolean ranAway;

    public CompletableFuture<Grade> grade(EngineKind engine, RewriteTask task, Request submission) {
      return run(engine, submission, grader -> grader.grade(task, submission.text(ANSWER)));
    }

    public CompletableFuture<ToolOutput> use(
        RewriteTool tool, EngineKind engine, RewriteTask task, Request arguments) {
      String sql = arguments.text(RewriteTool.ARGUMENT);
      return (ranAway || tool == RewriteTool.CHECK ? slowLane : mainLane)
          .submit(
              arguments,
              () -> {
                long start = System.nanoTime();
                ToolOutput output = workbench(engine).use(tool, task, sql);
                if (System.nanoTime() - start > Limits.SMALL_DATABASE_TIME.toNanos()) {
                  ranAway = true;
                }
                return output;
              });
    }

    CompletableFuture<Grade> run(EngineKind engine, Request request, Function<Grader, Grade> work) {
      return (ranAway ? slowLane : mainLane)
          .submit(
              request,
              () -> {
                Grader grader = engines.get(engine).grader();
                long start = System.nanoTime();
                Grade grade = work.apply(grader);
                metrics.graded(engine, grade.verdict(), System.nanoTime() - start);
                ranAway = grade.verdict() == Verdict.TIMEOUT || grade.taskUngradable();
                return grade;
              });
    }
  }

  private final TaskLibrary tasks;
  private final ServedEngines engines;
  private final Map<EngineKind, EngineWorkbench> workbenches = new EnumMap<>(EngineKind.class);
  private final int workers;
  private final WorkQueue mainLane;
  private final WorkQueue slowLane;
  private final Metrics metrics;

  /** Starts the first kind of engine, and the others when they are first named. */
  public Sandbox(
      TaskLibrary tasks,
      List<EngineKind> kinds,
      Function<EngineKind, Engine> open,
      int workers,
      int queueSize,
      Metrics metrics) {
    this.tasks = tasks;
    this.workers = workers;
    this.metrics = metrics;
    engines = new ServedEngines(kinds, open);
    for (EngineKind kind : kinds) {
      workbenches.put(kind, new EngineWorkbench(() -> engines.get(kind).engine(), tasks));
    }
    mainLane = new WorkQueue("worker", workers, queueSize);
    slowLane = new WorkQueue("slow-worker", Math.max(1, workers / 2), queueSize);
    metrics.gauge("queue_waiting", "Jobs waiting for a worker", mainLane::waiting);
    metrics.gauge("slow_queue_waiting", "Jobs waiting in the slow lane", slowLane::waiting);
    metrics.gauge(
        "workers_busy",
        "Workers of both lanes with a job",
        () -> mainLane.running() + slowLane.running());
  }

  /** Offers its work without episodes. */
  public void register(Routes routes) {
    new GradingRoutes(this, workers).register(routes);
  }

  public boolean enginesAreAvailable() {
    return engines.areAvailable();
  }

  public List<EngineKind> engineKinds() {
    return engines.kinds();
  }

  /** The engine that the request names, or else the default. */
  public EngineKind engine(Request request) {
    return engines.named(request).orElse(engines.kinds().get(0));
  }

  public RewriteTask task(String id, long seed) {
    if (!tasks.contains(id)) {
      throw new InputException("there is no task '" + id + "'; GET /tasks lists the tasks");
    }
    return tasks.task(id, seed);
  }

  /** The instance that a request's {@code task_id} and {@code seed} name. */
  public RewriteTask task(Request request) {
    return task(request.text("task_id"), request.optionalInteger("seed").orElse(0L));
  }

  /** As in {@code replay}, it may bring its own task, but not give a served one a new meaning. */
  Function<Grader, Grade> gradingOf(Request submission) {
    String sql = submission.text(ANSWER);
    if (!submission.has("schema_ddl")) {
      RewriteTask task = task(submission);
      return grader -> grader.grade(task, sql);
    }
    String slowQuery = submission.text("slow_query").strip();
    if (submission.optionalText("task_id").filter(tasks::contains).isEmpty()) {
      return grader -> PastedSchemas.grade(grader, submission.text("schema_ddl"), slowQuery, sql);
    }
    RewriteTask served = task(submission);
    if (!served.slowQuery().strip().equals(slowQuery)) {
      throw new InputException(
          "task '%s' has another slow_query at this seed; give your own task another task_id"
              .formatted(served.taskId()));
    }
    return grader -> grader.grade(served, sql);
  }

  /** Runs other slow work, which must change no episode, on the same workers. */
  public <T> CompletableFuture<T> submit(Request request, Supplier<T> work) {
    return mainLane.submit(request, work);
  }

  public Caller newCaller() {
    return new Caller();
  }

  /** It runs SQL on the caller's thread, unless {@link #profile} has come first. */
  public EngineWorkbench workbench(EngineKind engine) {
    return Objects.requireNonNull(workbenches.get(engine));
  }

  /** Only a variant's first waits for a worker. */
  public CompletableFuture<TaskProfile> profile(
      EngineKind engine, RewriteTask task, Request request) {
    EngineWorkbench workbench = workbench(engine);
    return workbench.hasProfiled(task)
        ? CompletableFuture.completedFuture(workbench.profile(task))
        : mainLane.submit(request, () -> workbench.profile(task));
  }

  /** What a reset to the request's task would observe, given so many tool calls. */
  public CompletableFuture<RewriteObservation> observe(Request request, int toolCalls) {
    RewriteTask task = task(request);
    return profile(engine(request), task, request)
        .thenApply(profile -> RewriteObservation.of(task, profile, 1, toolCalls, null));
  }

  /** A plan's estimates and errors come from the rows, so private ones are not planned on. */
  public CompletableFuture<Object> explain(EngineKind engine, RewriteTask task, Request request) {
    String sql = request.text("query");
    return mainLane.submit(
        request,
        () -> {
          Snapshot data = task.shownData().get();
          Outcome outcome =
              engines.get(engine).engine().explain(data, QueryGate.admit(sql, data.schema()));
          if (outcome instanceof QueryFailure failure) {
            throw new InputException(failure.message());
          }
          return new Plan(
              engine,
              ((ResultTable) outcome)
                  .rows().stream()
                      .map(row -> String.valueOf(row.get(0)))
                      .collect(Collectors.joining("\n")));
        });
  }

  /** Compares {@code left} and {@code right}, with PostgreSQL's semantics if it is served. */
  public CompletableFuture<PairResult> check(String ddl, Request request) {
    Pair pair = new Pair("", ddl, request.text("left"), request.text("right"), null);
    EngineKind usual =
        engines.kinds().contains(EngineKind.POSTGRES) ? EngineKind.POSTGRES : EngineKind.H2;
    EngineKind engine = engines.named(request).orElse(usual);
    return slowLane.submit(
        request, () -> PastedSchemas.check(engines.get(engine).engine(), pair, request));
  }

  @Override
  public void close() {
    mainLane.close();
    slowLane.close();
    engines.close();
  }
}
