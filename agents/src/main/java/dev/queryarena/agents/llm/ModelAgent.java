package dev.queryarena.agents.llm;

import static java.util.Objects.requireNonNull;

import dev.queryarena.agents.play.Player;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Replies;
import dev.queryarena.env.rewrite.RewriteObservation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * Plays the rewrite game by asking a language model, and showing it each grade while turns last.
 */
public record ModelAgent(LanguageModel model) implements Player {
  private record Turn(Reply reply, String sql, Grade grade) {}

  @Override
  public Answer play(RewriteObservation start, Function<String, RewriteObservation> step) {
    List<Message> conversation = new ArrayList<>(RewritePrompt.messages(start));
    List<Turn> turns = new ArrayList<>();
    for (RewriteObservation seen = start; seen.stepsLeft() > 0; ) {
      Reply reply;
      try {
        reply = model.reply(List.copyOf(conversation));
      } catch (RequestRejected rejected) {
        if (turns.isEmpty()) {
          throw rejected;
        }
        // The conversation has outgrown the model. What it has answered so far still counts.
        break;
      }
      String sql = Replies.sql(reply.text()).strip();
      seen = step.apply(sql);
      Grade grade = requireNonNull(seen.feedback());
      turns.add(new Turn(reply, sql, grade));
      conversation.add(Message.assistant(reply.text()));
      conversation.add(RewritePrompt.feedback(grade));
    }
    Turn best = Collections.max(turns, Comparator.comparingDouble(turn -> turn.grade().total()));
    List<Reply> replies = turns.stream().map(Turn::reply).toList();
    return new Answer(
        best.sql(),
        best.grade(),
        replies.stream().map(Reply::text).toList(),
        replies.stream().mapToLong(Reply::inputTokens).sum(),
        replies.stream().mapToLong(Reply::outputTokens).sum(),
        replies.stream().anyMatch(Reply::cutOff),
        List.of());
  }
}
