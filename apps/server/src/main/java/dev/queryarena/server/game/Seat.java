package dev.queryarena.server.game;

import dev.queryarena.env.EpisodeState;
import dev.queryarena.env.Step;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.server.api.Request;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One client's environment, driven by checked requests. A call must complete before the next
 * begins, and one that fails leaves the episode as it was.
 */
interface Seat {
  /**
   * What a step led to.
   *
   * @param grade the parts of the reward, in the rewrite game
   */
  record Turn(Step<?, Double> step, @Nullable Grade grade) {}

  /** Returns the first observation. */
  CompletableFuture<?> reset(Request options);

  CompletableFuture<Turn> step(Request action);

  /** Calls one of the tools that the game's description lists. */
  CompletableFuture<ToolCall> call(String tool, Request arguments);

  EpisodeState state();

  /** The latest step of this episode; null before the first. */
  @Nullable LastStep lastStep();

  /** For the state of the flat dialect. */
  record LastStep(Object action, double reward) {}
}
