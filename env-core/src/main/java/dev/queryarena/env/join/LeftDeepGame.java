package dev.queryarena.env.join;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An action is a slot, whose relation is joined to all those chosen before. */
final class LeftDeepGame extends JoinGame {
  private final boolean cartesian;
  private int chosen;
  private int reachable;

  LeftDeepGame(List<JoinQuery> queries, JoinMode mode, JoinOptions options) {
    super(queries, mode, options);
    cartesian = mode.cartesian();
  }

  private LeftDeepGame(LeftDeepGame sibling, @Nullable FloatBuffer screen) {
    super(sibling, screen);
    cartesian = sibling.cartesian;
  }

  @Override
  public JoinGame sibling(@Nullable FloatBuffer screen) {
    return new LeftDeepGame(this, screen);
  }

  @Override
  int joinedBy(int action) {
    return chosen | (1 << graph().relationIn(action));
  }

  @Override
  void begin(int queryIndex) {
    JoinGraph graph = graph();
    chosen = 0;
    reachable = cartesian ? graph.all() : 0;
    legalCount = graph.size();
    for (int relation = 0; relation < legalCount; relation++) {
      int slot = graph.slot(relation);
      legal[relation] = slot;
      mask[slot] = true;
    }
  }

  @Override
  double play(int action) {
    JoinGraph graph = graph();
    int relation = graph.relationIn(action);
    double reward = 0;
    if (chosen == 0) {
      Arrays.fill(mask, false);
    } else {
      reward = join(chosen, lastCardinality(), 1 << relation, 0);
      mask[action] = false;
    }
    chosen |= 1 << relation;
    reachable |= graph.adjacent(relation);
    updateLegal(graph);
    updateState(graph.columns(), relation);
    return reward;
  }

  private void updateLegal(JoinGraph graph) {
    int count = 0;
    for (int open = reachable & ~chosen; open != 0; open &= open - 1) {
      int slot = graph.slot(JoinGraph.first(open));
      mask[slot] = true;
      legal[count++] = slot;
    }
    legalCount = count;
  }

  /** A chosen relation's column is 1 once a join has used it, and -1 until then. */
  private void updateState(JoinColumns columns, int latest) {
    for (int i : columns.touched[latest]) {
      int isChosen = (chosen >>> columns.owners[i]) & 1;
      int isUsed = overlap(columns.partners[i], chosen);
      show(stateOffset + columns.numbers[i], (float) (isChosen * (2 * isUsed - 1)));
    }
  }
}
