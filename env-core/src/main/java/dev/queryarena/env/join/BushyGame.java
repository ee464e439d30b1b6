package dev.queryarena.env.join;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An action is a pair of slots, and merges the two trees that hold their relations. */
final class BushyGame extends JoinGame {
  /** The actions that are legal at the start, each with its set of two relations. */
  private static final class Opening {
    final int[] actions;
    final int[] pairByAction;

    Opening(JoinGraph graph, JoinMode mode) {
      int[] pairs =
          IntStream.range(0, graph.size())
              .flatMap(high -> IntStream.range(0, high).map(low -> (1 << low) | (1 << high)))
              .filter(pair -> mode.cartesian() || graph.isConnected(pair))
              .toArray();
      actions =
          Arrays.stream(pairs)
              .map(
                  pair ->
                      graph
                          .schema()
                          .pairAction(
                              graph.slot(JoinGraph.first(pair)), graph.slot(JoinGraph.last(pair))))
              .toArray();
      pairByAction = new int[graph.schema().actionCount(mode)];
      for (int i = 0; i < pairs.length; i++) {
        pairByAction[actions[i]] = pairs[i];
      }
    }
  }

  private final Opening[] openings;
  private int[] pairByAction = {};
  private final int[] treeOf = new int[JoinGraph.MAX_RELATIONS];

  /** The rows of a tree of two or more, at the position of its first relation. */
  private final double[] treeRows = new double[JoinGraph.MAX_RELATIONS];

  /** The first relation of each tree that holds two or more. */
  private int leaders;

  BushyGame(List<JoinQuery> queries, JoinMode mode, JoinOptions options) {
    super(queries, mode, options);
    Map<JoinGraph, Opening> shared = new HashMap<>();
    openings =
        queries.stream()
            .map(query -> shared.computeIfAbsent(query.graph(), g -> new Opening(g, mode)))
            .toArray(Opening[]::new);
  }

  private BushyGame(BushyGame sibling, @Nullable FloatBuffer screen) {
    super(sibling, screen);
    openings = sibling.openings;
  }

  @Override
  public JoinGame sibling(@Nullable FloatBuffer screen) {
    return new BushyGame(this, screen);
  }

  @Override
  int joinedBy(int action) {
    int pair = pairByAction[action];
    return treeOf[JoinGraph.first(pair)] | treeOf[JoinGraph.last(pair)];
  }

  @Override
  void begin(int queryIndex) {
    Opening opening = openings[queryIndex];
    pairByAction = opening.pairByAction;
    legalCount = opening.actions.length;
    for (int i = 0; i < legalCount; i++) {
      int action = opening.actions[i];
      legal[i] = action;
      mask[action] = true;
    }
    for (int relation = 0; relation < graph().size(); relation++) {
      treeOf[relation] = 1 << relation;
    }
    leaders = 0;
  }

  @Override
  double play(int action) {
    int pair = pairByAction[action];
    int left = treeOf[JoinGraph.first(pair)];
    int right = treeOf[JoinGraph.last(pair)];
    int merged = left | right;
    double reward =
        join(left, treeRows[JoinGraph.first(left)], right, treeRows[JoinGraph.first(right)]);
    treeRows[JoinGraph.first(merged)] = lastCardinality();
    for (int rest = merged; rest != 0; rest &= rest - 1) {
      treeOf[JoinGraph.first(rest)] = merged;
    }
    leaders = (leaders & ~merged) | Integer.lowestOneBit(merged);
    dropActionsWithin(merged);
    updateState(graph().columns());
    return reward;
  }

  private void dropActionsWithin(int tree) {
    int count = 0;
    for (int i = 0; i < legalCount; i++) {
      int action = legal[i];
      int staysLegal = overlap(pairByAction[action], ~tree);
      mask[action] = staysLegal != 0;
      legal[count] = action;
      count += staysLegal;
    }
    legalCount = count;
  }

  /**
   * A column that a join has used gets its tree's label. The other columns of a relation with such
   * a column get -1.
   */
  private void updateState(JoinColumns columns) {
    for (int i = 0; i < columns.numbers.length; i++) {
      int tree = treeOf[columns.owners[i]];
      int label = Integer.bitCount(leaders & (tree ^ (tree - 1)));
      int isUsed = overlap(columns.partners[i], tree);
      int ownerIsUsed = overlap(columns.ownerPartners[i], tree);
      show(stateOffset + columns.numbers[i], (float) (isUsed * (label + 1) - ownerIsUsed));
    }
  }
}
