package dev.queryarena.env.rewrite;

import dev.queryarena.InputException;
import dev.queryarena.env.Environment;
import dev.queryarena.env.EpisodeState;
import dev.queryarena.env.Reset;
import dev.queryarena.env.Step;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The rewrite game: the agent sees a slow query and answers with a faster one.
 *
 * <p>A task id alone gives that task's first variant, a seed picks a variant, and a seed alone also
 * picks the task, from {@link TaskSource#drawnIds}. A one-step episode terminates. A longer one
 * terminates when no better score is possible, and is truncated when its steps run out first.
 */
public final class RewriteEnvironment
    implements Environment<RewriteObservation, RewriteAction, RewriteReward> {
  private final TaskSource tasks;
  private final Grader grader;
  private final int maxSteps;
  private SplittableRandom seeds = new SplittableRandom();
  private @Nullable RewriteTask task;
  private int stepCount;
  private double bestTotal;
  private boolean done = true;

  public RewriteEnvironment(TaskSource tasks, Grader grader) {
    this(tasks, grader, 1);
  }

  public RewriteEnvironment(TaskSource tasks, Grader grader, int maxSteps) {
    if (maxSteps < 1) {
      throw new InputException("max_steps must be at least 1, not " + maxSteps);
    }
    this.tasks = tasks;
    this.grader = grader;
    this.maxSteps = maxSteps;
  }

  @Override
  public RewriteObservation reset(Reset options) {
    String taskId = options.taskId();
    Long givenSeed = options.seed();
    long seed;
    if (givenSeed != null) {
      seed = givenSeed;
      seeds = new SplittableRandom(seed).split();
    } else {
      // Small enough to survive a round trip through JSON in any language.
      seed = taskId == null ? seeds.nextInt(Integer.MAX_VALUE) : 0;
    }
    RewriteTask next = tasks.task(taskId == null ? pickTask(seed) : taskId, seed);
    task = next;
    stepCount = 0;
    bestTotal = 0;
    done = false;
    return RewriteObservation.of(next, maxSteps, null);
  }

  private String pickTask(long seed) {
    List<String> ids = tasks.drawnIds();
    return ids.get(new SplittableRandom(seed).nextInt(ids.size()));
  }

  @Override
  public Step<RewriteObservation, RewriteReward> step(RewriteAction action) {
    RewriteTask current = task;
    if (current == null || done) {
      throw new InputException(
          current == null
              ? "no episode is under way; call reset first"
              : "the episode is over; call reset to start another");
    }
    // A harness fault leaves here, before the step is counted, so that it can be tried again.
    Grade grade = grader.grade(current, action.rewrittenQuery());
    stepCount++;
    double improvement = Math.max(0, grade.total() - bestTotal);
    bestTotal = Math.max(bestTotal, grade.total());
    boolean terminated = maxSteps == 1 || bestTotal >= 1 || grade.taskUngradable();
    boolean truncated = !terminated && stepCount == maxSteps;
    done = terminated || truncated;
    return new Step<>(
        RewriteObservation.of(current, done ? 0 : maxSteps - stepCount, grade),
        new RewriteReward(improvement, grade),
        terminated,
        truncated);
  }

  @Override
  public EpisodeState state() {
    return new EpisodeState(task == null ? null : task.taskId(), stepCount, done);
  }
}
