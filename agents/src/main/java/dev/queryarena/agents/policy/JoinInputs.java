package dev.queryarena.agents.policy;

import dev.queryarena.agents.join.IndependenceEstimator;
import dev.queryarena.env.join.BaseStatistics;
import dev.queryarena.env.join.Cardinalities;
import dev.queryarena.env.join.JoinGame;

/**
 * Describes one query's joins to a network. Joins and filters outside a set cannot change its rows,
 * so they are hidden: a network that saw them would learn the training queries by heart.
 */
public final class JoinInputs {
  /** Added to rows so that an empty result has a logarithm. */
  private static final double PSEUDO_ROWS = 0.5;

  /** Brings logarithms near the range of the other inputs. */
  private static final double LOG_SCALE = 8;

  private final InputEncoder encoder;
  private final int[] cueEdges;
  private final Cardinalities independent;

  public JoinInputs(InputEncoder encoder, Search search, BaseStatistics query) {
    this.encoder = encoder;
    cueEdges = Cue.edges(search.cues(), query);
    independent = new IndependenceEstimator().estimate(query);
  }

  /** Writes the inputs for a left-deep game that has joined this set. */
  public void encode(JoinGame game, int set, float[] inputs, int offset) {
    encoder.encode(game, inputs, offset);
    encoder.hideOutside(independent.graph(), set, inputs, offset);
    int next = offset + encoder.width();
    for (int edge : cueEdges) {
      inputs[next++] = edge != 0 && (edge & ~set) == 0 ? 1 : 0;
    }
    inputs[next] = (float) (Math.log(independent.of(set) + PSEUDO_ROWS) / LOG_SCALE - 1);
  }

  /** What the network should put out for a set with so many rows: the error of independence. */
  public float output(int set, double rows) {
    return (float) Math.log((rows + PSEUDO_ROWS) / (independent.of(set) + PSEUDO_ROWS));
  }

  /** The rows that an output stands for. They stay above 0, so the likelier to be empty wins. */
  double rows(int set, float output) {
    return (independent.of(set) + PSEUDO_ROWS) * Math.exp(output);
  }
}
