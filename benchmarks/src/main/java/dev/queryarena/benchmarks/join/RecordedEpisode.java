package dev.queryarena.benchmarks.join;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.queryarena.InputException;
import dev.queryarena.datasets.records.UserRecord;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinPlan;
import dev.queryarena.env.join.JoinQuery;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file of episodes, which gives its moves as actions or as a plan.
 *
 * @param plan null if there are actions
 */
record RecordedEpisode(
    String agent,
    String dataset,
    String queryId,
    JoinMode mode,
    List<Integer> givenActions,
    @Nullable String plan) {

  static final List<String> REQUIRED = List.of("query_id");
  static final List<String> OPTIONAL =
      List.of("dataset", "bushy", "cartesian", "agent", "actions", "plan");

  private static final Splitter NUMBERS =
      Splitter.on(CharMatcher.whitespace().or(CharMatcher.anyOf(",;[]"))).omitEmptyStrings();

  static RecordedEpisode of(
      UserRecord record, @Nullable String defaultDataset, String defaultAgent) {
    String queryId = record.text("query_id");
    String dataset = record.text("dataset") == null ? defaultDataset : record.text("dataset");
    if (queryId == null || dataset == null) {
      throw new InputException((queryId == null ? "query_id" : "dataset") + " is missing");
    }
    List<Integer> actions = actions(record);
    String plan = actions.isEmpty() ? record.text("plan") : null;
    if (actions.isEmpty() && plan == null) {
      throw new InputException("an episode needs actions or a plan");
    }
    return new RecordedEpisode(
        Objects.requireNonNullElse(record.text("agent"), defaultAgent),
        dataset,
        queryId,
        new JoinMode(flag(record, "bushy"), flag(record, "cartesian")),
        actions,
        plan);
  }

  /** A trace, which has its actions inside its steps, is an episode too. */
  private static List<Integer> actions(UserRecord record) {
    JsonNode given = record.value("actions");
    List<String> texts;
    if (given.isArray()) {
      texts = given.valueStream().map(JsonNode::asText).toList();
    } else if (record.text("actions") != null) {
      texts = NUMBERS.splitToList(given.asText());
    } else {
      texts =
          record.value("steps").valueStream().map(step -> step.path("action").asText()).toList();
    }
    return texts.stream().map(RecordedEpisode::action).toList();
  }

  private static int action(String text) {
    Integer action = Ints.tryParse(text.replaceFirst("\\.0+$", ""));
    if (action == null) {
      throw new InputException("an action must be a whole number, not '" + text + "'");
    }
    return action;
  }

  private static boolean flag(UserRecord record, String field) {
    String text = Objects.requireNonNullElse(record.text(field), "false");
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "1" -> true;
      case "false", "no", "0" -> false;
      default -> throw new InputException(field + " must be true or false, not '" + text + "'");
    };
  }

  List<Integer> actions(JoinQuery query) {
    return plan == null
        ? givenActions
        : JoinPlan.parse(plan, query.graph()).actions(query.graph(), mode);
  }
}
