package dev.queryarena.learning;

import ai.djl.ndarray.NDArray;
import dev.queryarena.env.join.JoinGame;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The latest transitions, and one batch drawn from them: uniformly, or by priority as in Schaul et
 * al., "Prioritized Experience Replay".
 */
final class Replay implements Resumable {
  private static final double PRIORITY_EXPONENT = 0.5;
  private static final double FIRST_CORRECTION = 0.4;

  /** Keeps a transition with no error from being lost for good. */
  private static final double LEAST_PRIORITY = 1e-4;

  private final Settings settings;
  private final JoinGame game;
  private final int capacity;
  private final byte[] memory;
  private final @Nullable SumTree priorities;
  private long added;
  private double highestPriority = 1;

  private final int[] drawn;
  private final States states;
  private final States nextStates;
  private final Feed actions;
  private final double[] rewards;
  private final boolean[] ends;
  private final Feed weights;
  private final Feed targets;

  Replay(Problem problem, int capacity, boolean prioritized) {
    this.capacity = capacity;
    settings = problem.settings();
    game = problem.newGame();
    memory = new byte[capacity * TrainingEpisode.BYTES];
    priorities = prioritized ? new SumTree(capacity) : null;
    int rows = settings.batchSize();
    drawn = new int[rows];
    states = problem.newStates(rows);
    nextStates = problem.newStates(rows);
    actions = problem.newColumn(rows);
    rewards = new double[rows];
    ends = new boolean[rows];
    weights = problem.newColumn(rows);
    targets = problem.newColumn(rows);
    Arrays.fill(weights.values, 1);
  }

  /** Remembers the episode's last move, in place of the oldest one if need be. */
  void add(TrainingEpisode episode) {
    int index = (int) (added++ % capacity);
    episode.store(memory, index * TrainingEpisode.BYTES);
    if (priorities != null) {
      priorities.set(index, (float) highestPriority);
    }
  }

  private int size() {
    return (int) Math.min(added, capacity);
  }

  /** Draws the next batch. */
  void draw(long step, SplittableRandom random) {
    for (int row = 0; row < drawn.length; row++) {
      drawn[row] =
          priorities == null ? random.nextInt(size()) : priorities.find(random.nextDouble());
      int action = TrainingEpisode.recall(memory, drawn[row] * TrainingEpisode.BYTES, game);
      states.set(row, game);
      actions.values[row] = (float) action;
      rewards[row] = game.step(action);
      ends[row] = game.terminated();
      nextStates.set(row, game);
    }
    if (priorities != null) {
      double correction = FIRST_CORRECTION + (1 - FIRST_CORRECTION) * settings.progress(step);
      double rarest = Arrays.stream(drawn).mapToDouble(priorities::weight).min().orElseThrow();
      for (int row = 0; row < drawn.length; row++) {
        weights.values[row] = (float) Math.pow(rarest / priorities.weight(drawn[row]), correction);
      }
    }
  }

  States states() {
    return states;
  }

  States nextStates() {
    return nextStates;
  }

  /**
   * The critics' weighted squared error on the batch, which also becomes its priorities.
   *
   * @param nextValues the value of each next state
   */
  NDArray loss(float[] nextValues, Network... critics) {
    for (int row = 0; row < drawn.length; row++) {
      targets.values[row] = (float) settings.backUp(rewards[row], ends[row] ? 0 : nextValues[row]);
    }
    NDArray inputs = states.inputs();
    NDArray taken = actions.tensor();
    NDArray wanted = targets.tensor();
    List<NDArray> errors =
        Stream.of(critics)
            .map(critic -> Tensors.pick(critic.forward(inputs), taken).sub(wanted))
            .toList();
    if (priorities != null) {
      prioritize(priorities, errors.stream().map(NDArray::toFloatArray).toList());
    }
    NDArray squares = errors.stream().map(NDArray::square).reduce(NDArray::add).orElseThrow();
    return squares.mul(weights.tensor()).mean();
  }

  private void prioritize(SumTree tree, List<float[]> errorsByCritic) {
    for (int row = 0; row < drawn.length; row++) {
      double huberLoss = 0;
      for (float[] errors : errorsByCritic) {
        double size = Math.abs(errors[row]);
        huberLoss += size < 1 ? size * size / 2 : size - 0.5;
      }
      double priority = Math.pow(huberLoss + LEAST_PRIORITY, PRIORITY_EXPONENT);
      tree.set(drawn[row], (float) priority);
      highestPriority = Math.max(highestPriority, priority);
    }
  }

  @Override
  public void exchange(Archive archive) throws IOException {
    added = archive.number(added);
    highestPriority = archive.real(highestPriority);
    archive.bytes(memory, size() * TrainingEpisode.BYTES);
    if (priorities != null) {
      priorities.exchange(archive);
    }
  }
}
