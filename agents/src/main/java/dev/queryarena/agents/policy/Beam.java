package dev.queryarena.agents.policy;

import com.google.common.collect.ImmutableList;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinPlan;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A beam search for the left-deep plan without products that a network takes for the cheapest. */
final class Beam {
  /** The start of a plan, with the cost that is predicted for it. */
  private record Opening(List<Integer> relations, int set, double cost) {
    Opening then(int relation, double rows) {
      return new Opening(
          ImmutableList.<Integer>builder().addAll(relations).add(relation).build(),
          set | (1 << relation),
          cost + rows);
    }
  }

  private final JoinGame game;
  private final JoinGraph graph;
  private final int width;
  private final UnaryOperator<float[]> network;
  private final JoinInputs encoder;
  private final float[] inputs;

  /** The game is left-deep and has one query. Only its observations are read. */
  Beam(JoinGame game, InputEncoder observed, Search search, UnaryOperator<float[]> network) {
    this.game = game;
    this.network = network;
    graph = game.query().graph();
    width = search.width();
    encoder = new JoinInputs(observed, search, game.query().statistics());
    inputs = new float[search.inputCount(observed)];
  }

  JoinPlan plan() {
    List<Opening> beam =
        IntStream.range(0, graph.size())
            .mapToObj(relation -> new Opening(List.of(relation), 1 << relation, 0))
            .toList();
    while (beam.get(0).set() != graph.all()) {
      beam = extend(beam);
    }
    play(beam.get(0));
    return game.plan();
  }

  /** The beam is in order of cost, so the first way to a set is the cheapest. */
  private List<Opening> extend(List<Opening> beam) {
    Map<Integer, Opening> bySet = new LinkedHashMap<>();
    for (Opening opening : beam) {
      for (int open = graph.neighbours(opening.set()); open != 0; open &= open - 1) {
        int relation = JoinGraph.first(open);
        bySet.computeIfAbsent(
            opening.set() | (1 << relation),
            set -> {
              play(opening);
              game.step(graph.slot(relation));
              encoder.encode(game, set, inputs, 0);
              return opening.then(relation, encoder.rows(set, network.apply(inputs)[0]));
            });
      }
    }
    return bySet.values().stream()
        .sorted(Comparator.comparingDouble(Opening::cost))
        .limit(width)
        .toList();
  }

  private void play(Opening opening) {
    game.reset(0);
    opening.relations().forEach(relation -> game.step(graph.slot(relation)));
  }
}
