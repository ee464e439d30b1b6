package dev.queryarena.env.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Floats;
import com.sun.management.ThreadMXBean;
import dev.queryarena.InputException;
import dev.queryarena.env.EpisodeState;
import dev.queryarena.env.Reset;
import dev.queryarena.env.Step;
import java.lang.management.ManagementFactory;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class JoinGameTest {
  private static final String MODES = "dev.queryarena.env.join.JoinMode#ALL";
  private static final List<JoinQuery> QUERIES =
      IntStream.rangeClosed(2, 8).mapToObj(Chains::chain).toList();

  private static double playRandomly(JoinGame game, SplittableRandom random) {
    double total = 0;
    while (!game.terminated()) {
      total += game.step(game.legalAction(random.nextInt(game.legalCount())));
    }
    return total;
  }

  private static double play(JoinGame game, String id, String plan) {
    game.reset(game.indexOf(id));
    JoinGraph graph = game.query().graph();
    return JoinPlan.parse(plan, graph).actions(graph, game.mode()).stream()
        .mapToDouble(game::step)
        .sum();
  }

  @ParameterizedTest
  @FieldSource(MODES)
  void playingAllocatesNothing(JoinMode mode) {
    JoinGame game = JoinGame.create(QUERIES, mode);
    SplittableRandom random = new SplittableRandom(1);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int episodes = 20_000;
    long before = 0;
    // The first round loads classes.
    for (int round = 0; round < 2; round++) {
      before = threads.getCurrentThreadAllocatedBytes();
      for (int episode = 0; episode < episodes; episode++) {
        game.reset();
        playRandomly(game, random);
      }
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(episodes);
  }

  @ParameterizedTest
  @FieldSource(MODES)
  void aPlanSurvivesTextAndActions(JoinMode mode) {
    JoinGame game = JoinGame.create(QUERIES, mode);
    game.seed(2);
    SplittableRandom random = new SplittableRandom(2);
    for (int episode = 0; episode < 200; episode++) {
      game.reset();
      double reward = playRandomly(game, random);
      double cost = game.cumulativeCardinality();

      double replayed = play(game, game.query().id(), game.plan().text(game.query().graph()));

      assertThat(replayed).isCloseTo(reward, within(1e-12));
      assertThat(game.cumulativeCardinality()).isEqualTo(cost);
    }
  }

  @ParameterizedTest
  @FieldSource(MODES)
  void observationsReachTheirBoundsAndStayWithinThem(JoinMode mode) {
    JoinGame game = JoinGame.create(QUERIES, mode);
    game.seed(3);
    SplittableRandom random = new SplittableRandom(3);
    float low = 0;
    float high = 0;
    for (int episode = 0; episode < 20_000; episode++) {
      game.reset();
      while (!game.terminated()) {
        game.step(game.legalAction(random.nextInt(game.legalCount())));
        low = Math.min(low, Floats.min(game.observation()));
        high = Math.max(high, Floats.max(game.observation()));
      }
    }
    assertThat(low).isEqualTo(game.observationLow());
    assertThat(high).isEqualTo(game.observationHigh());
  }

  @ParameterizedTest
  @FieldSource(MODES)
  void aMaskedActionIsRefusedAndChangesNothing(JoinMode mode) {
    JoinGame game = JoinGame.create(QUERIES, mode);
    assertThatThrownBy(() -> game.step(0)).hasMessageContaining("call reset first");
    game.reset(game.indexOf("4"));
    game.step(0);
    JoinObservation before = JoinObservation.of(game);

    for (int action = -1; action <= game.actionCount(); action++) {
      int masked = action;
      if (!before.legalActions().contains(masked)) {
        assertThatThrownBy(() -> game.step(masked))
            .isInstanceOf(InputException.class)
            .hasMessageContaining(before.legalActions().toString());
      }
    }

    assertThat(JoinObservation.of(game)).isEqualTo(before);
  }

  @Test
  void aSeedFixesTheQueriesEvenAfterAnAbandonedEpisode() {
    JoinEnvironment environment = new JoinEnvironment(JoinGame.create(QUERIES, JoinMode.BUSHY));
    List<JoinObservation> first = openings(environment, 5);
    environment.step(0);

    assertThat(openings(environment, 5)).isEqualTo(first);
    assertThat(openings(environment, 6)).isNotEqualTo(first);
  }

  private static List<JoinObservation> openings(JoinEnvironment environment, long seed) {
    return Stream.iterate(Reset.seeded(seed), previous -> Reset.any())
        .limit(20)
        .map(environment::reset)
        .toList();
  }

  @Test
  void terminationIsNotTruncation() {
    JoinEnvironment environment =
        new JoinEnvironment(JoinGame.create(QUERIES, JoinMode.LEFT_DEEP), 2);
    assertThat(environment.state()).isEqualTo(new EpisodeState(null, 0, true));

    environment.reset(Reset.task("2"));
    environment.step(0);
    Step<JoinObservation, Double> finished = environment.step(1);
    environment.reset(Reset.task("3"));
    environment.step(0);
    Step<JoinObservation, Double> cutShort = environment.step(1);

    assertThat(List.of(finished.terminated(), finished.truncated())).containsExactly(true, false);
    assertThat(finished.observation().plan()).isEqualTo("(a join b)");
    assertThat(List.of(cutShort.terminated(), cutShort.truncated())).containsExactly(false, true);
    assertThat(environment.state()).isEqualTo(new EpisodeState("3", 2, true));
    assertThatThrownBy(() -> environment.step(2)).hasMessageContaining("ran out of steps");
  }

  @Test
  void theTrueOptimumEarnsZeroAndCostsProductsByComponents() {
    JoinMode mode = new JoinMode(false, true);
    JoinGame upstream = JoinGame.create(QUERIES, mode);
    JoinGame normalised = JoinGame.create(QUERIES, mode, JoinOptions.UPSTREAM.withOptimum(q -> 90));

    assertThat(play(normalised, "4", "a join b join c join d")).isCloseTo(0, within(1e-15));

    play(upstream, "4", "a join d join b join c");
    play(normalised, "4", "a join d join b join c");
    assertThat(upstream.cumulativeCardinality()).isEqualTo(10 * 10 + 100 * 10 + 40);
    assertThat(normalised.cumulativeCardinality()).isEqualTo(10 * 10 + 20 * 10 + 40);
  }

  @Test
  void inputsAndCostsCanBeLogScaled() {
    JoinGame game =
        JoinGame.create(
            QUERIES, JoinMode.BUSHY, JoinOptions.UPSTREAM.withLogInputs().withLogCosts());

    assertThat(play(game, "2", "a join b")).isCloseTo(-Math.log(1.02), within(1e-12));
    // ln 11 / ln 121
    assertThat(game.observation()[2 * Chains.SCHEMA.columnCount()]).isEqualTo(0.5f);
  }

  @ParameterizedTest
  @FieldSource(MODES)
  void aSiblingPlaysAlikeButApart(JoinMode mode) {
    JoinGame game = JoinGame.create(QUERIES, mode, JoinOptions.UPSTREAM.withLogCosts());
    JoinGame sibling = game.sibling(null);
    double reward = play(game, "3", "b join c join a");
    JoinObservation finished = JoinObservation.of(game);

    play(sibling, "2", "a join b");

    assertThat(JoinObservation.of(game)).isEqualTo(finished);
    assertThat(play(sibling, "3", "b join c join a")).isEqualTo(reward);
    assertThat(JoinObservation.of(sibling)).isEqualTo(finished);
  }

  @ParameterizedTest
  @FieldSource(MODES)
  void aScreenShowsWhatTheObservationWould(JoinMode mode) {
    JoinGame game = JoinGame.create(QUERIES, mode);
    float[] screen = new float[game.observation().length];
    JoinGame shown = game.sibling(FloatBuffer.wrap(screen));
    play(shown, "3", "b join c join a");

    assertThat(play(shown, "2", "a join b")).isEqualTo(play(game, "2", "a join b"));
    assertThat(screen).isEqualTo(game.observation());
  }
}
