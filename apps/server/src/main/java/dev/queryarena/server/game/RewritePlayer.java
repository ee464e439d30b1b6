package dev.queryarena.server.game;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Ascii;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.EpisodeState;
import dev.queryarena.env.Reset;
import dev.queryarena.env.Step;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.RewriteAction;
import dev.queryarena.env.rewrite.RewriteEnvironment;
import dev.queryarena.env.rewrite.RewriteObservation;
import dev.queryarena.env.rewrite.RewriteReward;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.RewriteTool;
import dev.queryarena.env.rewrite.TaskSource;
import dev.queryarena.env.rewrite.ToolOutput;
import dev.queryarena.server.api.Request;
import dev.queryarena.server.grading.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Plays the rewrite game. A submission is graded in the sandbox first and handed to the environment
 * afterwards, so a grade that comes too late to be reported never counts as a step.
 */
final class RewritePlayer implements Seat {
  private static final int KEPT_CHARACTERS = 10_000;

  /** The options that an environment is built with. While they hold, its seeds run on. */
  private record Rules(
      Sandbox sandbox,
      Supplier<List<String>> drawn,
      EngineKind engine,
      int maxSteps,
      int maxToolCalls)
      implements TaskSource {
    @Override
    public List<String> taskIds() {
      return drawn.get();
    }

    @Override
    public RewriteTask task(String taskId, long seed) {
      return sandbox.task(taskId, seed);
    }
  }

  private record Episode(Rules rules, RewriteEnvironment environment, RewriteTask task) {
    EngineKind engine() {
      return rules.engine();
    }
  }

  private final RewriteGame game;
  private final Sandbox sandbox;
  private final Sandbox.Caller caller;
  private @Nullable Episode episode;
  private @Nullable Grade graded;
  private @Nullable LastStep lastStep;

  RewritePlayer(RewriteGame game, Sandbox sandbox) {
    this.game = game;
    this.sandbox = sandbox;
    this.caller = sandbox.newCaller();
  }

  @Override
  public CompletableFuture<RewriteObservation> reset(Request options) {
    TaskList catalog = game.catalog(options);
    EngineKind engine = sandbox.engine(options);
    Rules rules =
        new Rules(
            sandbox,
            catalog.drawnIds(options),
            engine,
            options.integer("max_steps"),
            options.integer("max_tool_calls"));
    RewriteEnvironment environment =
        episode != null && episode.rules().equals(rules)
            ? episode.environment()
            : new RewriteEnvironment(
                rules,
                (task, sql) -> Objects.requireNonNull(graded),
                rules.maxSteps(),
                sandbox.workbench(engine),
                rules.maxToolCalls());
    Reset reset =
        new Reset(
            catalog.chosen(options).orElse(null), options.optionalInteger("seed").orElse(null));
    RewriteEnvironment.Draw draw = environment.draw(reset);
    RewriteTask task = sandbox.task(draw.taskId(), draw.seed());
    return sandbox
        .profile(engine, task, options)
        .thenApply(
            profiled -> {
              RewriteObservation first = environment.reset(reset);
              episode = new Episode(rules, environment, task);
              lastStep = null;
              return first;
            });
  }

  @Override
  public CompletableFuture<Turn> step(Request action) {
    Session.requireUnderWay(state());
    Episode current = Objects.requireNonNull(episode);
    RewriteAction rewrite = new RewriteAction(action.text(Sandbox.ANSWER));
    return caller
        .grade(current.engine(), current.task(), action)
        .thenApply(grade -> count(current.environment(), rewrite, grade));
  }

  private Turn count(RewriteEnvironment environment, RewriteAction rewrite, Grade grade) {
    graded = grade;
    Step<RewriteObservation, RewriteReward> step = environment.step(rewrite);
    graded = null;
    double reward = step.reward().value();
    // Thousands of sessions each keep this, so a huge submission is kept only in part.
    lastStep =
        new LastStep(
            Map.of(
                Sandbox.ANSWER, Ascii.truncate(rewrite.rewrittenQuery(), KEPT_CHARACTERS, "...")),
            reward);
    return new Turn(
        new Step<>(step.observation(), reward, step.terminated(), step.truncated()), grade);
  }

  @Override
  public CompletableFuture<ToolCall> call(String tool, Request arguments) {
    return switch (tool) {
      case "list_tasks" -> completedFuture(ToolCall.of(game.catalog(arguments).listing(arguments)));
      case "get_task" -> observe(arguments).thenApply(ToolCall::of);
      case "submit_query" -> submit(arguments);
      default -> withinBudget(tool, arguments);
    };
  }

  /** A call is counted once it is answered, so one that the server was too busy for is free. */
  private CompletableFuture<ToolCall> withinBudget(String tool, Request arguments) {
    boolean needsEpisode = RewriteTool.named(tool).isPresent() && !arguments.has("task_id");
    if (episode == null || (state().done() && !needsEpisode)) {
      return look(tool, arguments).thenApply(ToolCall::of);
    }
    RewriteEnvironment environment = episode.environment();
    environment.requireToolCall();
    return look(tool, arguments)
        .thenApply(
            seen -> {
              int left = environment.spendToolCall();
              return ToolCall.of(
                  seen instanceof ToolOutput output ? output.withCallsLeft(left) : seen);
            });
  }

  private CompletableFuture<?> look(String tool, Request arguments) {
    return switch (tool) {
      case "explain_query" -> sandbox.explain(engine(arguments), task(arguments), arguments);
      case "check_queries" ->
          sandbox.check(
              arguments.optionalText("ddl").orElseGet(() -> task(arguments).schemaDdl()),
              arguments);
      default ->
          caller.use(
              RewriteTool.named(tool).orElseThrow(), engine(arguments), task(arguments), arguments);
    };
  }

  private CompletableFuture<RewriteObservation> observe(Request arguments) {
    Episode meant = episodeMeant(arguments);
    return meant == null
        ? sandbox.observe(arguments, RewriteTool.USUAL_BUDGET)
        : completedFuture(meant.environment().observe());
  }

  private CompletableFuture<ToolCall> submit(Request arguments) {
    if (episodeMeant(arguments) != null) {
      return step(arguments)
          .thenApply(
              turn ->
                  new ToolCall(Objects.requireNonNull(turn.grade()), turn.step().reward(), null));
    }
    return caller.grade(engine(arguments), task(arguments), arguments).thenApply(ToolCall::of);
  }

  /** A tool means the episode's task unless its arguments name another. */
  private @Nullable Episode episodeMeant(Request arguments) {
    Episode current = episode;
    return current != null
            && arguments.optionalText("task_id").map(current.task().taskId()::equals).orElse(true)
            && arguments
                .optionalInteger("seed")
                .map(seed -> seed == current.task().seed())
                .orElse(true)
        ? current
        : null;
  }

  private RewriteTask task(Request arguments) {
    Episode meant = episodeMeant(arguments);
    return meant == null ? sandbox.task(arguments) : meant.task();
  }

  private EngineKind engine(Request arguments) {
    return episode == null || arguments.has("engine")
        ? sandbox.engine(arguments)
        : episode.engine();
  }

  @Override
  public EpisodeState state() {
    return episode == null ? Session.NO_EPISODE : episode.environment().state();
  }

  @Override
  public @Nullable LastStep lastStep() {
    return lastStep;
  }
}
