package dev.queryarena.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.training.GradientCollector;
import ai.djl.util.Utils;
import dev.queryarena.InputException;
import dev.queryarena.agents.policy.Checkpoint;
import dev.queryarena.agents.policy.PolicyAgent;
import dev.queryarena.commands.train.Algorithm;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinMode;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class NetworkTest {
  @AutoClose private final NDManager manager = Torch.newManager();

  @Test
  void theExportedPolicyScoresAsPyTorchDoes() {
    Preset preset = new Preset(Stars.recipe(Algorithm.DQN, Map.of()));
    Problem problem = new Problem(manager, preset, Stars.DATASET.queries(), JoinMode.BUSHY, 1);
    Network network = problem.newNetwork(List.of(16, 8), problem.actions());
    network.parameters().forEach(parameter -> parameter.addi(0.05f));
    JoinGame game = problem.newGame();
    game.reset(3);
    game.step(game.legalAction(1));
    States states = problem.newStates(1);
    states.set(0, game);
    String schema = Stars.DATASET.schema().text();
    Checkpoint checkpoint =
        new Checkpoint(
            "p", 0, JoinMode.BUSHY, schema, true, false, problem.encoder(), network.export(), null);

    assertThat(new PolicyAgent(checkpoint, 0).scores(game))
        .containsExactly(network.forward(states.inputs()).toFloatArray(), within(1e-4f));
  }

  @Test
  void weightsStartOrthogonal() {
    List<NDArray> parameters = network(5, 9, 3).parameters();
    NDArray tall = parameters.get(0);
    NDArray wide = parameters.get(2);

    assertThat(tall.transpose().matMul(tall).toFloatArray())
        .containsExactly(manager.eye(5).mul(2).toFloatArray(), within(1e-5f));
    assertThat(wide.matMul(wide.transpose()).toFloatArray())
        .containsExactly(manager.eye(3).toFloatArray(), within(1e-5f));
  }

  @Test
  void aTargetMovesItsShareOfTheWay() {
    Network leader = network(1, 1);
    Network target = leader.copy();
    leader.parameters().get(1).addi(8);

    target.follow(leader, 0.25f);

    assertThat(target.parameters().get(1).toFloatArray()).containsExactly(2);
  }

  @Test
  void adamFollowsItsFormula() {
    Map<String, String> changes =
        Map.of(
            "steps", "10",
            "weight_decay", "0.5",
            "max_gradient_norm", "2",
            "adam_epsilon", "0.01");
    Settings settings = new Preset(Stars.recipe(Algorithm.DQN, changes)).as(Settings.class);
    Network network = network(1, 1);
    NDArray one = manager.eye(1);
    Adam adam = new Adam(settings, 0.1f, network);
    double bias = 0;
    double mean = 0;
    double variance = 0;
    float[] slopes = {1, -30, 0.5f};
    for (int step = 0; step < slopes.length; step++) {
      float slope = slopes[step];
      adam.minimize(step, () -> Tensors.scale(network.forward(one), slope).sum());

      // The weight has the same gradient as the bias, so the norm is √2 times that.
      double gradient = slope * Math.min(1, 2 / Math.hypot(slope, slope));
      mean = 0.9 * mean + 0.1 * gradient;
      variance = 0.999 * variance + 0.001 * gradient * gradient;
      double spread = Math.sqrt(variance / (1 - Math.pow(0.999, step + 1))) + 0.01;
      double rate = 0.1 * (1 - step / 10.0);
      bias -= rate * (0.5 * bias + mean / (1 - Math.pow(0.9, step + 1)) / spread);
      assertThat(network.parameters().get(1).toFloatArray()[0])
          .isCloseTo((float) bias, within(1e-5f));
    }
    assertThatThrownBy(
            () -> adam.minimize(3, () -> Tensors.scale(network.forward(one), Float.NaN).sum()))
        .hasMessageContaining("diverged at step 3");
  }

  @Test
  void constantsOfALossOutliveAGarbageCollection() throws InterruptedException {
    NDArray input = manager.eye(1);
    input.setRequiresGradient(true);
    try (GradientCollector collector = manager.getEngine().newGradientCollector()) {
      NDArray loss = input;
      for (int i = 0; i < 10; i++) {
        loss = Tensors.scale(loss, 2).clip(0, 5000);
      }
      System.gc();
      // Another thread frees the buffers.
      Thread.sleep(100);
      collector.backward(loss.sum());
    }

    assertThat(input.getGradient().toFloatArray()).containsExactly(1024);
  }

  @Test
  void djlIsKeptOffTheNetwork() {
    assertThat(Utils.isOfflineMode()).isTrue();
    assertThat(System.getProperty("ai.djl.offline")).isEqualTo("true");
    assertThat(System.getProperty("OPT_OUT_TRACKING")).isEqualTo("true");
    assertThatThrownBy(() -> Torch.stayOffline(Map.of("DJL_OFFLINE", "false")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("DJL_OFFLINE");
  }

  private Network network(Integer... widths) {
    return Network.create(manager, List.of(widths), new SplittableRandom(1));
  }
}
