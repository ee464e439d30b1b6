package dev.queryarena.env.rewrite;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.queryarena.InputException;
import dev.queryarena.env.Environment;
import dev.queryarena.env.EpisodeState;
import dev.queryarena.env.Reset;
import dev.queryarena.env.Step;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The rewrite game: the agent sees a slow query, may look at it with tools, and answers with a
 * faster one.
 *
 * <p>A task id alone gives that task's first variant, a seed picks a variant, and a seed alone also
 * picks the task, from {@link TaskSource#drawnIds}. A one-step episode terminates. A longer one
 * terminates when no better score is possible, and is truncated when its steps run out first. A
 * tool call is not a step and earns nothing.
 */
public final class RewriteEnvironment
    implements Environment<RewriteObservation, RewriteAction, RewriteReward> {
  /** An instance of a task. */
  public record Draw(String taskId, long seed) {}

  private final TaskSource tasks;
  private final Grader grader;
  private final int maxSteps;
  private final Workbench workbench;
  private final int maxToolCalls;
  private SplittableRandom seeds = new SplittableRandom();
  private long nextSeed = smallSeed(seeds);
  private @Nullable RewriteTask task;
  private TaskProfile profile = TaskProfile.NONE;
  private int stepCount;
  private int toolCalls;
  private double bestTotal;
  private boolean done = true;

  public RewriteEnvironment(TaskSource tasks, Grader grader) {
    this(tasks, grader, 1);
  }

  /** With no plans and no tools. */
  public RewriteEnvironment(TaskSource tasks, Grader grader, int maxSteps) {
    this(tasks, grader, maxSteps, Workbench.NONE, 0);
  }

  /** The tool calls are a budget for the whole episode. */
  public RewriteEnvironment(
      TaskSource tasks, Grader grader, int maxSteps, Workbench workbench, int maxToolCalls) {
    if (maxSteps < 1) {
      throw new InputException("max_steps must be at least 1, not " + maxSteps);
    }
    if (maxToolCalls < 0) {
      throw new InputException("max_tool_calls must be at least 0, not " + maxToolCalls);
    }
    this.tasks = tasks;
    this.grader = grader;
    this.maxSteps = maxSteps;
    this.workbench = workbench;
    this.maxToolCalls = maxToolCalls;
  }

  /** Small enough to survive a round trip through JSON in any language. */
  private static long smallSeed(SplittableRandom seeds) {
    return seeds.nextInt(Integer.MAX_VALUE);
  }

  /** What a reset with these options would play now. This changes nothing. */
  public Draw draw(Reset options) {
    String taskId = options.taskId();
    Long givenSeed = options.seed();
    if (taskId != null) {
      return new Draw(taskId, givenSeed == null ? 0 : givenSeed);
    }
    long seed = givenSeed == null ? nextSeed : givenSeed;
    List<String> ids = tasks.drawnIds();
    return new Draw(ids.get(new SplittableRandom(seed).nextInt(ids.size())), seed);
  }

  @Override
  public RewriteObservation reset(Reset options) {
    Draw draw = draw(options);
    RewriteTask next = tasks.task(draw.taskId(), draw.seed());
    profile = workbench.profile(next);
    if (options.seed() != null) {
      seeds = new SplittableRandom(draw.seed()).split();
    }
    if (options.seed() != null || options.taskId() == null) {
      nextSeed = smallSeed(seeds);
    }
    task = next;
    stepCount = 0;
    toolCalls = 0;
    bestTotal = 0;
    done = false;
    return observe();
  }

  /** The latest episode as it stands, without feedback. */
  public RewriteObservation observe() {
    return observe(null);
  }

  private RewriteObservation observe(@Nullable Grade feedback) {
    return RewriteObservation.of(
        latestTask(), profile, done ? 0 : maxSteps - stepCount, toolCallsLeft(), feedback);
  }

  private RewriteTask latestTask() {
    if (task == null) {
      throw new InputException("no episode is under way; call reset first");
    }
    return task;
  }

  private RewriteTask taskUnderWay() {
    RewriteTask current = latestTask();
    if (done) {
      throw new InputException("the episode is over; call reset to start another");
    }
    return current;
  }

  @Override
  public Step<RewriteObservation, RewriteReward> step(RewriteAction action) {
    // A harness fault leaves here, before the step is counted, so that it can be tried again.
    Grade grade = grader.grade(taskUnderWay(), action.rewrittenQuery());
    stepCount++;
    double improvement = Math.max(0, grade.total() - bestTotal);
    bestTotal = Math.max(bestTotal, grade.total());
    boolean terminated = maxSteps == 1 || bestTotal >= 1 || grade.taskUngradable();
    boolean truncated = !terminated && stepCount == maxSteps;
    done = terminated || truncated;
    return new Step<>(observe(grade), new RewriteReward(improvement, grade), terminated, truncated);
  }

  /**
   * Calls a tool on the episode's task. A query that fails costs a call too; a fault does not.
   *
   * @throws InputException if no episode is under way or no calls are left
   */
  public ToolOutput use(RewriteTool tool, String sql) {
    requireToolCall();
    return workbench.use(tool, taskUnderWay(), sql).withCallsLeft(spendToolCall());
  }

  public int toolCallsLeft() {
    return done ? 0 : maxToolCalls - toolCalls;
  }

  /** Throws what {@link #use} would. */
  public void requireToolCall() {
    var unused = taskUnderWay();
    if (toolCallsLeft() == 0) {
      throw new InputException("no tool calls are left; give your answer");
    }
  }

  /** Counts a call that was answered elsewhere, and returns how many are left. */
  @CanIgnoreReturnValue
  public int spendToolCall() {
    requireToolCall();
    toolCalls++;
    return toolCallsLeft();
  }

  @Override
  public EpisodeState state() {
    return new EpisodeState(task == null ? null : task.taskId(), stepCount, done);
  }
}
