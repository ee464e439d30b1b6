package dev.queryarena.benchmarks.bench;

import dev.queryarena.agents.rules.RuleAgent;
import dev.queryarena.benchmarks.grading.SampleAnswers;
import dev.queryarena.datasets.submissions.Submission;
import dev.queryarena.env.rewrite.RewriteObservation;
import dev.queryarena.env.rewrite.RewriteTask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The entrants of the default leaderboard, none of which needs a key. */
final class BundledAgents {
  static final Map<String, String> DESCRIPTIONS =
      Map.of(
          "unchanged",
          "Submits the slow query as it is.",
          "reference",
          "The task's best known rewrite, which agents cannot see.",
          RuleAgent.NAME,
          "Rewrites the syntax tree by rules, and checks its own answers.",
          SampleAnswers.SOUND,
          "Model-written examples, made with the reference in view. No model's score.",
          SampleAnswers.FLAWED,
          "Model-written examples of typical mistakes. No model's score.");

  private final Map<String, Map<String, String>> samples = SampleAnswers.read();

  /** The tasks that have samples, which are those of the default run. */
  List<String> sampledTasks() {
    return List.copyOf(samples.keySet());
  }

  /** The samples would lose points for a task that they lack, so they play all or none. */
  Set<String> playing(List<String> taskIds) {
    return samples.keySet().containsAll(taskIds)
        ? DESCRIPTIONS.keySet()
        : Set.of("unchanged", "reference", RuleAgent.NAME);
  }

  List<Submission> submissions(RewriteTask task, Set<String> playing, RuleAgent rules) {
    Map<String, String> answers = new LinkedHashMap<>();
    answers.put("unchanged", task.slowQuery());
    answers.put("reference", Objects.requireNonNullElse(task.referenceQuery(), task.slowQuery()));
    answers.put(RuleAgent.NAME, rules.rewrite(RewriteObservation.of(task, 1, null)).sql());
    answers.putAll(samples.getOrDefault(task.taskId(), Map.of()));
    answers.keySet().retainAll(playing);
    List<Submission> submissions = new ArrayList<>();
    answers.forEach(
        (agent, sql) ->
            submissions.add(Submission.of(agent, task.taskId(), task.seed(), sql.strip())));
    return submissions;
  }
}
