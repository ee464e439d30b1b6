package dev.queryarena.commands.train;

import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.reports.run.RunWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The work behind {@code train}. Its module brings PyTorch, so it is found as a service, and every
 * other command builds and runs without it.
 */
public interface Trainer {
  /**
   * How to learn.
   *
   * @param changes to the preset, by the name of the setting
   */
  record Recipe(Algorithm algorithm, String preset, Map<String, String> changes) {}

  /**
   * What to learn from.
   *
   * @param validation these queries alone choose the checkpoint
   */
  record Course(
      JoinDataset dataset, JoinMode mode, List<JoinQuery> training, List<JoinQuery> validation) {}

  /**
   * One run.
   *
   * @param name the policy's name on a leaderboard
   */
  record Job(
      Recipe recipe,
      Course course,
      long seed,
      String name,
      Path folder,
      RunWriter.Existing existing) {}

  /**
   * How a run ended.
   *
   * @param chosen the evaluation of the checkpoint that was kept
   */
  record Result(Evaluation last, Evaluation chosen) {}

  /** Every setting that the recipe comes to, in a reader's order. It refuses a bad one. */
  Map<String, String> settings(Recipe recipe);

  /** Starts or resumes the job. An evaluation is safely stored before the listener hears of it. */
  Result train(Job job, Consumer<Evaluation> listener) throws IOException;
}
