package dev.queryarena.agents.play;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.RewriteEnvironment;
import java.util.List;

/** An agent in the rewrite game. Thread-safe. */
public interface Player {
  /**
   * What an agent submits, and what that took.
   *
   * @param replies a language model's own words, one for each turn
   * @param transcript its whole conversation, as a list of chat messages
   * @param cutOff one of the replies ended at the token limit
   * @param rules those that a rule agent used
   */
  record Answer(
      String sql,
      Grade grade,
      List<String> replies,
      JsonNode transcript,
      long inputTokens,
      long outputTokens,
      boolean cutOff,
      List<String> rules) {}

  /** Plays an episode that has just begun to its end, and answers with its best attempt. */
  Answer play(RewriteEnvironment game);
}
