package dev.queryarena.agents.llm;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.queryarena.InputException;
import dev.queryarena.agents.llm.LanguageModel.Tools;
import dev.queryarena.agents.play.Player;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Replies;
import dev.queryarena.env.rewrite.RewriteAction;
import dev.queryarena.env.rewrite.RewriteEnvironment;
import dev.queryarena.env.rewrite.RewriteTool;
import dev.queryarena.env.rewrite.ToolOutput;
import dev.queryarena.io.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Plays the rewrite game by asking a language model. It answers the model's tool calls while they
 * last, and shows it each grade while turns last.
 */
public record ModelAgent(LanguageModel model, RewritePrompt prompt) implements Player {
  private record Turn(String reply, String sql, Grade grade) {}

  @Override
  public Answer play(RewriteEnvironment game) {
    List<Message> conversation = new ArrayList<>(prompt.messages(game.observe()));
    List<Reply> replies = new ArrayList<>();
    List<Turn> turns = new ArrayList<>();
    Tools onceSpent = game.toolCallsLeft() > 0 ? Tools.SPENT : Tools.NONE;
    while (!game.state().done()) {
      Tools tools = game.toolCallsLeft() > 0 ? Tools.OFFERED : onceSpent;
      Reply reply;
      try {
        reply = model.reply(List.copyOf(conversation), tools);
      } catch (RequestRejected rejected) {
        if (turns.isEmpty()) {
          throw rejected;
        }
        // The conversation has outgrown the model. What it has answered so far still counts.
        break;
      }
      replies.add(reply);
      List<Message.ToolUse> calls = reply.message().toolCalls();
      if (tools == Tools.OFFERED && !calls.isEmpty()) {
        conversation.add(reply.message());
        calls.forEach(call -> conversation.add(Message.tool(call, answer(game, call).text())));
        continue;
      }
      String sql = Replies.sql(reply.text()).strip();
      Grade grade = game.step(new RewriteAction(sql)).reward().grade();
      turns.add(new Turn(reply.text(), sql, grade));
      conversation.add(Message.assistant(reply.text()));
      if (!game.state().done()) {
        conversation.add(RewritePrompt.feedback(grade));
      }
    }
    Turn best = Collections.max(turns, Comparator.comparingDouble(turn -> turn.grade().total()));
    return new Answer(
        best.sql(),
        best.grade(),
        turns.stream().map(Turn::reply).toList(),
        Json.MAPPER.valueToTree(conversation),
        replies.stream().mapToLong(Reply::inputTokens).sum(),
        replies.stream().mapToLong(Reply::outputTokens).sum(),
        replies.stream().anyMatch(Reply::cutOff),
        List.of());
  }

  /** A malformed call is counted too, so that every episode ends. */
  private static ToolOutput answer(RewriteEnvironment game, Message.ToolUse call) {
    Optional<RewriteTool> tool = RewriteTool.named(call.function().name());
    Optional<String> sql = query(call.function().arguments());
    try {
      if (tool.isPresent() && sql.isPresent()) {
        return game.use(tool.get(), sql.get());
      }
      return ToolOutput.failure(
              "the tools are %s, and each takes {\"%s\": \"SELECT ...\"}"
                  .formatted(List.of(RewriteTool.values()), RewriteTool.ARGUMENT))
          .withCallsLeft(game.spendToolCall());
    } catch (InputException overBudget) {
      return ToolOutput.failure(String.valueOf(overBudget.getMessage()));
    }
  }

  private static Optional<String> query(String arguments) {
    try {
      return Optional.ofNullable(
          Json.MAPPER.readTree(arguments).path(RewriteTool.ARGUMENT).textValue());
    } catch (JsonProcessingException notJson) {
      return Optional.empty();
    }
  }
}
