package dev.queryarena.agents.policy;

import dev.queryarena.InputException;
import dev.queryarena.agents.join.JoinAgent;
import dev.queryarena.agents.join.Sight;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinOptions;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.env.join.JoinSchema;
import java.util.List;
import java.util.SplittableRandom;

/** Plays a checkpoint. It reads observations, masks and filters, and never a cost. Thread-safe. */
public final class PolicyAgent implements JoinAgent {
  private final Checkpoint checkpoint;
  private final JoinSchema schema;
  private final JoinOptions options;
  private final long seed;

  /** The seed matters only to a policy that samples its actions. */
  public PolicyAgent(Checkpoint checkpoint, long seed) {
    this.checkpoint = checkpoint;
    this.seed = new SplittableRandom(seed).nextLong();
    schema = JoinSchema.parse(checkpoint.schema());
    options = checkpoint.logInputs() ? JoinOptions.UPSTREAM.withLogInputs() : JoinOptions.UPSTREAM;
  }

  @Override
  public String name() {
    return checkpoint.name();
  }

  @Override
  public Sight sight() {
    return checkpoint.search() == null ? Sight.TRAINED : Sight.TRAINED_ON_TEXT;
  }

  @Override
  public JoinPlan plan(JoinQuery query, JoinMode mode) {
    checkPlayable(query, mode);
    Search search = checkpoint.search();
    if (search != null) {
      JoinGame trials = JoinGame.create(List.of(query), JoinMode.LEFT_DEEP, options);
      return new Beam(trials, checkpoint.encoder(), search, this::outputs).plan();
    }
    SplittableRandom random = new SplittableRandom(seed + query.id().hashCode());
    JoinGame game = JoinGame.create(List.of(query), mode, options);
    game.reset(0);
    while (!game.terminated()) {
      float[] scores = scores(game);
      game.step(
          checkpoint.sampled()
              ? Choices.sample(game, scores, 0, random)
              : Choices.best(game, scores, 0));
    }
    return game.plan();
  }

  private void checkPlayable(JoinQuery query, JoinMode mode) {
    if (!query.graph().schema().equals(schema)) {
      throw new InputException(
          "the policy %s was trained on another schema than that of query %s"
              .formatted(name(), query));
    }
    // Forbidding products only narrows the mask. Allowing them would offer untrained actions.
    JoinMode trained = checkpoint.mode();
    boolean fits = mode.bushy() == trained.bushy() && (trained.cartesian() || !mode.cartesian());
    if (!fits && checkpoint.search() == null) {
      throw new InputException(
          "the policy %s was trained in %s mode and cannot play %s; match --bushy and --cartesian"
              .formatted(name(), trained.label(), mode.label()));
    }
  }

  /** The network's score for each action in the game's present state, legal or not. */
  public float[] scores(JoinGame game) {
    float[] inputs = new float[checkpoint.encoder().width()];
    checkpoint.encoder().encode(game, inputs, 0);
    return outputs(inputs);
  }

  private float[] outputs(float[] inputs) {
    float[] values = inputs;
    List<Layer> layers = checkpoint.layers();
    for (Layer hidden : layers.subList(0, layers.size() - 1)) {
      values = hidden.apply(values);
      for (int i = 0; i < values.length; i++) {
        values[i] = values[i] > 0 ? values[i] : (float) (Math.exp(values[i]) - 1);
      }
    }
    return layers.get(layers.size() - 1).apply(values);
  }
}
