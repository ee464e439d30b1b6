package dev.queryarena.learning;

import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinGraph;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/**
 * A game that remembers its moves. The game is deterministic and far quicker than a network, so a
 * transition is stored as its query and the moves up to it, and is played again when it is needed.
 */
final class TrainingEpisode {
  /** The query's index, the number of moves, and each move's place among the legal actions. */
  static final int BYTES = Integer.BYTES + 1 + JoinGraph.MAX_RELATIONS;

  private static final int COUNT = Integer.BYTES;
  private static final int MOVES = COUNT + 1;

  private final JoinGame game;
  private final int queryCount;
  private final byte[] history = new byte[BYTES];

  TrainingEpisode(Problem problem) {
    game = problem.newGame();
    queryCount = problem.queryCount();
  }

  JoinGame game() {
    return game;
  }

  void restart(SplittableRandom random) {
    int query = random.nextInt(queryCount);
    game.reset(query);
    ByteBuffer.wrap(history).putInt(query).put((byte) 0);
  }

  double step(int action) {
    int place = 0;
    while (game.legalAction(place) != action) {
      place++;
    }
    history[MOVES + history[COUNT]] = (byte) place;
    history[COUNT]++;
    return game.step(action);
  }

  /** Stores the transition that the last move made. */
  void store(byte[] memory, int offset) {
    System.arraycopy(history, 0, memory, offset, BYTES);
  }

  /** Brings a game to the state before a stored transition, and returns the action taken there. */
  static int recall(byte[] memory, int offset, JoinGame game) {
    game.reset(ByteBuffer.wrap(memory).getInt(offset));
    int last = offset + MOVES + memory[offset + COUNT] - 1;
    for (int move = offset + MOVES; move < last; move++) {
      game.step(game.legalAction(Byte.toUnsignedInt(memory[move])));
    }
    return game.legalAction(Byte.toUnsignedInt(memory[last]));
  }
}
