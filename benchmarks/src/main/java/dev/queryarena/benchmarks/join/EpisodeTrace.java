package dev.queryarena.benchmarks.join;

import dev.queryarena.InputException;
import dev.queryarena.datasets.join.RowCounts;
import dev.queryarena.env.join.JoinGame;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the environment showed during an episode. Observations map each index to its
 * value, where that is not zero.
 */
public record EpisodeTrace(
    double minPlanCost,
    List<Integer> resetLegal,
    Map<Integer, Double> resetObs,
    List<Step> steps,
    Number cumulativeCardinality) {

  /**
   * An action and the state after it.
   *
   * @param logCardinality null for negative infinity
   */
  public record Step(
      int action,
      double reward,
      @Nullable Double logCardinality,
      List<Integer> legal,
      Map<Integer, Double> obs,
      boolean done) {}

  /** Plays the actions on a game that has just been reset. */
  static EpisodeTrace play(JoinGame game, List<Integer> actions) {
    List<Integer> resetLegal = game.legalActions();
    Map<Integer, Double> resetObs = nonZero(game.observation());
    List<Step> steps = new ArrayList<>();
    for (int action : actions) {
      if (game.terminated()) {
        throw new InputException(
            "the plan is complete after %d of the %d actions"
                .formatted(steps.size(), actions.size()));
      }
      double reward;
      try {
        reward = game.step(action);
      } catch (InputException e) {
        throw new InputException("step " + (steps.size() + 1) + ": " + e.getMessage(), e);
      }
      steps.add(
          new Step(
              action,
              reward,
              game.lastCardinality() > 0 ? game.logCardinality() : null,
              game.legalActions(),
              nonZero(game.observation()),
              game.terminated()));
    }
    return new EpisodeTrace(
        game.referenceCost(),
        resetLegal,
        resetObs,
        steps,
        RowCounts.number(game.cumulativeCardinality()));
  }

  private static Map<Integer, Double> nonZero(float[] observation) {
    Map<Integer, Double> values = new LinkedHashMap<>();
    for (int index = 0; index < observation.length; index++) {
      if (observation[index] != 0) {
        values.put(index, (double) observation[index]);
      }
    }
    return values;
  }
}
