package dev.queryarena.benchmarks.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.agents.rules.RuleAgent;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.reports.regression.Baseline;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A renewed baseline must not bless a grader gone wrong, or samples that a task has outgrown. */
class BundledBaselineTest {
  @Test
  void everyBundledAgentScoresAsItsLabelSays() throws IOException {
    List<String> tasks = new BundledAgents().sampledTasks();
    for (String engine : List.of("h2", "postgres")) {
      Baseline baseline =
          BundledBaseline.of(tasks, BundledAgents.DESCRIPTIONS.keySet(), List.of(engine));

      assertThat(baseline.graderVersion()).isEqualTo(Grader.VERSION);
      assertThat(totals(baseline, "reference")).hasSameSizeAs(tasks).allMatch(t -> t >= 0.9);
      assertThat(totals(baseline, "sample-flawed")).hasSameSizeAs(tasks).allMatch(t -> t <= 0.25);
      for (String agent : List.of("unchanged", "sample-sound", RuleAgent.NAME)) {
        assertThat(totals(baseline, agent)).as(agent).hasSameSizeAs(tasks).allMatch(t -> t >= 0.5);
      }
    }
  }

  private static Collection<Double> totals(Baseline baseline, String agent) {
    return baseline.scores().stream()
        .filter(scores -> scores.game() == Baseline.Game.REWRITE && scores.agent().equals(agent))
        .flatMap(scores -> scores.values().values().stream())
        .toList();
  }
}
