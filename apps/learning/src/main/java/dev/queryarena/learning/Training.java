package dev.queryarena.learning;

import ai.djl.ndarray.NDManager;
import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import dev.queryarena.InputException;
import dev.queryarena.agents.policy.Checkpoint;
import dev.queryarena.agents.policy.PolicyAgent;
import dev.queryarena.benchmarks.join.JoinScorer;
import dev.queryarena.commands.train.Algorithm;
import dev.queryarena.commands.train.Evaluation;
import dev.queryarena.commands.train.Trainer.Course;
import dev.queryarena.commands.train.Trainer.Job;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.reports.run.JoinAttempt;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Alternates learning and validation, and keeps the best checkpoint. It never sees a test query.
 */
final class Training {
  private final Stopwatch wall = Stopwatch.createStarted();
  private final Duration cpuBefore = processCpu();
  private final Job job;
  private final Problem problem;
  private final Settings settings;
  private final Learner learner;
  private final JoinScorer contest;
  private final List<JoinQuery> trainingSample;

  Training(NDManager manager, Job job, Preset preset) {
    this.job = job;
    Course course = job.course();
    if (job.recipe().algorithm() == Algorithm.SEARCH && course.mode().bushy()) {
      throw new InputException("search learns only left-deep plans; leave out --enable-bushy");
    }
    List<JoinQuery> training = course.training();
    problem = new Problem(manager, preset, training, course.mode(), job.seed());
    settings = problem.settings();
    int longest = training.stream().mapToInt(query -> query.graph().size()).max().orElseThrow();
    // Play starts afresh after each evaluation, so in a shorter stretch no episode would end.
    Settings.within(
        "evaluate_every",
        (double) settings.evaluateEvery(),
        (double) settings.games() * longest,
        1e12);
    learner =
        switch (job.recipe().algorithm()) {
          case DQN -> new Dqn(problem);
          case PPO -> new Ppo(problem);
          case SAC -> new Sac(problem);
          case TD3 -> new Td3(problem);
          case SEARCH -> new CostLearner(problem);
        };
    contest = new JoinScorer(course.dataset(), course.mode());
    int stride = Math.max(training.size() / course.validation().size(), 1);
    trainingSample =
        IntStream.iterate(0, i -> i < training.size(), i -> i + stride)
            .mapToObj(training::get)
            .toList();
  }

  /** Trains to the end, from the saved state if there is one. Each new point is already saved. */
  LearningCurve run(StateFile state, Consumer<Evaluation> listener) throws IOException {
    LearningCurve curve = state.restore(learner);
    List<Evaluation> earlier = curve.points();
    long step = earlier.isEmpty() ? 0 : curve.last().steps();
    while (step < settings.steps()) {
      // The curve begins with the untrained policy.
      if (!curve.points().isEmpty()) {
        long goal = (step / settings.evaluateEvery() + 1) * settings.evaluateEvery();
        step = learner.learn(step, Math.min(goal, settings.steps()), randomFrom(step));
      }
      Checkpoint checkpoint = checkpoint(step);
      Evaluation point = evaluate(checkpoint, earlier);
      curve = curve.plus(point);
      if (curve.best(settings.selectBy()).equals(point)) {
        checkpoint.write(job.folder());
      }
      curve.writeCsv(job.folder());
      state.save(curve, learner);
      listener.accept(point);
    }
    return curve;
  }

  /** Each stretch has a stream of its own, so no generator's state needs saving. */
  private SplittableRandom randomFrom(long step) {
    return new SplittableRandom(new SplittableRandom(job.seed()).nextLong() + step);
  }

  /** The times go on from the last of the earlier points, which other processes made. */
  private Evaluation evaluate(Checkpoint checkpoint, List<Evaluation> earlier) {
    List<JoinAttempt> attempts = validate(checkpoint);
    double[] multiples = multiples(attempts);
    double[] trainingMultiples = multiples(play(checkpoint, trainingSample));
    Duration cpu = processCpu().minus(cpuBefore);
    long wallMillis = wall.elapsed().toMillis();
    return new Evaluation(
        checkpoint.steps(),
        settings.progress(checkpoint.steps()),
        seconds(cpu.toMillis(), earlier.stream().mapToDouble(Evaluation::cpuSeconds)),
        seconds(wallMillis, earlier.stream().mapToDouble(Evaluation::wallSeconds)),
        Quantiles.median().compute(multiples),
        StatUtils.geometricMean(multiples),
        Quantiles.percentiles().index(90).compute(multiples),
        attempts.stream().mapToDouble(JoinAttempt::upstreamMultiple).average().orElseThrow(),
        StatUtils.geometricMean(trainingMultiples));
  }

  private static Duration processCpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }

  private static double seconds(long millis, DoubleStream earlierSeconds) {
    return Math.rint((double) millis / 100 + 10 * earlierSeconds.max().orElse(0)) / 10;
  }

  private static double[] multiples(List<JoinAttempt> attempts) {
    return attempts.stream().mapToDouble(JoinAttempt::multiple).toArray();
  }

  List<JoinAttempt> validate(Checkpoint checkpoint) {
    return play(checkpoint, job.course().validation());
  }

  private List<JoinAttempt> play(Checkpoint checkpoint, List<JoinQuery> queries) {
    PolicyAgent agent = new PolicyAgent(checkpoint, 0);
    return queries.stream().map(query -> contest.play(agent, query)).toList();
  }

  private Checkpoint checkpoint(long step) {
    return new Checkpoint(
        job.name(),
        step,
        job.course().mode(),
        job.course().dataset().schema().text(),
        settings.logInputs(),
        settings.sampledEvaluation(),
        problem.encoder(),
        learner.policy().export(),
        learner.search());
  }
}
