package dev.queryarena.python;

import com.google.common.primitives.Ints;
import dev.queryarena.InputException;
import dev.queryarena.env.join.JoinGame;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Games that read their actions from, and write their state to, memory that NumPy shares. A call
 * from Python costs more than many steps, so one call moves them all and converts nothing. Each
 * buffer has a row for each game. Not thread-safe.
 */
public final class JoinBatch {
  public final LongBuffer actions;
  public final FloatBuffer observations;
  public final ByteBuffer masks;
  public final ByteBuffer terminated;
  public final DoubleBuffer rewards;
  public final DoubleBuffer logCardinalities;
  public final DoubleBuffer cumulativeCardinalities;
  public final DoubleBuffer minPlanCosts;
  public final LongBuffer queryIndexes;

  private final JoinGame[] games;
  private final int[] drawn;
  private final byte[] emptyMask;

  /** Stored only so that the compiler keeps the reads. */
  private final double[] preloaded;

  private SplittableRandom queryRandom = new SplittableRandom();
  private SplittableRandom actionRandom = queryRandom.split();

  /**
   * So many games with the queries and rules of the given one.
   *
   * @param drawn the places of the queries that are drawn from
   */
  public JoinBatch(JoinGame rules, int size, int[] drawn) {
    int rowBytes = Math.max(rules.observation().length * Float.BYTES, rules.actionCount());
    int maxSize = Integer.MAX_VALUE / rowBytes;
    if (size < 1 || size > maxSize) {
      throw new InputException("num_envs must be from 1 to " + maxSize + ", not " + size);
    }
    games = new JoinGame[size];
    this.drawn = drawn.clone();
    int observationSize = rules.observation().length;
    emptyMask = new byte[rules.actionCount()];
    actions = rows(Long.BYTES).asLongBuffer();
    observations = rows(observationSize * Float.BYTES).asFloatBuffer();
    masks = rows(rules.actionCount());
    terminated = rows(1);
    rewards = rows(Double.BYTES).asDoubleBuffer();
    logCardinalities = rows(Double.BYTES).asDoubleBuffer();
    cumulativeCardinalities = rows(Double.BYTES).asDoubleBuffer();
    minPlanCosts = rows(Double.BYTES).asDoubleBuffer();
    queryIndexes = rows(Long.BYTES).asLongBuffer();
    preloaded = new double[size];
    Arrays.setAll(
        games, row -> rules.sibling(observations.slice(row * observationSize, observationSize)));
  }

  private ByteBuffer rows(int bytesEach) {
    return ByteBuffer.allocateDirect(games.length * bytesEach).order(ByteOrder.nativeOrder());
  }

  public JoinGame game(int row) {
    return games[row];
  }

  /** Fixes the queries and the actions that are drawn from now on. */
  public void seed(long seed) {
    queryRandom = new SplittableRandom(seed);
    actionRandom = queryRandom.split();
  }

  /** Starts one game on the query at this place in the list. */
  public void reset(int row, int queryIndex) {
    games[row].reset(queryIndex);
    queryIndexes.put(row, queryIndex);
    minPlanCosts.put(row, games[row].referenceCost());
    publish(row, 0);
  }

  private void resetOnAny(int row) {
    reset(row, drawn[queryRandom.nextInt(drawn.length)]);
  }

  /** Starts every game on a query drawn uniformly. */
  public void resetAll() {
    for (int row = 0; row < games.length; row++) {
      resetOnAny(row);
    }
  }

  /** Starts every finished game on a query drawn uniformly. */
  public void resetFinished() {
    for (int row = 0; row < games.length; row++) {
      if (finished(row)) {
        resetOnAny(row);
      }
    }
  }

  /**
   * Plays each game's action.
   *
   * @param restart whether a finished game ignores its action and starts again
   * @throws InputException if any action is illegal; no game has moved then
   */
  public void step(boolean restart) {
    for (int row = 0; row < games.length; row++) {
      if (!(restart && finished(row))) {
        check(row);
        preloaded[row] = games[row].preload(action(row));
      }
    }
    for (int row = 0; row < games.length; row++) {
      if (finished(row)) {
        resetOnAny(row);
      } else {
        publish(row, games[row].step(action(row)));
      }
    }
  }

  /** Fills {@link #actions} with legal ones, drawn uniformly; 0 for a finished game. */
  public void sampleActions() {
    for (int row = 0; row < games.length; row++) {
      JoinGame game = games[row];
      actions.put(
          row, game.terminated() ? 0 : game.legalAction(actionRandom.nextInt(game.legalCount())));
    }
  }

  private void check(int row) {
    try {
      games[row].check(action(row));
    } catch (InputException e) {
      throw games.length == 1
          ? e
          : new InputException("environment " + row + ": " + e.getMessage(), e);
    }
  }

  private int action(int row) {
    return Ints.saturatedCast(actions.get(row));
  }

  /** Unlike {@link JoinGame#terminated}, this is false before the first reset. */
  private boolean finished(int row) {
    return terminated.get(row) != 0;
  }

  private void publish(int row, double reward) {
    JoinGame game = games[row];
    int maskStart = row * emptyMask.length;
    masks.put(maskStart, emptyMask);
    for (int i = 0; i < game.legalCount(); i++) {
      masks.put(maskStart + game.legalAction(i), (byte) 1);
    }
    terminated.put(row, (byte) (game.terminated() ? 1 : 0));
    rewards.put(row, reward);
    logCardinalities.put(row, game.logCardinality());
    cumulativeCardinalities.put(row, game.cumulativeCardinality());
  }
}
