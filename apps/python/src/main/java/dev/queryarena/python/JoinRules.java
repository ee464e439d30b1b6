package dev.queryarena.python;

import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinOptions;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.JoinGrader;
import dev.queryarena.graders.join.JoinScore;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** The queries and settings that Python's environments play, with their grader. */
public final class JoinRules {
  private final JoinGrader grader;
  private final JoinGame game;

  public JoinRules(
      List<JoinQuery> queries,
      boolean bushy,
      boolean cartesian,
      boolean trueOptimum,
      boolean logInputs,
      boolean logCosts) {
    grader = new JoinGrader(new JoinMode(bushy, cartesian));
    JoinOptions options = new JoinOptions(logInputs, logCosts, Optional.empty());
    game =
        JoinGame.create(
            queries,
            grader.mode(),
            trueOptimum ? options.withOptimum(grader::optimalCost) : options);
  }

  /** A game that is never played, and describes the spaces. */
  public JoinGame game() {
    return game;
  }

  /** Random legal play that never returns to Python: the most that a batch could reach. */
  public double playRandomly(int steps) {
    SplittableRandom random = new SplittableRandom();
    JoinGame played = game.sibling(null);
    double rewards = 0;
    for (int step = 0; step < steps; step++) {
      if (played.terminated()) {
        played.reset();
      }
      rewards += played.step(played.legalAction(random.nextInt(played.legalCount())));
    }
    return rewards;
  }

  public JoinScore score(JoinGame finished) {
    return grader.grade(finished.query(), finished.plan());
  }
}
