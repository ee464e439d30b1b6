package dev.queryarena.learning;

import dev.queryarena.agents.policy.Search;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** An algorithm, with its networks and optimisers. */
interface Learner extends Resumable {
  /**
   * Plays fresh episodes and learns from them. All that it carries from one call to the next is in
   * {@link #exchange}, so a resumed run goes on exactly as an unbroken one would.
   *
   * @return the step reached, which may pass the goal by less than one batch of play
   */
  long learn(long fromStep, long goalStep, SplittableRandom random);

  /** The network whose scores choose the actions. */
  Network policy();

  /** The search that plays with the network, if it does not score actions itself. */
  default @Nullable Search search() {
    return null;
  }
}
