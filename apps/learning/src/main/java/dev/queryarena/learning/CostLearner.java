package dev.queryarena.learning;

import ai.djl.ndarray.NDScope;
import dev.queryarena.agents.policy.JoinInputs;
import dev.queryarena.agents.policy.Search;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinGraph;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Learns what each join costs, for a search to plan with. The exact planner plays, with random
 * moves mixed in, so the network learns best the joins of good plans and of their near rivals.
 *
 * <p>It fits the mean of the logarithm, which is what a geometric mean of costs asks for.
 */
final class CostLearner implements Learner {
  record Options(int searchWidth, int inputCues, double epsilon, double restartShare) {
    Options {
      Settings.within("search_width", searchWidth, 1, Search.WIDEST);
      Settings.within("input_cues", inputCues, 0, 1024);
      Settings.within("epsilon", epsilon, 0, 1);
      Settings.within("restart_share", restartShare, 0, 1);
    }
  }

  private record Lesson(JoinInputs inputs, CostsToGo teacher) {}

  private final Options options;
  private final Search search;
  private final JoinGame game;
  private final List<Lesson> lessons;
  private final int inputCount;
  private final Network network;
  private final Adam optimizer;
  private final Feed inputs;
  private final Feed targets;

  private int queryIndex;
  private int joined;

  CostLearner(Problem problem) {
    Settings settings = problem.settings();
    options = problem.settings(Options.class);
    game = problem.newGame();
    search = Search.fit(options.searchWidth(), options.inputCues(), game.queries());
    lessons =
        game.queries().stream()
            .map(
                query ->
                    new Lesson(
                        new JoinInputs(problem.encoder(), search, query.statistics()),
                        new CostsToGo(query.sizes())))
            .toList();
    inputCount = search.inputCount(problem.encoder());
    network = problem.newNetwork(inputCount, settings.criticLayers(), 1);
    optimizer = new Adam(settings, settings.learningRate(), network);
    inputs = problem.newTable(settings.batchSize(), inputCount);
    targets = problem.newTable(settings.batchSize(), 1);
  }

  @Override
  public Network policy() {
    return network;
  }

  @Override
  public Search search() {
    return search;
  }

  @Override
  public long learn(long fromStep, long goalStep, SplittableRandom random) {
    restart(random);
    long step = fromStep;
    for (; step < goalStep; step += targets.values.length) {
      for (int row = 0; row < targets.values.length; row++) {
        move(random);
        JoinInputs described = lessons.get(queryIndex).inputs();
        described.encode(game, joined, inputs.values, row * inputCount);
        targets.values[row] = described.output(joined, game.lastCardinality());
        // The first joins decide most, so episodes are cut short to see more of them.
        if (game.terminated() || random.nextDouble() < options.restartShare()) {
          restart(random);
        }
      }
      try (NDScope temporaries = new NDScope()) {
        optimizer.minimize(
            step, () -> network.forward(inputs.tensor()).sub(targets.tensor()).square().mean());
      }
    }
    return step;
  }

  /** Also makes the first move, which joins nothing. */
  private void restart(SplittableRandom random) {
    queryIndex = random.nextInt(lessons.size());
    game.reset(queryIndex);
    joined = 0;
    move(random);
  }

  private void move(SplittableRandom random) {
    JoinGraph graph = game.query().graph();
    int relation;
    if (random.nextDouble() < options.epsilon()) {
      int open = joined == 0 ? graph.all() : graph.neighbours(joined);
      for (int skipped = random.nextInt(Integer.bitCount(open)); skipped > 0; skipped--) {
        open &= open - 1;
      }
      relation = JoinGraph.first(open);
    } else {
      relation = lessons.get(queryIndex).teacher().best(joined);
    }
    game.step(graph.slot(relation));
    joined |= 1 << relation;
  }

  @Override
  public void exchange(Archive archive) throws IOException {
    optimizer.exchange(archive);
  }
}
