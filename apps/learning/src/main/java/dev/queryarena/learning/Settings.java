package dev.queryarena.learning;

import dev.queryarena.InputException;
import dev.queryarena.commands.train.Evaluation;
import java.math.BigDecimal;
import java.util.List;

/** What the algorithms share. docs/learning.md explains each setting. */
record Settings(
    long steps,
    int games,
    long evaluateEvery,
    Criterion selectBy,
    boolean sampledEvaluation,
    boolean logInputs,
    int inputRamps,
    boolean logCosts,
    boolean optimumRewards,
    double discount,
    List<Integer> criticLayers,
    int batchSize,
    float learningRate,
    boolean annealLearningRate,
    float adamEpsilon,
    float weightDecay,
    float maxGradientNorm) {

  /** The validation statistic whose lowest value chooses the checkpoint. */
  enum Criterion {
    GEOMETRIC_MEAN,
    UPSTREAM_MEAN;

    double of(Evaluation point) {
      return this == GEOMETRIC_MEAN ? point.geometricMean() : point.upstreamMean();
    }
  }

  /** Products reach 1e300 rows. Past this multiple, a value would only swamp the gradient. */
  private static final double WORST_MULTIPLE = 1e12;

  Settings {
    within("steps", (double) steps, 1, 1e12);
    within("games", games, 1, 4096);
    within("evaluate_every", (double) evaluateEvery, 1, 1e12);
    within("input_ramps", inputRamps, 0, 64);
    within("discount", discount, 0, 1);
    checkLayers("critic_layers", criticLayers);
    within("batch_size", batchSize, 2, 65_536);
    within("learning_rate", learningRate, 0, 1);
    within("adam_epsilon", adamEpsilon, 1e-12, 1);
    within("weight_decay", weightDecay, 0, 10);
    within("max_gradient_norm", maxGradientNorm, 0, 1e9);
  }

  static void within(String setting, double value, double low, double high) {
    if (!(value >= low && value <= high)) {
      throw new InputException(
          "%s must be from %s to %s".formatted(setting, plain(low), plain(high)));
    }
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  static void checkLayers(String setting, List<Integer> widths) {
    within("the number of " + setting, widths.size(), 0, 8);
    widths.forEach(width -> within("each of " + setting, width, 1, 2048));
  }

  /** The share of the run that is done. */
  float progress(long step) {
    return Math.min((float) step / (float) steps, 1);
  }

  /**
   * The Bellman backup: what a step is worth, given the value of the state it leads to.
   *
   * <p>With log costs, a reward is -ln(1 + rows / M). Adding those up would rank plans by a product
   * of sizes. So a value is likewise -ln(1 + rows to come / M), and the sum is taken over rows.
   */
  double backUp(double reward, double nextValue) {
    if (!logCosts) {
      return reward + discount * nextValue;
    }
    double multiple = Math.expm1(-reward) + discount * Math.expm1(-nextValue);
    return -Math.log1p(Math.min(Math.max(multiple, Math.nextUp(-1.0)), WORST_MULTIPLE));
  }
}
