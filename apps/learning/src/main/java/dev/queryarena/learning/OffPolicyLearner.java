package dev.queryarena.learning;

import static dev.queryarena.learning.Settings.within;

import ai.djl.ndarray.NDScope;
import dev.queryarena.agents.policy.Choices;
import dev.queryarena.env.join.JoinGame;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The loop that DQN, SAC and TD3 share: play, remember, and learn from replayed batches. */
abstract class OffPolicyLearner implements Learner {
  /** Intervals count environment steps. */
  record Schedule(
      int replaySize,
      boolean prioritizedReplay,
      long randomSteps,
      long learningStarts,
      int updateEvery,
      int targetEvery,
      float targetShare,
      double epsilonStart,
      double epsilonEnd,
      double epsilonDecayShare) {
    Schedule {
      within("replay_size", replaySize, 2, 10_000_000);
      within("update_every", updateEvery, 1, 1e9);
      within("target_every", targetEvery, 1, 1e9);
      within("target_share", targetShare, 0, 1);
      within("epsilon_start", epsilonStart, 0, 1);
      within("epsilon_end", epsilonEnd, 0, 1);
      within("epsilon_decay_share", epsilonDecayShare, 1e-6, 1);
    }
  }

  final Settings settings;
  final Schedule schedule;
  final Replay replay;

  private final List<TrainingEpisode> episodes;
  private final States present;

  OffPolicyLearner(Problem problem) {
    settings = problem.settings();
    schedule = problem.settings(Schedule.class);
    replay = new Replay(problem, schedule.replaySize(), schedule.prioritizedReplay());
    episodes = Stream.generate(() -> new TrainingEpisode(problem)).limit(settings.games()).toList();
    present = problem.newStates(settings.games());
  }

  /** The action to take when not exploring, given the policy's scores from the offset on. */
  abstract int choose(JoinGame game, float[] scores, int offset, SplittableRandom random);

  /** Learns from the batch that {@link #replay} has just drawn. */
  abstract void update(long step);

  abstract void updateTargets();

  @Override
  public final long learn(long fromStep, long goalStep, SplittableRandom random) {
    episodes.forEach(episode -> episode.restart(random));
    long step = fromStep;
    while (step < goalStep) {
      float[] scores = scorePresentStates();
      for (int i = 0; i < episodes.size() && step < goalStep; i++) {
        TrainingEpisode episode = episodes.get(i);
        JoinGame game = episode.game();
        episode.step(
            explores(step, random)
                ? Choices.uniform(game, random)
                : choose(game, scores, i * game.actionCount(), random));
        replay.add(episode);
        if (game.terminated()) {
          episode.restart(random);
        }
        learnIfDue(++step, random);
      }
    }
    return step;
  }

  private float[] scorePresentStates() {
    for (int i = 0; i < episodes.size(); i++) {
      present.set(i, episodes.get(i).game());
    }
    try (NDScope temporaries = new NDScope()) {
      return policy().forward(present.inputs()).toFloatArray();
    }
  }

  private boolean explores(long step, SplittableRandom random) {
    double decayed = Math.min(settings.progress(step) / schedule.epsilonDecayShare(), 1);
    double epsilon =
        schedule.epsilonStart() + decayed * (schedule.epsilonEnd() - schedule.epsilonStart());
    return step < schedule.randomSteps() || random.nextDouble() < epsilon;
  }

  private void learnIfDue(long step, SplittableRandom random) {
    if (step <= schedule.learningStarts()) {
      return;
    }
    if (step % schedule.updateEvery() == 0) {
      replay.draw(step, random);
      try (NDScope temporaries = new NDScope()) {
        update(step);
      }
    }
    if (step % schedule.targetEvery() == 0) {
      try (NDScope temporaries = new NDScope()) {
        updateTargets();
      }
    }
  }
}
