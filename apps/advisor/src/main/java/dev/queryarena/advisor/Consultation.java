package dev.queryarena.advisor;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.advisor.Action.Source;
import dev.queryarena.advisor.index.ProposedIndex;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.agents.llm.LanguageModel;
import dev.queryarena.agents.llm.Message;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A conversation with a model about one query. The model proposes, and code decides. */
final class Consultation {
  /** Turns in a row that add no advice, after which the model is asked no more. */
  private static final int PLATEAU = 4;

  private final Tuning tuning;
  private final TunedQuery query;
  private final LanguageModel model;
  private final IndexStep indexes;
  private final RewriteStep rewrites;
  private final List<Message> conversation = new ArrayList<>();
  private final Set<String> proposed = new HashSet<>();
  private String lastResult = "";
  private int fruitlessTurns;
  private boolean over;

  Consultation(
      Tuning tuning,
      TunedQuery query,
      LanguageModel model,
      IndexStep indexes,
      RewriteStep rewrites) {
    this.tuning = tuning;
    this.query = query;
    this.model = model;
    this.indexes = indexes;
    this.rewrites = rewrites;
  }

  /** It is asked once even when the rules have met the goal, for its explanation. */
  boolean isOpen() {
    return !over
        && fruitlessTurns < PLATEAU
        && (conversation.isEmpty() || !query.meetsGoal(tuning.settings));
  }

  void takeTurn() {
    tuning.settings.progress().accept("Asking the model about " + query.name());
    if (conversation.isEmpty()) {
      conversation.add(Message.system(Briefing.INSTRUCTIONS));
      conversation.add(Message.user(Briefing.opening(tuning, query)));
    } else {
      conversation.add(Message.user(lastResult + "\n" + Briefing.state(tuning, query)));
    }
    String reply;
    try {
      reply = model.reply(List.copyOf(conversation)).text();
    } catch (InputException | HarnessFault e) {
      // What the rules found stands without the model.
      over = true;
      fail(String.valueOf(e.getMessage()));
      return;
    }
    conversation.add(Message.assistant(reply.isBlank() ? "(nothing)" : reply));
    List<Object> before = tuning.fingerprint();
    lastResult = answer(reply);
    fruitlessTurns = before.equals(tuning.fingerprint()) ? fruitlessTurns + 1 : 0;
  }

  private String answer(String reply) {
    Proposal proposal;
    try {
      proposal = Proposal.parse(reply);
    } catch (InputException e) {
      return fail(String.valueOf(e.getMessage()));
    }
    query.modelError = null;
    if (query.explanation == null && !proposal.reasoning().isBlank()) {
      query.explanation = proposal.reasoning();
    }
    if (!proposal.sql().isEmpty() && !proposed.add(proposal.sql())) {
      return "Rejected: that was tried before.";
    }
    try {
      return carryOut(proposal);
    } catch (InputException e) {
      String reason = "it was refused: " + e.getMessage();
      query.rejected.add(
          Action.rejected(proposal.type(), Source.MODEL, reason, proposal.sql(), null));
      return "Rejected: " + reason;
    }
  }

  private String carryOut(Proposal proposal) {
    return switch (proposal.type()) {
      case TEST_INDEX, CREATE_INDEX ->
          indexes.consider(ProposedIndex.parse(proposal.sql(), query.subject), query);
      case REWRITE_QUERY -> rewrites.consider(query, proposal.sql());
      case RUN_ANALYZE -> analyze(proposal.sql());
      case DONE, FAILED -> {
        over = true;
        yield "";
      }
    };
  }

  /** The rules have already advised ANALYZE wherever the statistics are missing or stale. */
  private String analyze(String ddl) {
    boolean advised =
        tuning.analyzes.keySet().stream()
            .flatMap(Consultation::spellings)
            .anyMatch(name -> List.of(name, name + ";").stream().anyMatch(ddl::equalsIgnoreCase));
    if (!advised) {
      throw new InputException("it is not ANALYZE of one table whose statistics are stale");
    }
    return "That is advised already.";
  }

  private static Stream<String> spellings(LiveTable table) {
    return Stream.of("ANALYZE " + table.name(), "ANALYZE " + table.qualifiedName());
  }

  private String fail(String reason) {
    query.modelError = reason;
    query.rejected.add(Action.rejected(Action.Type.FAILED, Source.MODEL, reason, null, null));
    return "Error: " + reason + ".";
  }
}
