package example;

import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.graders.join.JoinGrader;
import dev.queryarena.graders.rewrite.RewriteGrader;

/** Grades a rewrite and plays a join-order episode through QueryArena's public API. */
public final class Embedding {
  private Embedding() {}

  public static void main(String[] args) {
    Grade grade = gradeRewrite();
    System.out.printf("The rewrite is %s and scores %.2f.%n", grade.verdict(), grade.total());
    System.out.printf("The join order costs %.2f times the optimum.%n", playJoins());
  }

  static Grade gradeRewrite() {
    RewriteTask task = TaskLibrary.builtIn().task("easy_select_optimization", 0);
    // An engine and a grader are thread-safe and costly to make, so keep one of each.
    try (Engine engine = Engines.postgres()) {
      return new RewriteGrader(engine, RewriteGrader.Depth.FAST)
          .grade(
              task,
              """
              SELECT DISTINCT c.first_name, c.last_name, c.email
              FROM customers c JOIN orders o ON c.id = o.customer_id""");
    }
  }

  /** Always takes the first legal action, and returns the plan's cost over the optimum. */
  static double playJoins() {
    JoinMode mode = JoinMode.LEFT_DEEP;
    JoinGame game = JoinGame.create(JoinDatasets.load(JoinDatasets.SHOP).drawnQueries(), mode);
    game.seed(7);
    game.reset();
    while (!game.terminated()) {
      game.step(game.legalAction(0));
    }
    return new JoinGrader(mode).grade(game.query(), game.plan()).multiple();
  }
}
