package dev.queryarena.learning;

import ai.djl.ndarray.NDManager;
import com.google.common.collect.ImmutableList;
import dev.queryarena.agents.policy.InputEncoder;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinOptions;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.graders.join.JoinGrader;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** The training queries, and the games, networks and batches that fit them. */
final class Problem {
  private final NDManager manager;
  private final Preset preset;
  private final Settings settings;
  private final List<JoinQuery> queries;
  private final JoinMode mode;
  private final JoinOptions options;
  private final InputEncoder encoder;
  private final int actions;
  private final SplittableRandom initialWeights;

  Problem(NDManager manager, Preset preset, List<JoinQuery> queries, JoinMode mode, long seed) {
    this.manager = manager;
    this.preset = preset;
    this.queries = queries;
    this.mode = mode;
    settings = preset.as(Settings.class);
    options =
        new JoinOptions(
            settings.logInputs(),
            settings.logCosts(),
            settings.optimumRewards()
                ? Optional.of(new JoinGrader(mode)::optimalCost)
                : Optional.empty());
    JoinGame game = JoinGame.create(queries, mode, options);
    actions = game.actionCount();
    encoder =
        settings.inputRamps() == 0
            ? InputEncoder.identity(game.query().graph().schema())
            : InputEncoder.fit(game, settings.inputRamps());
    initialWeights = new SplittableRandom(seed);
  }

  Settings settings() {
    return settings;
  }

  /** The settings that only some algorithms have. */
  <T extends Record> T settings(Class<T> type) {
    return preset.as(type);
  }

  InputEncoder encoder() {
    return encoder;
  }

  int actions() {
    return actions;
  }

  int queryCount() {
    return queries.size();
  }

  JoinGame newGame() {
    return JoinGame.create(queries, mode, options);
  }

  Network newNetwork(List<Integer> hiddenLayers, int outputs) {
    return newNetwork(encoder.width(), hiddenLayers, outputs);
  }

  Network newNetwork(int inputs, List<Integer> hiddenLayers, int outputs) {
    List<Integer> widths =
        ImmutableList.<Integer>builder().add(inputs).addAll(hiddenLayers).add(outputs).build();
    return Network.create(manager, widths, initialWeights);
  }

  States newStates(int rows) {
    return new States(manager, encoder, actions, rows);
  }

  Feed newTable(int rows, int columns) {
    return new Feed(manager, rows, columns);
  }

  /** A number for each row of a batch. */
  Feed newColumn(int rows) {
    return new Feed(manager, rows);
  }
}
