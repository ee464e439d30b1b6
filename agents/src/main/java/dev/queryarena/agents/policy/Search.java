package dev.queryarena.agents.policy;

import static com.google.common.base.Preconditions.checkArgument;

import dev.queryarena.env.join.JoinQuery;
import java.util.List;

/**
 * What a policy adds whose network does not score actions, but predicts the rows of a join for a
 * beam search.
 *
 * @param width the partial plans that the search keeps
 */
public record Search(int width, List<Cue> cues) {
  public static final int WIDEST = 1024;

  public Search {
    checkArgument(width >= 1 && width <= WIDEST, "the width must be from 1 to %s", WIDEST);
    cues = List.copyOf(cues);
  }

  /** With up to so many cues, chosen on the training queries. */
  public static Search fit(int width, int cues, List<JoinQuery> training) {
    return new Search(width, Cue.mostTelling(training, cues));
  }

  /** The inputs that {@link JoinInputs} writes. */
  public int inputCount(InputEncoder encoder) {
    return encoder.width() + cues.size() + 1;
  }
}
