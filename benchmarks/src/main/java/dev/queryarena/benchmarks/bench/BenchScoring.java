package dev.queryarena.benchmarks.bench;

import dev.queryarena.agents.rules.RuleAgent;
import dev.queryarena.benchmarks.join.JoinScorer;
import dev.queryarena.benchmarks.replay.RowGrader;
import dev.queryarena.benchmarks.replay.ThreadedReplay;
import dev.queryarena.commands.Progress;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinSplit;
import dev.queryarena.datasets.submissions.Submission;
import dev.queryarena.datasets.submissions.SubmissionRow;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.graders.rewrite.RewriteGrader.Depth;
import dev.queryarena.reports.run.RunWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The part of {@code bench} that repeats exactly: both games, played by the bundled entrants. */
final class BenchScoring {
  static final long SEED = 0;

  private final RunWriter run;
  private final PrintWriter err;

  BenchScoring(RunWriter run, PrintWriter err) {
    this.run = run;
    this.err = err;
  }

  void rewrites(BundledAgents agents, List<String> taskIds, Map<String, Engine> engines) {
    List<Submission> submissions = submissions(agents, taskIds);
    RowGrader grader = RowGrader.on(engines, Depth.DEEP, TaskLibrary.builtIn());
    try (Progress progress =
        new Progress(err, "Grading rewrites", (long) submissions.size() * engines.size())) {
      ThreadedReplay.play(
          rows ->
              submissions.forEach(
                  submission -> rows.accept(new SubmissionRow.Good("bundled", submission))),
          grader,
          Runtime.getRuntime().availableProcessors(),
          run,
          progress::step);
    }
  }

  void joins(List<JoinDataset> datasets) {
    int queries = datasets.stream().mapToInt(each -> each.queries(JoinSplit.TEST).size()).sum();
    try (Progress progress = new Progress(err, "Ordering joins", queries)) {
      for (JoinDataset dataset : datasets) {
        var everyone = JoinScorer.everyone(dataset, SEED);
        dataset.queries(JoinSplit.TEST).parallelStream()
            .map(
                query -> {
                  var attempts = everyone.apply(query);
                  progress.step();
                  return attempts;
                })
            .toList()
            .forEach(attempts -> attempts.forEach(run::append));
      }
    }
  }

  // The rule rewriter always checks on H2, so that its answers do not depend on --engine.
  private List<Submission> submissions(BundledAgents agents, List<String> taskIds) {
    try (Engine h2 = Engines.h2();
        Progress progress = new Progress(err, "Rewriting by rules", taskIds.size())) {

      Set<String> playing = agents.playing(taskIds);
      RuleAgent rules = new RuleAgent(h2);
      return taskIds.parallelStream()
          .flatMap(
              id -> {
                List<Submission> answers =
                    agents.submissions(TaskLibrary.builtIn().task(id, SEED), playing, rules);
                progress.step();
                return answers.stream();
              })
          .toList();
    }
  }
}
